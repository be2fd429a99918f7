package contest

import (
	"slices"

	"github.com/warpcup/warpcup/internal/stats"
)

// ranking is a board in one sight. It is never changed.
type ranking struct {
	order []ranked
	// best is the fastest, which in a tie need not be the first in the order.
	best Contender
}

var emptyRanking = &ranking{}

func (r *ranking) indexOf(user UserID) int {
	return slices.IndexFunc(r.order, func(r ranked) bool { return r.User == user })
}

// ladder is what a tally keeps for one sight, so that a new time costs no new sort and no scan.
type ladder struct {
	// contenders are fastest first. They are out of date, as is the ranking, for the users who have moved.
	contenders []Contender
	moved      map[UserID]bool
	ranking    *ranking
	// records are those among the tally's first steps, of which so many were scanned. They are only added to.
	records []Step
	scanned int
}

func (l *ladder) update(frontOf func(UserID) Front) *ranking {
	if len(l.moved) == 0 {
		return l.ranking
	}
	var fresh []Contender
	for user := range l.moved {
		front := frontOf(user)
		for _, step := range slices.Backward(front) {
			if step.TimeUS > stats.BandEdge(front.best().TimeUS) {
				break
			}
			fresh = append(fresh, step.Contender)
		}
	}
	slices.SortFunc(fresh, fastestFirst)
	kept := slices.DeleteFunc(l.contenders, func(c Contender) bool { return l.moved[c.User] })
	merged := make([]Contender, 0, len(kept)+len(fresh))
	for _, c := range fresh {
		at, _ := slices.BinarySearchFunc(kept, c, fastestFirst)
		merged, kept = append(append(merged, kept[:at]...), c), kept[at:]
	}
	merged = append(merged, kept...)
	l.contenders, l.moved = merged, map[UserID]bool{}
	if len(l.contenders) > 0 {
		l.ranking = &ranking{rank(l.contenders), l.contenders[0]}
	}
	return l.ranking
}
