// Package stats summarises timed samples.
package stats

import (
	"slices"

	"golang.org/x/perf/benchmath"
)

// MinSamples is the fewest samples that give a median a 95 % confidence interval.
const MinSamples = 6

// Summary is a median with its distribution-free 95 % confidence interval.
// The interval is infinite below MinSamples.
type Summary struct {
	Median, Low, High float64
	Count             int
}

// Summarise returns the summary of at least one value.
func Summarise(values []float64) Summary {
	s := benchmath.AssumeNothing.Summary(sampleOf(values), 0.95)
	return Summary{Median: s.Center, Low: s.Lo, High: s.Hi, Count: len(values)}
}

// Bounded is Summarise with the values' range in place of an infinite interval.
func Bounded(values []float64) Summary {
	s := Summarise(values)
	if s.Count < MinSamples {
		s.Low, s.High = slices.Min(values), slices.Max(values)
	}
	return s
}

// Differ returns the p-value of the Mann-Whitney U test: how often chance alone would set two sets of samples so far apart.
func Differ(a, b []float64) float64 {
	return benchmath.AssumeNothing.Compare(sampleOf(a), sampleOf(b)).P
}

// sampleOf copies the values, which benchmath sorts in place.
func sampleOf(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

// HalfWidth returns the "±" of the interval.
func (s Summary) HalfWidth() float64 { return (s.High - s.Low) / 2 }
