package contest

import (
	"context"
	"maps"
	"slices"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/likeness"
)

// maxCompared bounds the sources that a final's are compared with. The fastest are taken.
const maxCompared = 5000

// Neighbour is the house kernel, or the entry of another user, whose source is most like a finalist's.
type Neighbour struct {
	Submission job.ID `json:"submission"`
	// Likeness is from 0 to 1.
	Likeness float64 `json:"likeness"`
}

// neighbours looks among the entries that were their author's best when they came, in the round or before it.
func (v *view) neighbours(ctx context.Context, r Round, f *field, finalists []job.Finalist) (map[job.ID]Neighbour, error) {
	found := map[job.ID]Step{}
	for _, round := range []RoundID{0, r.ID} {
		steps, err := v.store.Steps(ctx, f.board.ID, round, 0)
		if err != nil {
			return nil, err
		}
		for _, s := range steps {
			if s.House != "" {
				s.TimeUS = 0
			}
			if s.House != "" || s.Received.Before(r.Closes) {
				found[s.Submission] = s
			}
		}
	}
	others := slices.SortedFunc(maps.Values(found), func(a, b Step) int { return fastestFirst(a.Contender, b.Contender) })

	sketches := make([]likeness.Sketch, len(finalists))
	for i, finalist := range finalists {
		sketches[i] = likeness.Of(finalist.Entry.Source)
	}
	nearest := map[job.ID]Neighbour{}
	for _, other := range others[:min(len(others), maxCompared)] {
		e, err := v.store.Entry(ctx, other.Submission)
		if err != nil {
			return nil, err
		}
		sketch := likeness.Of(e.Source)
		for i, c := range f.finalists {
			if alike := sketches[i].Likeness(sketch); c.User != other.User && alike > nearest[c.Submission].Likeness {
				nearest[c.Submission] = Neighbour{other.Submission, alike}
			}
		}
	}
	return nearest, nil
}
