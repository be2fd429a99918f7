// Package sweep measures entries, baselines and whole programs over a range of sizes, and sets them side by side.
package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// Result is some series, measured now or read from files.
type Result struct {
	Series []*Series `json:"series"`
	// Comparisons are made where all points are at one size.
	Comparisons []Comparison `json:"comparisons,omitempty"`
}

// Timing says where a series' times come from.
type Timing string

// The timings.
const (
	Measured     Timing = "measured"
	Modelled     Timing = "modelled"
	SelfReported Timing = "self-reported"
)

// Series is one entry, baseline or program, with its points in order of size.
type Series struct {
	Name      string  `json:"name"`
	Challenge string  `json:"challenge,omitempty"`
	Device    string  `json:"device"`
	Timing    Timing  `json:"timing"`
	Points    []Point `json:"points"`
}

// The outcomes of a point beside a report's verdicts.
const (
	// Reported is that of a program which printed a number, which nothing has checked.
	Reported report.Verdict = "reported"
	// TooShort is that of a program whose time is lost in its digits.
	TooShort report.Verdict = "too_short"
	// Stopped ends a series that has outgrown the memory or the time limit, or that the device cannot run.
	Stopped report.Verdict = "stopped"
)

// Point is a series at one size.
type Point struct {
	// N is the value that is swept, and Size all the challenge's extents.
	N       int64          `json:"n"`
	Size    string         `json:"size,omitempty"`
	Verdict report.Verdict `json:"verdict"`
	// TimeUS is nil unless the point is right, and Value is a program's number where its unit is unknown.
	TimeUS *float64 `json:"time_us"`
	Value  *float64 `json:"value,omitempty"`
	// Interval is around whichever of the two there is. Below six samples it is their range.
	Interval *[2]float64 `json:"interval,omitempty"`
	Samples  int         `json:"samples,omitempty"`
	TFLOPS   float64     `json:"tflops,omitempty"`
	GBs      float64     `json:"gb_s,omitempty"`
	// Note says why there is no figure, or that it is noisy.
	Note string `json:"note,omitempty"`

	samples []float64
}

// figure returns the time or the value, or nil.
func (p Point) figure() *float64 { return cmp.Or(p.TimeUS, p.Value) }

// Label is the series' name, with its timing unless that is measured.
func (s *Series) Label() string {
	if s.Timing == Measured {
		return s.Name
	}
	return fmt.Sprintf("%s (%s)", s.Name, s.Timing)
}

// Add appends series, and tells those of one name apart by their devices, or else by a number.
func (r *Result) Add(all ...*Series) {
	for _, s := range all {
		name := s.Name
		for count := 2; ; count++ {
			i := slices.IndexFunc(r.Series, func(other *Series) bool { return other.Label() == s.Label() })
			if i < 0 {
				break
			}
			if s.Name == name && r.Series[i].Device != s.Device {
				s.Name, count = name+" on "+s.Device, count-1
			} else {
				s.Name = fmt.Sprintf("%s #%d", name, count)
			}
		}
		r.Series = append(r.Series, s)
	}
}

// Sizes returns every N that has a point, in order.
func (r *Result) Sizes() (sizes []int64) {
	for _, s := range r.Series {
		for _, p := range s.Points {
			sizes = append(sizes, p.N)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// Failed reports whether any point was rejected.
func (s *Series) Failed() bool {
	return slices.ContainsFunc(s.Points, func(p Point) bool { return p.Verdict.Rejects() })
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

// Comparison sets a series beside the first that has a time.
type Comparison struct {
	Series  string  `json:"series"`
	Against string  `json:"against"`
	SpeedUp float64 `json:"speedup"`
	// Significant is nil where a time is modelled, or the samples are too few to tell.
	Significant *bool `json:"significant"`

	modelled bool
}

// Compare fills the comparisons in, if all points are at one n. A series with other extents has another task, and gets none.
func (r *Result) Compare() {
	if len(r.Sizes()) != 1 {
		return
	}
	var first *Series
	for _, s := range r.Series {
		if len(s.Points) == 0 || s.Points[0].TimeUS == nil {
			continue
		} else if first == nil {
			first = s
			continue
		}
		if size, own := first.Points[0].Size, s.Points[0].Size; size != "" && own != "" && size != own {
			continue
		}
		c := Comparison{Series: s.Label(), Against: first.Label(), SpeedUp: *first.Points[0].TimeUS / *s.Points[0].TimeUS}
		if c.modelled = s.Timing == Modelled || first.Timing == Modelled; !c.modelled {
			c.Significant = differ(first.Points[0], s.Points[0])
		}
		r.Comparisons = append(r.Comparisons, c)
	}
}

// differ takes times that a board would tie as equal. It has the U test decide, or the intervals where a file has kept no samples.
func differ(a, b Point) *bool {
	const alpha = 0.05
	if *a.TimeUS > *b.TimeUS {
		a, b = b, a
	}
	apart := *b.TimeUS > stats.BandEdge(*a.TimeUS)
	if a.samples != nil && b.samples != nil && stats.Differ(a.samples, b.samples) < alpha {
		return &apart
	}
	if min(a.Samples, b.Samples) < stats.MinSamples || a.Interval == nil || b.Interval == nil {
		return nil
	}
	return new(apart && a.Interval[1] < b.Interval[0])
}

func (c Comparison) text() string {
	speedUp := fmt.Sprintf("%.3g×", c.SpeedUp)
	if c.SpeedUp >= 100 {
		speedUp = fmt.Sprintf("%.0f×", c.SpeedUp)
	}
	switch {
	case c.modelled:
		return speedUp + ", modelled"
	case c.Significant == nil:
		return speedUp + ", too few samples to tell"
	case *c.Significant:
		return speedUp + ", significant"
	}
	return speedUp + ", not significant"
}

// SpeedUp words a series' comparison, or returns "" if it has none.
func (r *Result) SpeedUp(s *Series) string {
	for _, c := range r.Comparisons {
		if c.Series == s.Label() {
			return c.text()
		} else if c.Against == s.Label() {
			return "1×"
		}
	}
	return ""
}

// SingleColumns head the SingleCells of series.
var SingleColumns = []string{"Series", "Time", "Rate", "Speed-up"}

// SingleCells words a series of a result at one size as a row.
func (r *Result) SingleCells(s *Series) []string {
	p := s.Points[0]
	return []string{s.Label(), p.text(false), report.FormatRate(p.TFLOPS, p.GBs, false), r.SpeedUp(s)}
}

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
