package contest

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/job"
)

// submitted reads "a:100 b:99.5" as submissions 1 and 2, by the users a and b.
func submitted(t *testing.T, text string) []Contender {
	t.Helper()
	var all []Contender
	for i, field := range strings.Fields(text) {
		c := Contender{Submission: job.ID(i + 1)}
		if _, err := fmt.Sscanf(field, "%c:%g", &c.User, &c.TimeUS); err != nil {
			t.Fatal(err)
		}
		all = append(all, c)
	}
	return all
}

func TestRanksAreSharedWithinTheBand(t *testing.T) {
	for _, c := range []struct{ name, submitted, want string }{
		{"an empty board", "", ""},
		{"far apart", "a:300 b:100 c:200", "1b:100 2c:200 3a:300"},
		{"a tie is earliest first and uses up ranks", "a:100.3 b:100 c:200 d:200.9 e:300", "1a:100.3 1b:100 3c:200 3d:200.9 5e:300"},
		{"on the edge of 0.5 %", "a:100.5 b:100", "1a:100.5 1b:100"},
		{"past the edge of 0.5 %", "a:100.500001 b:100", "1b:100 2a:100.500001"},
		{"on the edge of 0.1 µs", "a:3.1 b:3", "1a:3.1 1b:3"},
		{"past the edge of 0.1 µs", "a:3.100001 b:3", "1b:3 2a:3.100001"},
		{"on an edge that rounds down", "a:4.2 b:4.1", "1a:4.2 1b:4.1"},
		{"ties do not chain", "a:101.2 b:100.8 c:100.4 d:100", "1c:100.4 1d:100 3a:101.2 3b:100.8"},
		{"improving inside the band costs no place", "a:100.4 b:100 a:100.2", "1a:100.2 1b:100"},
		{"becoming the fastest costs no place", "a:100.2 b:100.1 a:100", "1a:100 1b:100.1"},
		{"becoming the fastest gains no place", "a:100.2 b:100.1 b:100", "1a:100.2 1b:100"},
		{"a time outside the band holds no place", "a:150 b:100 a:100", "1b:100 1a:100"},
		{"the band is the rank's and not the user's", "a:100.7 b:100 a:100.4", "1b:100 1a:100.4"},
		{"a band that moves leaves a time behind", "a:100.4 b:100.2 a:99.8", "1b:100.2 1a:99.8"},
		{"a ranked user's slower time starts no band", "a:100 a:100.6 b:101.2 c:101", "1a:100 2b:101.2 2c:101"},
	} {
		var rows []string
		for _, r := range rank(submitted(t, c.submitted)) {
			rows = append(rows, fmt.Sprintf("%d%c:%g", r.rank, r.User, r.TimeUS))
		}
		if got := strings.Join(rows, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPruningKeepsOnlyWhatCanMatter(t *testing.T) {
	for text, want := range map[string][]job.ID{
		"a:300 a:200 a:100":             {3},
		"a:100 a:100 a:100.1":           {1},
		"a:100.6 a:100.5 a:100.2 a:100": {4, 3, 2},
		"a:100.2 a:100.3 a:100.2 a:100": {4, 1},
	} {
		var got []job.ID
		for _, c := range prune(submitted(t, text)) {
			got = append(got, c.Submission)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: kept %v, want %v", text, got, want)
		}
	}
}

// checkSeeded draws the same cases on every run, unless -rapid.seed or RAPID_SEED asks for others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// exact is a submission timed in whole nanoseconds, so that the band needs no rounding.
type exact struct {
	user UserID
	id   job.ID
	ns   int64
}

func (e exact) contender() Contender { return Contender{e.user, e.id, float64(e.ns) / 1000} }

func (e exact) ties(fastest exact) bool {
	return 1000*e.ns <= 1005*fastest.ns || e.ns <= fastest.ns+100
}

// crowded draws submissions a fifth of a band apart, so that many lie on an edge or a nanosecond past it.
func crowded(t *rapid.T) []exact {
	base := 1000 * rapid.Int64Range(1, 1000).Draw(t, "base µs")
	if rapid.Bool().Draw(t, "short") {
		base = rapid.Int64Range(1000, 21000).Draw(t, "base ns")
	}
	all := make([]exact, rapid.IntRange(1, 40).Draw(t, "count"))
	for i := range all {
		ns := base + max(20, base/1000)*rapid.Int64Range(0, 15).Draw(t, "steps") + rapid.Int64Range(0, 1).Draw(t, "past")
		all[i] = exact{UserID(rapid.IntRange(1, 8).Draw(t, "user")), job.ID(i + 1), ns}
	}
	return all
}

// spelledOut applies the rule to every submission, which it takes oldest first.
func spelledOut(all []exact) []ranked {
	fastestOf := func(some []exact) exact {
		return slices.MinFunc(some, func(a, b exact) int { return cmp.Compare(a.ns, b.ns) })
	}
	var order []ranked
	for left := slices.Clone(all); len(left) > 0; {
		fastest, before := fastestOf(left), len(order)
		inBand := func(e exact) bool { return e.ties(fastest) }
		for i := slices.IndexFunc(left, inBand); i >= 0; i = slices.IndexFunc(left, inBand) {
			earliest := left[i]
			best := fastestOf(slices.DeleteFunc(slices.Clone(left), func(e exact) bool { return e.user != earliest.user }))
			order = append(order, ranked{Contender: best.contender(), rank: before + 1, since: earliest.id})
			left = slices.DeleteFunc(left, func(e exact) bool { return e.user == earliest.user })
		}
		for i := before; i < len(order); i++ {
			order[i].tiedWith = len(order) - before - 1
		}
	}
	return order
}

func TestPrunedInAnyOrderTheRankingIsThatOfAllSubmissions(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		all := crowded(t)
		var stored []Contender
		for _, e := range rapid.Permutation(all).Draw(t, "recorded") {
			others := slices.DeleteFunc(slices.Clone(stored), func(c Contender) bool { return c.User == e.user })
			own := slices.DeleteFunc(stored, func(c Contender) bool { return c.User != e.user })
			stored = slices.Concat(others, prune(append(own, e.contender())))
		}
		if got, want := rank(stored), spelledOut(all); !slices.Equal(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestImprovingUpToTheRanksFastestMovesNobody(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		var all []Contender
		for _, e := range crowded(t) {
			all = append(all, e.contender())
		}
		before := rank(all)
		row := rapid.SampledFrom(before).Draw(t, "row")
		tie := before[row.rank-1:][:row.tiedWith+1]
		fastest := slices.MinFunc(tie, func(a, b ranked) int { return cmp.Compare(a.TimeUS, b.TimeUS) })
		better := Contender{row.User, job.ID(len(all) + 1), rapid.Float64Range(fastest.TimeUS, row.TimeUS).Draw(t, "better")}
		after := rank(append(all, better))
		if !slices.EqualFunc(before, after, func(a, b ranked) bool { return a.User == b.User && a.rank == b.rank }) {
			t.Fatalf("%+v turned %+v\ninto %+v", better, before, after)
		}
	})
}
