package judge

import (
	"slices"
	"testing"
)

func TestSamplingStopsWhenTightOrSpent(t *testing.T) {
	for name, c := range map[string]struct {
		pattern []float64
		want    int
	}{
		"steady":                  {[]float64{2500, 2501}, leastSamples},
		"steady and short":        {[]float64{500, 500.1}, 30},
		"steady to the clock":     {[]float64{3.104, 3.136}, plentySamples},
		"steady but for outliers": {append(slices.Repeat([]float64{2500}, 9), 5500), leastSamples},
		"one stall":               {append([]float64{300e3}, slices.Repeat([]float64{2500}, 99)...), leastSamples},
		"many stalls":             {[]float64{250, 260, 4e6}, leastSamples},
		"noisy":                   {[]float64{240, 260}, maxSamples},
		"noisy until spent":       {[]float64{9e3, 11e3}, 24},
		"slow, with an interval":  {[]float64{4e6}, 6},
	} {
		var times []float64
		for !enough(times) {
			times = append(times, c.pattern[len(times)%len(c.pattern)])
		}
		if len(times) != c.want {
			t.Errorf("%s: %d samples, want %d", name, len(times), c.want)
		}
	}
}
