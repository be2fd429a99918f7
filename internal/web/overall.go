package web

import (
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
)

const overallRows = 50

type overallView struct {
	contest.Overall
	Switches []toggle
	// Detailed says that the challenges are few enough for a column each.
	Detailed bool
}

func (v *visit) overall(round string, p contest.Page) (overallView, error) {
	const maxColumns = 6
	o, err := v.contest.Overall(v.ctx, contest.OverallQuery{Round: round, Page: p, Caller: v.caller, Unfiltered: v.unfiltered()})
	if o.Own != nil && !slices.ContainsFunc(o.Rows, func(t contest.Total) bool { return t.User == o.Own.User }) {
		o.Rows = withOwn(o.Rows, *o.Own, o.Own.Score > o.Rows[0].Score)
	}
	return overallView{Overall: o, Detailed: len(o.Challenges) <= maxColumns}, err
}

// MostPoints is the score of one who leads every challenge.
func (o overallView) MostPoints() float64 { return float64(len(o.Challenges)) }

// Entered counts the challenges in which a user has a time.
func (o overallView) Entered(t contest.Total) int {
	return len(slices.DeleteFunc(slices.Clone(t.Points), func(points float64) bool { return points == 0 }))
}

func overallPage(v *visit) (page, error) {
	view, err := v.overall(v.query("round"), v.page(overallRows))
	if err != nil {
		return page{}, err
	}
	rounds, err := v.contest.Rounds(v.ctx, v.caller)
	view.Switches = v.switches(v.roundSwitch(rounds, view.Round))
	return page{"overall", view}, err
}
