package chart

import (
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/report"
)

// Mark is a time that was the record from a moment on.
type Mark struct {
	At    time.Time
	US    float64
	Label string
}

// Record is the record over time, as a line of steps.
type Record struct {
	Frame
	Points []Point
	// Line and Area are paths in a box of 100 by 100.
	Line, Area string
	// Vendor is the vendor library's time, or nil.
	Vendor *Tick
}

// The first and the last mark keep clear of the plot's edges.
const firstX, lastX Place = 2, 94

// NewRecord charts marks that are in order of time, and returns nil for fewer than two.
// It does not depend on the present time, so that a live page changes only with its data.
func NewRecord(marks []Mark, vendor *report.Baseline) *Record {
	if len(marks) < 2 {
		return nil
	}
	low, high := marks[0].US, marks[0].US
	for _, m := range marks {
		low, high = min(low, m.US), max(high, m.US)
	}
	if vendor != nil {
		low, high = min(low, vendor.TimeUS), max(high, vendor.TimeUS)
	}
	axis := newTimeAxis(low, high)
	r := &Record{Frame: Frame{Y: axis.ticks}}
	if vendor != nil {
		r.Vendor = &Tick{axis.place(vendor.TimeUS), vendor.Name + " " + report.FormatTime(vendor.TimeUS, false)}
	}
	start := marks[0].At
	span := max(marks[len(marks)-1].At.Sub(start), time.Second)
	across := func(at time.Time) Place { return firstX + (lastX-firstX)*Place(at.Sub(start))/Place(span) }
	for i, m := range marks {
		p := Point{across(m.At), axis.place(m.US), m.Label}
		r.Points = append(r.Points, p)
		step := "H%s V%s "
		if i == 0 {
			step = "M%s %s "
		}
		r.Line += fmt.Sprintf(step, p.X.number(), p.Y.number())
	}
	r.Line += "H100"
	r.Area = r.Line + " V100 H" + firstX.number() + " Z"
	for _, at := range []time.Time{start, start.Add(span / 2), start.Add(span)} {
		r.X = append(r.X, Tick{across(at), at.UTC().Format(layoutFor(span))})
	}
	return r
}

func layoutFor(span time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case span > 180*day:
		return "Jan 2006"
	case span > 3*day:
		return "2 Jan"
	case span > day/2:
		return "Mon 15:04"
	case span > 3*time.Minute:
		return "15:04"
	}
	return "15:04:05"
}
