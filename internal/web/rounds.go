package web

import (
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	overallRows  = 50
	roundLeaders = 10
)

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
		if o.Own.Score > o.Rows[0].Score {
			o.Rows = slices.Insert(o.Rows, 0, *o.Own)
		} else {
			o.Rows = append(o.Rows, *o.Own)
		}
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

func roundsPage(v *visit) (page, error) {
	rounds, err := v.contest.Rounds(v.ctx, v.caller)
	return page{"rounds", rounds}, err
}

type roundView struct {
	contest.Round
	Boards  []contest.Standings
	Overall overallView
}

func roundPage(v *visit) (page, error) {
	r, err := v.contest.Round(v.ctx, v.caller, v.r.PathValue("name"))
	if err != nil {
		return page{}, err
	}
	view := roundView{Round: r}
	if view.Overall, err = v.overall(r.Name, contest.Page{Size: roundLeaders}); err != nil {
		return page{}, err
	}
	for _, name := range view.Overall.Challenges {
		s, err := v.contest.Standings(v.ctx, contest.StandingsQuery{
			Challenge: name, Round: r.Name, Page: contest.Page{Size: homeLeaders}, Caller: v.caller,
		})
		if err != nil {
			return page{}, err
		}
		view.Boards = append(view.Boards, s)
	}
	return page{"round", view}, nil
}

// byCategory splits a list of prizes, or of their winners, into the overall ones and those of each challenge.
func byCategory[T interface{ Category() string }](all []T) [][]T {
	var groups [][]T
	for i, item := range all {
		if i == 0 || item.Category() != all[i-1].Category() {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], item)
	}
	return groups
}

func downloadWinners(v *visit) error {
	r, err := v.contest.Round(v.ctx, v.caller, v.r.PathValue("name"))
	if err != nil {
		return err
	}
	var csv strings.Builder
	if err := r.WriteCSV(&csv); err != nil {
		return err
	}
	return v.attach(r.Name+"-winners.csv", "text/csv", csv.String())
}
