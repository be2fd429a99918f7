package web

import (
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
)

const historyRows = 25

func profilePage(v *visit) (page, error) {
	id, err := pathID[contest.UserID](v, "id")
	if err != nil {
		return page{}, err
	}
	profile, err := v.contest.Profile(v.ctx, v.caller, id)
	return page{"profile", profile}, err
}

type historyView struct {
	contest.History
	Challenges challenge.Catalog
}

func historyPage(v *visit) (page, error) {
	history, err := v.contest.History(v.ctx, v.caller, v.query("challenge"), v.page(historyRows))
	if err != nil {
		return page{}, err
	}
	challenges, err := v.contest.Challenges(v.ctx, v.caller, "")
	return page{"history", historyView{history, challenges}}, err
}
