package judge

import "github.com/warpcup/warpcup/internal/stats"

// The stopping rule. Only counted samples spend the budget, so that stalling
// in the others cannot cut their number.
const (
	// A median is tight when its interval is within tightShare of it, or within
	// tightUS, about the grain of the GPU's clock, over at least tightSamples.
	tightShare   = 0.001
	tightUS      = 0.05
	tightSamples = 15

	budgetUS   = 250e3
	maxSamples = 101
)

// enough reports whether these times, in microseconds, need no more company.
func enough(times []float64) bool {
	if len(times) < stats.MinSamples {
		return false
	}
	spent := 0.0
	for _, us := range times {
		spent += us
	}
	if spent >= budgetUS || len(times) >= maxSamples {
		return true
	}
	summary := stats.Summarise(times)
	return len(times) >= tightSamples && summary.HalfWidth() <= max(tightShare*summary.Median, tightUS)
}
