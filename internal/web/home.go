package web

import (
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	homeChallenges = 48
	homeLeaders    = 3
)

type homeView struct {
	// Round is the one to feature, or nil, and Others are the rest that are open or to come.
	Round  *contest.Round
	Others []contest.Round
	Page   contest.Page
	// InRounds are the challenges that an open round holds.
	InRounds, Practice []contest.Standings
	Paused             string
}

func homePage(v *visit) (page, error) {
	overview, err := v.contest.Overview(v.ctx, v.caller, v.page(homeChallenges), homeLeaders)
	if err != nil {
		return page{}, err
	}
	rounds, err := v.contest.Rounds(v.ctx, v.caller)
	if err != nil {
		return page{}, err
	}
	settings, err := v.contest.Settings(v.ctx)
	view := homeView{Page: overview.Page, Paused: settings.Paused}
	if featured := featured(rounds); len(featured) > 0 {
		view.Round, view.Others = &featured[0], featured[1:]
	}
	for _, s := range overview.Challenges {
		if s.Round != nil {
			view.InRounds = append(view.InRounds, s)
		} else {
			view.Practice = append(view.Practice, s)
		}
	}
	return page{"home", view}, err
}

// featured returns the open rounds and then those to come, soonest first; or else the last that has ended.
func featured(rounds []contest.Round) []contest.Round {
	var current []contest.Round
	for _, r := range slices.Backward(rounds) {
		if r.Phase == contest.Running || r.Phase == contest.Upcoming {
			current = append(current, r)
		}
	}
	if current == nil {
		return rounds[:min(1, len(rounds))]
	}
	return current
}
