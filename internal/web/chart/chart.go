// Package chart works out the geometry of the site's charts, which templates draw
// as SVG. Places are percentages of the plot, so that it can take any width while
// its text keeps its size.
package chart

import (
	"math"
	"strconv"
	"strings"

	"github.com/aclements/go-moremath/scale"

	"github.com/warpcup/warpcup/internal/report"
)

// Place is a percentage of the plot's width from the left, or of its height from the top.
type Place float64

// String returns the place as an SVG length.
func (p Place) String() string { return p.number() + "%" }

func (p Place) number() string { return strconv.FormatFloat(float64(p), 'f', 2, 64) }

// Tick is a labelled place on an axis.
type Tick struct {
	At    Place
	Label string
}

// Point is one datum.
type Point struct {
	X, Y  Place
	Label string
}

// Frame is a plot's two axes.
type Frame struct{ X, Y []Tick }

const (
	maxTicks = 5
	// Times that differ by more than this factor get a logarithmic axis.
	logarithmicFrom = 6
)

// timeAxis is an upright axis of microseconds.
type timeAxis struct {
	place func(us float64) Place
	ticks []Tick
}

func newTimeAxis(low, high float64) timeAxis {
	var axis timeAxis
	var values []float64
	if low > 0 && high > logarithmicFrom*low {
		low, high = low/1.25, high*1.25
		axis.place = func(us float64) Place { return Place(100 * math.Log(high/us) / math.Log(high/low)) }
		values = roundValues(low, high)
	} else {
		// The least margin keeps the four digits of the labels apart.
		margin := max((high-low)/8, high/400, 1e-3)
		line := scale.Linear{Min: max(0, low-margin), Max: high + margin}
		axis.place = func(us float64) Place { return Place(100 - 100*line.Map(us)) }
		values, _ = line.Ticks(scale.TickOptions{Max: maxTicks + 1})
	}
	for _, us := range values {
		axis.ticks = append(axis.ticks, Tick{axis.place(us), shortTime(us)})
	}
	return axis
}

// roundValues returns the ticks of a logarithmic axis.
func roundValues(low, high float64) []float64 {
	var values []float64
	for _, steps := range [][]float64{{1, 2, 5}, {1, 3}, {1}} {
		values = nil
		for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
			for _, step := range steps {
				if v := step * math.Pow10(power); low <= v && v <= high {
					values = append(values, v)
				}
			}
		}
		if len(values) <= maxTicks+1 {
			break
		}
	}
	return values
}

// shortTime words a time with no zeros after its last digit.
func shortTime(us float64) string {
	number, unit, _ := strings.Cut(report.FormatTime(us, false), " ")
	if strings.Contains(number, ".") {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	return number + " " + unit
}
