package web

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/web/chart"
)

const boardRows = 25

type challengeView struct {
	contest.Standings
	Lines []boardLine
	// ScaleUS is the time that fills a bar.
	ScaleUS  float64
	Chart    *chart.Record
	Vendor   *report.Baseline
	Switches []toggle
	Task     template.HTML
}

// boardLine is a contestant's row, a house kernel, or else a bare time to compare with.
type boardLine struct {
	TimeUS float64
	Row    *contest.Standing
	Own    bool
	House  *contest.Submission
	// Label and Kind word a bare time.
	Label, Kind string
}

// toggle is a switch between views of one page.
type toggle struct {
	Label   string
	Choices []choice
}

func challengePage(v *visit) (page, error) {
	q := contest.StandingsQuery{
		Challenge: v.r.PathValue("name"), Board: contest.BoardID(v.number("board")), Round: v.query("round"),
		Page: v.page(boardRows), Caller: v.caller, Unfiltered: v.unfiltered(),
	}
	s, err := v.contest.Standings(v.ctx, q)
	if err != nil {
		return page{}, err
	}
	view := challengeView{Standings: s, Switches: v.switches(v.roundSwitch(s.Rounds, s.Round), v.deviceSwitch(s))}
	records, err := v.contest.Records(v.ctx, q)
	if err != nil {
		return page{}, err
	}
	var marks []chart.Mark
	for _, r := range records {
		marks = append(marks, chart.Mark{At: r.Received, US: r.TimeUS, Label: r.Time() + " by " + r.UserName})
	}
	for _, house := range s.House {
		view.Vendor = cmp.Or(house.Result.Baseline, view.Vendor)
	}
	if s.Best != nil {
		view.Vendor = cmp.Or(s.Best.Result.Baseline, view.Vendor)
	}
	view.Chart, view.Lines = chart.NewRecord(marks, view.Vendor), linesOf(s, view.Vendor)
	view.ScaleUS = s.BestUS
	for _, line := range view.Lines {
		view.ScaleUS = min(cmp.Or(view.ScaleUS, line.TimeUS), line.TimeUS)
	}
	view.Task, err = v.taskHTML(s.Challenge)
	return page{"challenge", view}, err
}

// linesOf puts each unranked mark before the first row that is slower. The caller's own row is on every page.
func linesOf(s contest.Standings, vendor *report.Baseline) []boardLine {
	rows := s.Rows
	own := func(row contest.Standing) bool { return s.Own != nil && row.ID == s.Own.ID }
	if s.Own != nil && !slices.ContainsFunc(rows, own) {
		if s.Own.Result.TimeUS < rows[0].Result.TimeUS {
			rows = slices.Concat([]contest.Standing{*s.Own}, rows)
		} else {
			rows = slices.Concat(rows, []contest.Standing{*s.Own})
		}
	}
	var lines, marks []boardLine
	for _, house := range s.House {
		marks = append(marks, boardLine{TimeUS: house.Result.TimeUS, House: &house})
	}
	if vendor != nil {
		marks = append(marks, boardLine{TimeUS: vendor.TimeUS, Label: vendor.Name, Kind: "baseline"})
	}
	if s.BeatUS > 0 {
		marks = append(marks, boardLine{TimeUS: s.BeatUS, Label: "Time to beat", Kind: "for a prize"})
	}
	slices.SortStableFunc(marks, func(a, b boardLine) int { return cmp.Compare(a.TimeUS, b.TimeUS) })
	for _, row := range rows {
		for len(marks) > 0 && marks[0].TimeUS <= row.Result.TimeUS {
			lines, marks = append(lines, marks[0]), marks[1:]
		}
		lines = append(lines, boardLine{TimeUS: row.Result.TimeUS, Row: &row, Own: own(row)})
	}
	return append(lines, marks...)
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
		t.Choices = append(t.Choices, choice{cmp.Or(b.Title(), "Present rules"), path, b.BoardKey == s.Board.BoardKey})
	}
	return t
}

func downloadStarter(v *visit) error {
	ch, err := v.contest.Challenge(v.ctx, v.caller, v.r.PathValue("name"))
	if err != nil {
		return err
	} else if ch.Starter == "" {
		return contest.Missing(ch.Name + " has no starter file")
	}
	return v.attach(ch.Name+".cu", "text/plain", ch.Starter)
}
