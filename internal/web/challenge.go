package web

import (
	"cmp"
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
	own := func(row contest.Standing) bool { return s.Own != nil && row.ID == s.Own.ID }
	rows := s.Rows
	if s.Own != nil && !slices.ContainsFunc(rows, own) {
		rows = withOwn(rows, *s.Own, s.Own.Result.TimeUS < rows[0].Result.TimeUS)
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

// withOwn adds the caller's row to a page that it is ahead of, or else behind.
func withOwn[Row any](rows []Row, own Row, ahead bool) []Row {
	if ahead {
		return slices.Concat([]Row{own}, rows)
	}
	return slices.Concat(rows, []Row{own})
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
