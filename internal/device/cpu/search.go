package cpu

import (
	"errors"
	"math/bits"
	"slices"
	"sort"
	"time"

	"github.com/warpcup/warpcup/internal/plan"
)

// ErrDeadline says that a search has stopped with blocks left to run. The doubts so far come with it.
var ErrDeadline = errors.New("the search's deadline has passed")

// Search has timed launches look for a fault in the time that there is. Blocks run in the
// order in which they are likely to have one, unless they may wait for one another.
type Search struct {
	Deadline time.Time
	// Suspects are places whose blocks run straight after the grid's corners.
	Suspects []Place
	// BlockBudget is the warp instructions after which a block that still loops is
	// a fault; 0 means never. It applies where Config.Budget is 0.
	BlockBudget int64
	// Cursory looks only for the faults that stop a GPU too, and not for races or unwritten reads.
	Cursory bool
}

// Place is a point in a grid, as a fraction of its length along x, y and z.
type Place [3]float64

// edgeGangs is how many gangs of each edge of the grid go ahead of its inside.
const edgeGangs = 128

// itinerary is a launch's part in a search. The zero value runs every gang, in the grid's order.
type itinerary struct {
	deadline    time.Time
	blockBudget int64
	// first has the gangs that go ahead of the rest, and passed has them sorted.
	first, passed []int64
	// census, unless nil, ends the launch when it has spent all that it may.
	census *Census
}

func (s *Search) itinerary(l *launch) itinerary {
	if s == nil || !l.timed {
		return itinerary{}
	}
	it := itinerary{deadline: s.Deadline, blockBudget: s.BlockBudget}
	if !l.program.Waits {
		it.first = likelyGangs(plan.Dim3{l.rowGangs, l.Grid[1], l.Grid[2]}, s.Suspects)
		it.passed = slices.Sorted(slices.Values(it.first))
	}
	return it
}

func (it *itinerary) overdue() bool {
	return it.census.exhausted() || !it.deadline.IsZero() && time.Now().After(it.deadline)
}

// gangAt returns the number in the grid of the gang that runs in a turn.
func (it *itinerary) gangAt(turn int64) int64 {
	if turn < int64(len(it.first)) {
		return it.first[turn]
	}
	rest := turn - int64(len(it.first))
	return rest + int64(sort.Search(len(it.passed), func(i int) bool { return it.passed[i]-int64(i) > rest }))
}

// likelyGangs returns the corners, where indices overrun; the suspects; the neighbours of
// both, with which they may race; and then the edges, which have every value of each index.
func likelyGangs(grid plan.Dim3, suspects []Place) []int64 {
	var gangs []int64
	seen := map[plan.Dim3]bool{}
	visit := func(at plan.Dim3) {
		for axis := range at {
			at[axis] = max(min(at[axis], grid[axis]-1), 0)
		}
		if !seen[at] {
			seen[at] = true
			gangs = append(gangs, at[0]+grid[0]*(at[1]+grid[1]*at[2]))
		}
	}

	corners := []Place{{0, 0, 0}, {1, 1, 1}, {1, 0, 0}, {0, 1, 1}, {0, 1, 0}, {1, 0, 1}, {0, 0, 1}, {1, 1, 0}}
	places := slices.Concat(corners, suspects)
	for _, step := range []plan.Dim3{{}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}} {
		for _, place := range places {
			at := place.in(grid)
			visit(plan.Dim3{at[0] + step[0], at[1] + step[1], at[2] + step[2]})
		}
	}
	for i := range uint32(edgeGangs) {
		for _, place := range corners {
			for axis := range place {
				// Reversed bits halve the gaps, so an edge is evenly covered whenever the time ends.
				along := place
				along[axis] = float64(bits.Reverse32(i)) / (1 << 32)
				visit(along.in(grid))
			}
		}
	}
	return gangs
}

func (p Place) in(grid plan.Dim3) (at plan.Dim3) {
	for axis, fraction := range p {
		at[axis] = min(int64(fraction*float64(grid[axis])), grid[axis]-1)
	}
	return at
}
