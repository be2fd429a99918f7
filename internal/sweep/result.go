// Package sweep measures entries, baselines and whole programs over a range of sizes, and sets them side by side.
package sweep

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/report"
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

// ended reports whether no larger size can go better than the last.
func (s *Series) ended() bool {
	final := []report.Verdict{Stopped, report.CompileError, report.Unsupported}
	return len(s.Points) > 0 && slices.Contains(final, s.Points[len(s.Points)-1].Verdict)
}
