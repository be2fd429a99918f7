package tune

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// Rows returns the configurations that were tried, with the occupancy's choice and the file's own where those are none of them.
func (r *Result) Rows() []*Trial {
	rows := slices.DeleteFunc(slices.Clone(r.Configurations), func(t *Trial) bool { return t.Status == Untried })
	if c := r.Occupancy; c != nil && c.Configuration != nil && c.Configuration.Status != Untried && !slices.Contains(rows, c.Configuration) {
		rows = append(rows, c.Configuration)
	}
	if r.Own != nil {
		rows = append(rows, r.Own)
	}
	return rows
}

// Columns head the Cells of configurations.
var Columns = []string{"Configuration", "Registers", "Time", "To the best", "Remarks"}

// Cells words a configuration that was tried as a row of a table.
func (r *Result) Cells(t *Trial) []string {
	const longestCause = 110
	cells := []string{t.Name(), "", t.Verdict.Title(), "", ""}
	if t.Registers > 0 {
		cells[1] = strconv.Itoa(t.Registers)
	}
	var remarks []string
	remark := func(applies bool, words string) {
		if applies {
			remarks = append(remarks, words)
		}
	}
	if t.TimeUS != nil {
		cells[2] = t.report.Time()
	}
	if t.TimeUS != nil && r.Best != nil {
		cells[3] = fmt.Sprintf("%.2f×", *t.TimeUS / *r.Best.TimeUS)
		remark(t == r.Best, "best")
		ties := max(*t.TimeUS, *r.Best.TimeUS) <= stats.BandEdge(min(*t.TimeUS, *r.Best.TimeUS))
		remark(t != r.Best && t.Status == Timed && ties, "ties with the best")
	}
	remark(t.Own, "the file's own")
	remark(t.Suggested, "occupancy's choice")
	remark(t.Status == Dropped, "dropped after "+english.Plural(t.Samples, "sample", ""))
	cause, _, _ := strings.Cut(t.Cause, "; ")
	if t.report.Size != r.Size {
		cause = "at " + t.report.Size + ", " + cause
	}
	remark(t.Cause != "", fmt.Sprintf("%.*s", longestCause, cause))
	cells[4] = strings.Join(remarks, "; ")
	return cells
}

// Facts returns the figures that go under the table.
func (r *Result) Facts() (facts []report.Fact) {
	if r.Best != nil {
		best := fmt.Sprintf("%s, at %s", r.Best.Name(), report.FormatTime(*r.Best.TimeUS, r.Modelled))
		rows := r.Rows()
		if i := slices.IndexFunc(rows, func(t *Trial) bool { return t.Own && t.TimeUS != nil }); i == 0 {
			best += ", as the file has it"
		} else if i > 0 {
			best += fmt.Sprintf(": %.2f times as fast as the file's own", *rows[i].TimeUS / *r.Best.TimeUS)
		}
		facts = append(facts, report.Fact{Label: "Best", Value: best})
	}
	if r.Occupancy != nil {
		facts = append(facts, report.Fact{Label: "Occupancy", Value: r.Occupancy.text(r.Best)})
	}
	tried := fmt.Sprintf("%s in %.1f s", configurations(len(r.Configurations)-r.count(Untried)), r.Seconds)
	for _, part := range []struct {
		count int
		words string
	}{{r.count(Dropped), "dropped early"}, {r.count(Rejected), "rejected"}, {r.Excluded, "more ruled out beforehand"}} {
		if part.count > 0 {
			tried += fmt.Sprintf(", %d %s", part.count, part.words)
		}
	}
	return append(facts, report.Fact{Label: "Tried", Value: tried},
		report.Fact{Label: "Challenge", Value: r.Challenge + ", " + strings.ReplaceAll(r.Size, ",", " ")},
		report.Fact{Label: "Device", Value: r.Device.Name})
}
