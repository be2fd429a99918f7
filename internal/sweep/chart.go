package sweep

import (
	"slices"

	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/report"
)

// quantity is what one panel shows of the points.
type quantity struct {
	label  string
	isTime bool
	// of returns nil for a point that has none.
	of func(Point) *float64
	// inverse says that it falls as the time rises.
	inverse bool
}

func positive(x float64) *float64 {
	if x > 0 {
		return &x
	}
	return nil
}

var (
	times = []quantity{
		{label: "time", isTime: true, of: func(p Point) *float64 { return p.TimeUS }},
		{label: "the last number printed (self-reported)", of: func(p Point) *float64 { return p.Value }},
	}
	rates = []quantity{
		{label: "rate (TFLOP/s)", inverse: true, of: func(p Point) *float64 { return positive(p.TFLOPS) }},
		{label: "rate (GB/s)", inverse: true, of: func(p Point) *float64 { return positive(p.GBs) }},
	}
)

// point returns false for one that lacks the quantity.
func (q quantity) point(p Point) (plot.Point, bool) {
	y := q.of(p)
	if y == nil {
		return plot.Point{}, false
	}
	at := plot.Point{X: float64(p.N), Y: *y, Low: *y, High: *y}
	if p.Interval != nil && !q.inverse {
		at.Low, at.High = p.Interval[0], p.Interval[1]
	} else if p.Interval != nil && p.Interval[0] > 0 {
		at.Low, at.High = *y**p.figure()/p.Interval[1], *y**p.figure()/p.Interval[0]
	}
	return at, true
}

func (q quantity) axis(points []plot.Point) plot.Axis {
	var values []float64
	for _, p := range points {
		values = append(values, p.Low, p.High)
	}
	return plot.Axis{Label: q.label, Time: q.isTime, Log: plot.LogFits(values)}
}

// Chart overlays the series, or at one size sets them out as bars, by time or by rate. It reports false if no point has a figure.
func (r *Result) Chart(byRate bool) (plot.Chart, bool) {
	subject, devices := r.Setting()
	chart, quantities, draw := plot.Chart{Title: subject, Note: devices}, times, r.lines
	if byRate {
		quantities = rates
	}
	if len(r.Sizes()) == 1 {
		draw = r.bars
	}
	for _, q := range quantities {
		if panel, drawn := draw(q); drawn {
			chart.Panels = append(chart.Panels, panel)
		}
	}
	if slices.ContainsFunc(r.Series, func(s *Series) bool {
		return slices.ContainsFunc(s.Points, func(p Point) bool { return p.Interval != nil })
	}) {
		chart.Note += "; medians with their intervals"
	}
	if slices.ContainsFunc(r.Series, (*Series).Failed) {
		chart.Note += "; rejected points are left out"
	}
	return chart, chart.Panels != nil
}

func (r *Result) lines(q quantity) (plot.Panel, bool) {
	var panel plot.Lines
	var all []plot.Point
	var sizes []float64
	for _, s := range r.Series {
		// Every panel has every series, so that each keeps its colour.
		line := plot.Series{Name: s.Label()}
		for i, p := range s.Points {
			if at, has := q.point(p); has {
				at.AfterGap = i > 0 && s.Points[i-1].figure() == nil
				line.Points, all, sizes = append(line.Points, at), append(all, at), append(sizes, at.X)
			}
		}
		if !slices.ContainsFunc(s.Points, func(p Point) bool { return p.figure() != nil }) {
			line.Name += " (no result)"
		}
		panel.Series = append(panel.Series, line)
	}
	panel.X, panel.Y = plot.Axis{Label: "size n", Steps: true, Log: plot.LogFits(sizes) && !evenlySpaced(r.Sizes())}, q.axis(all)
	return panel, all != nil
}

func evenlySpaced(sizes []int64) bool {
	for i := 2; i < len(sizes); i++ {
		if sizes[i]-sizes[i-1] > sizes[1]-sizes[0] {
			return false
		}
	}
	return true
}

func (r *Result) bars(q quantity) (plot.Panel, bool) {
	var panel plot.Bars
	var all []plot.Point
	for _, s := range r.Series {
		p := s.Points[0]
		at, has := q.point(p)
		if !has {
			continue
		}
		bar := plot.Bar{Name: s.Name, Group: string(s.Timing), Value: at.Y, Low: at.Low, High: at.High, Note: p.text(q.inverse)}
		if q.isTime {
			bar.Note = report.FormatTime(at.Y, false)
		}
		if speedUp := r.speedUp(s); speedUp != "" {
			bar.Note += " (" + speedUp + ")"
		}
		panel.Bars, all = append(panel.Bars, bar), append(all, at)
	}
	// A bar's length should be its value, unless the shortest would then vanish.
	const widest = 100
	panel.Axis = q.axis(all)
	panel.Axis.Log = panel.Axis.Log && slices.ContainsFunc(all, func(long plot.Point) bool {
		return slices.ContainsFunc(all, func(short plot.Point) bool { return long.Y > widest*short.Y })
	})
	return panel, all != nil
}
