package web

import (
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
)

// toggle is a switch between views of one page.
type toggle struct {
	Label   string
	Choices []choice
}

func (v *visit) unfiltered() bool { return v.me.Organises && v.query("all") != "" }

// switches adds the organiser's, and leaves out those that offer no choice.
func (v *visit) switches(all ...toggle) []toggle {
	if v.me.Organises {
		all = append(all, toggle{"Who is shown", []choice{
			{"Public", v.link("all", "", "page", ""), !v.unfiltered()},
			{"Everyone", v.link("all", "1", "page", ""), v.unfiltered()},
		}})
	}
	return slices.DeleteFunc(all, func(t toggle) bool { return len(t.Choices) < 2 })
}

// roundSwitch offers the last few rounds, whose pages lead to the others.
func (v *visit) roundSwitch(rounds []contest.Round, current *contest.Round) toggle {
	const offered = 3
	t := toggle{Label: "Round"}
	for _, r := range rounds {
		if chosen := current != nil && current.ID == r.ID; chosen || r.Phase != contest.Upcoming && len(t.Choices) < offered {
			t.Choices = append(t.Choices, choice{r.Title, v.link("round", r.Name, "board", "", "page", ""), chosen})
		}
	}
	t.Choices = append(t.Choices, choice{"All time", v.link("round", contest.AllTime, "page", ""), current == nil})
	return t
}

func (v *visit) deviceSwitch(s contest.Standings) toggle {
	t := toggle{Label: "Device"}
	for i, b := range s.Boards {
		board, round := fmt.Sprint(b.ID), v.query("round")
		if i == 0 {
			board = ""
		}
		// A round has one device.
		if s.Round != nil && s.Round.Device != b.Device || s.Round == nil && len(s.Rounds) > 0 {
			round = contest.AllTime
		}
		path := v.link("board", board, "round", round, "page", "")
		t.Choices = append(t.Choices, choice{b.Label(), path, b.BoardKey == s.Board.BoardKey})
	}
	return t
}
