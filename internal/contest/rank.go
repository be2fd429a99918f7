package contest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/stats"
)

// TieRule words the rule for a board that shows a shared rank.
func TieRule() string {
	return fmt.Sprintf("= marks a shared rank: times within %g %% (or %g µs) of its fastest. Whoever came that close first is listed first.",
		stats.BandPercent, stats.BandUS)
}

// Contender is an accepted submission that may decide its user's place on a board.
type Contender struct {
	User       UserID
	Submission job.ID
	TimeUS     float64
}

func fastestFirst(a, b Contender) int {
	return cmp.Or(cmp.Compare(a.TimeUS, b.TimeUS), cmp.Compare(a.Submission, b.Submission))
}

func oldestFirst(a, b Contender) int { return cmp.Compare(a.Submission, b.Submission) }

// prune returns those of one user's contenders that a ranking can depend on,
// their best first: the ones within the band of that best which no earlier one
// matches or beats. What it drops never matters again, so contenders may be
// added and pruned in any order.
func prune(own []Contender) []Contender {
	var kept []Contender
	for _, c := range slices.SortedFunc(slices.Values(own), fastestFirst) {
		if len(kept) == 0 || c.TimeUS <= stats.BandEdge(kept[0].TimeUS) && c.Submission < kept[len(kept)-1].Submission {
			kept = append(kept, c)
		}
	}
	return kept
}

// ranked is a user's best, and where they stand.
type ranked struct {
	Contender
	rank int
	// tiedWith counts the other users of that rank.
	tiedWith int
	// since is the user's earliest submission inside the rank's band.
	since job.ID
}

func (r ranked) place() Place { return Place{r.rank, r.tiedWith} }

// rank is the one rule for who stands where. The fastest user not yet ranked
// shares a rank with all whose best is in the band of that time, and the rank is
// one more than the count of users before them. Within it, users are in the order
// in which they entered the band, so that improving inside it costs no place.
func rank(contenders []Contender) []ranked {
	sorted := contenders
	if !slices.IsSortedFunc(sorted, fastestFirst) {
		sorted = slices.SortedFunc(slices.Values(contenders), fastestFirst)
	}
	order := make([]ranked, 0, len(sorted))
	// others holds all but each user's best, and is mostly empty.
	seen, others := make(map[UserID]bool, len(sorted)), map[UserID][]Contender{}
	for _, c := range sorted {
		if seen[c.User] {
			others[c.User] = append(others[c.User], c)
		} else {
			seen[c.User], order = true, append(order, ranked{Contender: c})
		}
	}
	for start := 0; start < len(order); {
		edge, end := stats.BandEdge(order[start].TimeUS), start+1
		for end < len(order) && order[end].TimeUS <= edge {
			end++
		}
		tie := order[start:end]
		for i, r := range tie {
			tie[i].rank, tie[i].tiedWith, tie[i].since = start+1, len(tie)-1, earliestWithin(r.Submission, others[r.User], edge)
		}
		slices.SortFunc(tie, func(a, b ranked) int { return cmp.Compare(a.since, b.since) })
		start = end
	}
	return order
}

// earliestWithin takes a user's best, which is within the edge, and their other contenders.
func earliestWithin(best job.ID, others []Contender, edgeUS float64) job.ID {
	earliest := best
	for _, c := range others {
		if c.TimeUS <= edgeUS {
			earliest = min(earliest, c.Submission)
		}
	}
	return earliest
}
