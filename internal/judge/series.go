package judge

import (
	"slices"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/stats"
)

// series is the samples of one kind.
type series struct {
	timings []device.Timing
	// clocks are those of the timings, lowest first.
	clocks []float64
}

// add reports whether the sample is the fastest so far.
func (s *series) add(t device.Timing) (fastest bool) {
	fastest = !slices.ContainsFunc(s.timings, func(other device.Timing) bool { return other.US <= t.US })
	place, _ := slices.BinarySearch(s.clocks, t.ClockMHz)
	s.timings, s.clocks = append(s.timings, t), slices.Insert(s.clocks, place, t.ClockMHz)
	return fastest
}

// clockSlack is how far a sample's clock may lie below the best. On a hot card the
// reading wavers by nearly so much while the time stays the same.
const clockSlack = 0.02

// disturbance adds a low clock to what the device saw. The best clock is the third highest, as a reading can be off.
func (s *series) disturbance(t device.Timing) device.Disturbance {
	if best := len(s.clocks) - 3; t.Disturbance == "" && best >= 0 && t.ClockMHz < (1-clockSlack)*s.clocks[best] {
		return device.Throttled
	}
	return t.Disturbance
}

func (s *series) sorted() (quiet, disturbed []float64, causes []device.Disturbance) {
	for _, t := range s.timings {
		cause := s.disturbance(t)
		if cause == "" {
			quiet = append(quiet, t.US)
			continue
		}
		disturbed = append(disturbed, t.US)
		if !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return quiet, disturbed, causes
}

func (s *series) enough() bool {
	quiet, disturbed, _ := s.sorted()
	return enough(quiet) || spent(disturbed)
}

func (s *series) measurement() Measurement {
	quiet, disturbed, causes := s.sorted()
	if len(quiet) < stats.MinSamples {
		var all []float64
		for _, t := range s.timings {
			all = append(all, t.US)
		}
		return Measurement{Summary: stats.Summarise(all), Samples: all, Disturbances: causes, Noisy: true}
	}
	return Measurement{Summary: stats.Summarise(quiet), Samples: quiet, Retaken: len(disturbed), Disturbances: causes}
}

// slowerThan reports whether every sample is too slow to tie with a time.
func (s *series) slowerThan(us float64) bool {
	return !slices.ContainsFunc(s.timings, func(t device.Timing) bool { return t.US <= stats.BandEdge(us) })
}
