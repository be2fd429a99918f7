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
		"steady":                  {[]float64{250, 250.1}, tightSamples},
		"steady to the clock":     {[]float64{3.104, 3.136}, tightSamples},
		"steady but for outliers": {append(slices.Repeat([]float64{250}, 9), 550), tightSamples},
		"noisy":                   {[]float64{240, 260}, maxSamples},
		"noisy until spent":       {[]float64{9e3, 11e3}, 26},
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
