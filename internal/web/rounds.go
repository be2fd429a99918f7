package web

import (
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

const roundLeaders = 10

func roundsPage(v *visit) (page, error) {
	rounds, err := v.contest.Rounds(v.ctx, v.caller)
	return page{"rounds", rounds}, err
}

type roundView struct {
	contest.Round
	Boards  []contest.Standings
	Overall overallView
}

func (v *visit) round() (contest.Round, error) {
	return v.contest.Round(v.ctx, v.caller, v.r.PathValue("name"))
}

func roundPage(v *visit) (page, error) {
	r, err := v.round()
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
	r, err := v.round()
	if err != nil {
		return err
	}
	var csv strings.Builder
	if err := r.WriteCSV(&csv); err != nil {
		return err
	}
	return v.attach(r.Name+"-winners.csv", "text/csv", csv.String())
}
