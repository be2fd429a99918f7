package chart

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/warpcup/warpcup/internal/report"
)

// Samples are a report's times in the order in which they were taken, over their median and its interval.
type Samples struct {
	Frame
	Points []Point
	Median Place
	// BandTop and BandHeight are 0 where there is no interval.
	BandTop, BandHeight Place
	// Fastest and Slowest are worded.
	Fastest, Slowest string
}

// NewSamples returns nil for a report with fewer than two samples.
func NewSamples(r *report.Report) *Samples {
	if r.TimeUS == nil || len(r.SamplesUS) < 2 {
		return nil
	}
	low, high := slices.Min(r.SamplesUS), slices.Max(r.SamplesUS)
	axis := newTimeAxis(low, high)
	s := &Samples{Frame: Frame{Y: axis.ticks}, Median: axis.place(*r.TimeUS)}
	s.Fastest, s.Slowest = report.FormatTime(low, r.Modelled), report.FormatTime(high, r.Modelled)
	if interval := r.IntervalUS; interval != nil {
		s.BandTop = axis.place(interval[1])
		s.BandHeight = axis.place(interval[0]) - s.BandTop
	}
	count := len(r.SamplesUS)
	for i, us := range r.SamplesUS {
		label := fmt.Sprintf("Sample %d: %s", i+1, report.FormatTime(us, r.Modelled))
		s.Points = append(s.Points, Point{100 * (Place(i) + 0.5) / Place(count), axis.place(us), label})
	}
	for _, i := range slices.Compact([]int{0, count / 2, count - 1}) {
		s.X = append(s.X, Tick{s.Points[i].X, strconv.Itoa(i + 1)})
	}
	return s
}
