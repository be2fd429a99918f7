package tune

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/report"
)

// mostSeries is how many lines one panel has colours for.
const mostSeries = 10

// axis is a parameter that differs among the configurations.
type axis struct {
	name   string
	of     func(*Trial) int64
	values []float64
}

// axes returns those that differ, the one with most values first. A block's extents count unless they follow from the defines.
func axes(trials []*Trial) (varying []axis) {
	var all []axis
	for _, name := range slices.Sorted(maps.Keys(trials[0].Defines)) {
		all = append(all, axis{name: name, of: func(t *Trial) int64 { return t.Defines[name] }})
	}
	if len(all) == 0 || slices.ContainsFunc(trials, func(t *Trial) bool { return t.options.Block != trials[0].options.Block }) {
		for i := range 3 {
			all = slices.Insert(all, i, axis{name: "block." + "xyz"[i:i+1], of: func(t *Trial) int64 { return t.Block[i] }})
		}
	}
	for i := range all {
		for _, t := range trials {
			all[i].values = append(all[i].values, float64(all[i].of(t)))
		}
		if all[i].values = slices.Compact(slices.Sorted(slices.Values(all[i].values))); len(all[i].values) > 1 {
			varying = append(varying, all[i])
		}
	}
	if varying == nil {
		return all[:1]
	}
	slices.SortStableFunc(varying, func(a, b axis) int { return len(b.values) - len(a.values) })
	return varying
}

func (a axis) point(t *Trial) plot.Point {
	p := plot.Point{X: float64(a.of(t)), Y: *t.TimeUS}
	if t.IntervalUS != nil {
		p.Low, p.High = t.IntervalUS[0], t.IntervalUS[1]
	}
	return p
}

// Chart plots the right configurations' times against their parameters: as one line for each value of the
// others, or where those are too many, in a panel for each parameter. It needs a best configuration.
func (r *Result) Chart() plot.Chart {
	trials := slices.DeleteFunc(r.Rows(), func(t *Trial) bool { return t.TimeUS == nil || t == r.Own })
	chart := plot.Chart{Title: "Tuning " + r.File, Note: fmt.Sprintf("%s at %s on %s", r.Challenge, r.Size, r.Device.Name)}
	if rejected := r.count(Rejected); rejected > 0 {
		chart.Note += fmt.Sprintf("; %s rejected, and left out", configurations(rejected))
	}
	varying := axes(trials)
	if series := linesAlong(varying[0], varying[1:], trials); len(series) <= mostSeries {
		chart.Panels = append(chart.Panels, r.panel(varying[0], series, trials))
		return chart
	}
	for _, a := range varying {
		all, least := plot.Series{Name: "a configuration", Look: plot.Apart}, plot.Series{Name: "the fastest at each value"}
		for _, t := range trials {
			all.Points = append(all.Points, a.point(t))
		}
		slices.SortFunc(all.Points, func(p, q plot.Point) int { return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y)) })
		least.Points = slices.CompactFunc(slices.Clone(all.Points), func(p, q plot.Point) bool { return p.X == q.X })
		chart.Panels = append(chart.Panels, r.panel(a, []plot.Series{all, least}, trials))
	}
	return chart
}

func linesAlong(x axis, others []axis, trials []*Trial) (series []plot.Series) {
	order := append(slices.Clone(others), x)
	for _, t := range slices.SortedFunc(slices.Values(trials), func(a, b *Trial) (sign int) {
		for _, by := range order {
			sign = cmp.Or(sign, cmp.Compare(by.of(a), by.of(b)))
		}
		return sign
	}) {
		var words []string
		for _, other := range others {
			words = append(words, fmt.Sprintf("%s = %d", other.name, other.of(t)))
		}
		if name := cmp.Or(strings.Join(words, ", "), "median time"); series == nil || series[len(series)-1].Name != name {
			series = append(series, plot.Series{Name: name})
		}
		last := &series[len(series)-1]
		last.Points = append(last.Points, x.point(t))
	}
	return series
}

func (r *Result) panel(x axis, series []plot.Series, trials []*Trial) plot.Lines {
	series = append(series, plot.Series{Name: "best: " + r.Best.Name(), Look: plot.Ringed, Points: []plot.Point{x.point(r.Best)}})
	var times []float64
	for _, t := range trials {
		if times = append(times, *t.TimeUS); t.Suggested {
			series = append(series, plot.Series{Name: "occupancy's choice: " + t.Name(), Look: plot.Boxed, Points: []plot.Point{x.point(t)}})
		}
	}
	y := plot.Axis{Label: "time" + report.TimeLabel(r.Modelled), Time: true, Log: plot.LogFits(times)}
	doubles := x.values[0] > 0 && x.values[len(x.values)-1] >= 4*x.values[0]
	return plot.Lines{X: plot.Axis{Label: x.name, Steps: true, Log: doubles}, Y: y, Series: series}
}
