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
	sample := benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
	s := benchmath.AssumeNothing.Summary(sample, 0.95)
	return Summary{Median: s.Center, Low: s.Lo, High: s.Hi, Count: len(values)}
}

// HalfWidth returns the "±" of the interval.
func (s Summary) HalfWidth() float64 { return (s.High - s.Low) / 2 }
