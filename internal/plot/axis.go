package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
)

// Axis says how one coordinate is laid out. A logarithmic one needs values above zero.
type Axis struct {
	Label string
	Log   bool
	// Time takes the values as microseconds, and gives each tick its unit.
	Time bool
	// Steps puts the ticks at the values themselves, where those are few, as sizes and parameters are.
	Steps bool
}

// LogFits reports whether values are positive, and span enough for a logarithmic axis.
func LogFits(values []float64) bool {
	const leastRatio = 8
	return len(values) > 0 && slices.Min(values) > 0 && slices.Max(values) >= leastRatio*slices.Min(values)
}

// apply lays the axis out around the values, with a margin.
func (a Axis) apply(axis *plot.Axis, values []float64) {
	const margin, mostSteps = 0.05, 16
	low, high := slices.Min(values), slices.Max(values)
	axis.Label.Text, axis.Tick.Marker = label(a.Label, 2*longestLabel), plot.TickerFunc(a.ticks)
	if a.Log {
		room := max(math.Pow(high/low, margin), 1.1)
		axis.Scale, axis.Min, axis.Max = plot.LogScale{}, low/room, high*room
	} else {
		if !a.Steps {
			low, high = min(low, 0), max(high, 0)
		}
		room := cmp.Or(margin*(high-low), 1)
		if axis.Min, axis.Max = low-room, high+room; low == 0 && !a.Steps {
			axis.Min = 0
		}
	}
	if steps := slices.Compact(slices.Sorted(slices.Values(values))); a.Steps && len(steps) <= 2*mostSteps {
		axis.Tick.Marker = stepTicks(axis, steps)
	}
}

// stepTicks labels the steps that leave room for it, as powers of two if all are and some are large.
func stepTicks(axis *plot.Axis, steps []float64) (ticks plot.ConstantTicks) {
	const leastApart = 0.058
	powers := steps[len(steps)-1] > 1<<13 && !slices.ContainsFunc(steps, func(v float64) bool { f, _ := math.Frexp(v); return f != 0.5 })
	labelled := math.Inf(-1)
	for _, v := range steps {
		tick := plot.Tick{Value: v}
		if at := axis.Norm(v); at-labelled >= leastApart {
			if labelled, tick.Label = at, strconv.FormatFloat(v, 'f', -1, 64); powers {
				tick.Label = fmt.Sprintf("2^%d", math.Ilogb(v))
			}
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

func (a Axis) ticks(low, high float64) (ticks []plot.Tick) {
	if !a.Log {
		return a.evenTicks(low, high)
	}
	labelled := []float64{1}
	if high/low < 300 {
		labelled = []float64{1, 2, 5}
	}
	for decade := math.Pow(10, math.Floor(math.Log10(low))); decade <= high; decade *= 10 {
		for digit := 1.0; digit < 10; digit++ {
			tick := plot.Tick{Value: digit * decade}
			if slices.Contains(labelled, digit) || high/low < 4 {
				tick.Label = a.word(tick.Value, tick.Value)
			}
			if low <= tick.Value && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

func (a Axis) evenTicks(low, high float64) (ticks []plot.Tick) {
	const most = 7
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, times := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= times
		}
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		// Adding zero turns -0 into 0.
		ticks = append(ticks, plot.Tick{Value: i * step, Label: a.word(i*step+0, high)})
	}
	return ticks
}

// word writes a value, as a time in the unit that suits the scale.
func (a Axis) word(value, scale float64) string {
	var unit string
	switch {
	case !a.Time:
	case scale >= 0.9999e6:
		value, unit = value/1e6, " s"
	case scale >= 0.9999e3:
		value, unit = value/1e3, " ms"
	default:
		unit = " µs"
	}
	return strconv.FormatFloat(value, 'g', 6, 64) + unit
}
