package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/report"
)

// Setting names the challenges and the devices, and the size if there is one.
func (r *Result) Setting() (subject, devices string) {
	var subjects, names []string
	for _, s := range r.Series {
		subjects, names = append(subjects, cmp.Or(s.Challenge, s.Name)), append(names, s.Device)
	}
	distinct := func(words []string) string { return report.List(slices.Compact(slices.Sorted(slices.Values(words)))) }
	if subject = distinct(subjects); len(r.Sizes()) == 1 {
		p := r.Series[0].Points[0]
		if slices.ContainsFunc(r.Series, func(s *Series) bool { return cmp.Or(s.Points[0].Size, p.Size) != p.Size }) {
			p.Size = ""
		}
		subject += " at " + cmp.Or(p.Size, fmt.Sprint("n=", p.N))
	}
	return subject, distinct(names)
}

// Columns head the Cells of sizes.
func (r *Result) Columns() []string {
	columns := []string{"n"}
	for _, s := range r.Series {
		columns = append(columns, s.Label())
	}
	return columns
}

// Cells words each series' time at a size, or its rate.
func (r *Result) Cells(n int64, rates bool) []string {
	cells := []string{strconv.FormatInt(n, 10)}
	for _, s := range r.Series {
		cells = append(cells, "")
		if i := slices.IndexFunc(s.Points, func(p Point) bool { return p.N == n }); i >= 0 {
			cells[len(cells)-1] = s.Points[i].text(rates)
		}
	}
	return cells
}

// SingleColumns head the SingleCells of series.
var SingleColumns = []string{"Series", "Time", "Rate", "Speed-up"}

// SingleCells words a series of a result at one size as a row.
func (r *Result) SingleCells(s *Series) []string {
	p := s.Points[0]
	return []string{s.Label(), p.text(false), report.FormatRate(p.TFLOPS, p.GBs, false), r.speedUp(s)}
}

func (p Point) text(rates bool) string {
	switch {
	case rates && p.TFLOPS+p.GBs > 0:
		return report.FormatRate(p.TFLOPS, p.GBs, false)
	case p.TimeUS != nil:
		return (&report.Report{TimeUS: p.TimeUS, IntervalUS: p.Interval}).Time()
	case p.Value != nil:
		return strconv.FormatFloat(*p.Value, 'g', 6, 64)
	}
	return strings.ToLower(p.Verdict.Title())
}

// Notes says where and why each series stops, and why it fails where it first does in each way.
func (r *Result) Notes() (notes []string) {
	for _, s := range r.Series {
		told := map[report.Verdict]bool{}
		for _, p := range s.Points {
			if p.Note == "" || told[p.Verdict] {
				continue
			}
			if told[p.Verdict] = true; p.Verdict == Stopped {
				notes = append(notes, fmt.Sprintf("%s stops at %d: %s", s.Name, p.N, p.Note))
			} else {
				notes = append(notes, fmt.Sprintf("%s at %d: %s", s.Name, p.N, p.Note))
			}
		}
	}
	return notes
}
