package contest

import (
	"cmp"
	"slices"

	"github.com/warpcup/warpcup/internal/job"
)

// Best is a user's fastest submission on a board.
type Best struct {
	User       UserID
	Submission job.ID
	TimeUS     float64
}

type ranked struct {
	Best
	rank int
}

// rank is the one rule for who stands where: fastest first, and of equal times
// the one submitted first.
func rank(bests []Best) []ranked {
	order := make([]ranked, len(bests))
	for i, b := range bests {
		order[i].Best = b
	}
	slices.SortFunc(order, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.TimeUS, b.TimeUS), cmp.Compare(a.Submission, b.Submission))
	})
	for i := range order {
		order[i].rank = i + 1
	}
	return order
}
