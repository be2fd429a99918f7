package contest

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func (e exact) step() Step {
	return Step{Contender: e.contender(), Received: time.Unix(int64(e.id), 0)}
}

func TestATallyFilledInAnyOrderShowsWhatAllSubmissionsDo(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		all := crowded(t)
		kept := &tally{fronts: map[UserID]Front{}}
		r := &rules{verified: setOf([]UserID{1, 2, 3, 4, 5, 6})}
		before := rapid.IntRange(0, len(all)).Draw(t, "before the freeze")
		s := sight{frozen: time.Unix(int64(before+1), 0)}
		for batch := range slices.Chunk(rapid.Permutation(all).Draw(t, "recorded"), rapid.IntRange(1, 40).Draw(t, "batch")) {
			var steps []Step
			for _, e := range batch {
				steps = append(steps, e.step())
			}
			if kept.add(steps); rapid.Bool().Draw(t, "read meanwhile") {
				kept.ranking(r, s)
				kept.records(r, s)
			}
		}

		shown := slices.DeleteFunc(all[:before], func(e exact) bool { return !r.verified[e.user] })
		var records []Step
		for i, e := range shown {
			if !slices.ContainsFunc(shown[:i], func(earlier exact) bool { return earlier.ns <= e.ns }) {
				records = append(records, e.step())
			}
		}
		if got := kept.records(r, s); !slices.Equal(got, records) {
			t.Fatalf("got the records %+v\nwant %+v", got, records)
		}
		if got, want := kept.ranking(r, s).order, spelledOut(shown); !slices.Equal(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}
