package judge

import (
	"slices"

	"github.com/warpcup/warpcup/internal/stats"
)

// The stopping rule. Only counted samples spend the budget, so that stalling
// in the others cannot cut their number.
const (
	// A median is tight when its interval is within tightShare of it, or within
	// tightUS, about the grain of the GPU's clock.
	tightShare = 0.002
	tightUS    = 0.05
	// The interval of a few samples is often tight by chance, so it is believed only of
	// leastSamples that add up to leastUS, or of plentySamples.
	leastSamples  = 15
	leastUS       = 15e3
	plentySamples = 61

	budgetUS   = 250e3
	maxSamples = 101
	// longestUS keeps a kernel that stalls in nearly half of its launches from holding the GPU for minutes.
	longestUS = 10e6
)

// enough reports whether these times, in microseconds, need no more company.
func enough(times []float64) bool {
	switch count := len(times); {
	case spent(times):
		return true
	case count < leastSamples || count < plentySamples && cost(times) < leastUS:
		return false
	}
	summary := stats.Summarise(times)
	return summary.HalfWidth() <= max(tightShare*summary.Median, tightUS)
}

// spent reports whether the times have used up a budget. Disturbed samples have one of their own.
func spent(times []float64) bool {
	count := len(times)
	return count >= maxSamples || count >= stats.MinSamples && cost(times) >= budgetUS || count >= leastSamples && total(times) >= longestUS
}

// cost counts every sample as the median, so that a few long ones spend no budget.
func cost(times []float64) (us float64) {
	return float64(len(times)) * slices.Sorted(slices.Values(times))[len(times)/2]
}

func total(times []float64) (us float64) {
	for _, one := range times {
		us += one
	}
	return us
}
