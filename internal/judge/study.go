package judge

import (
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/stats"
)

// Effort ends a study's sampling on a GPU before the stopping rule does: once it has so many samples, or they add up to so long.
type Effort struct {
	Samples  int
	BudgetUS float64
}

var (
	// Quick tells a slow kernel from a fast one.
	Quick = Effort{Samples: 3, BudgetUS: 1500}
	// Thorough is the stopping rule, but for launches so long that its six samples would take many seconds.
	Thorough = Effort{Samples: maxSamples, BudgetUS: 3e6}
)

// NewStudy readies a device for a user's own entries, one after another. Every launch is checked and timed
// as for a verdict, but nobody cheats, so none is audited, and a wrong answer on a GPU is not explained.
func NewStudy(d device.Device, c *challenge.Challenge, problem challenge.Problem) (*Judge, error) {
	j := &Judge{device: d, challenge: c, problem: problem, effort: &Effort{}, bandRows: bandRows(d.Info(), c, problem)}
	if !j.onGPU() {
		return j, nil
	}
	var err error
	if j.checkers, err = j.loadCode(); err != nil {
		return nil, err
	}
	if j.bench, err = j.newBench(nil); err != nil || j.bandRows > 0 {
		return j, err
	}
	return j, j.bench.readySieve(newSample(false))
}

// Spend sets the effort for a study's next entries.
func (j *Judge) Spend(e Effort) { *j.effort = e }

// met reports whether a series is long enough. Disturbed samples count for a quarter.
func (e *Effort) met(s *series) bool {
	const patience = 4
	quiet, disturbed, _ := s.sorted()
	reached := func(times []float64, share float64) bool {
		return len(times) > 0 && (float64(len(times)) >= share*float64(e.Samples) || total(times) >= share*e.BudgetUS)
	}
	return s.enough() || e != nil && (reached(quiet, 1) || reached(disturbed, patience))
}

// brief is measurement for a series that an effort may have cut short.
func (s *series) brief() Measurement {
	m := s.measurement()
	if quiet, disturbed, _ := s.sorted(); m.Noisy && len(quiet) > 0 && !s.enough() {
		m = Measurement{Samples: quiet, Retaken: len(disturbed), Disturbances: m.Disturbances}
	}
	m.Summary = stats.Bounded(m.Samples)
	return m
}

// sampleBriefly warms up on a spread sample, which is the stricter test, and times plain ones.
func (b *bench) sampleBriefly(module device.Module, call entry.Call) (Measurement, error) {
	s := sampler{bench: b, module: module, call: call}
	var plain series
	err := s.take(nil, true)
	for err == nil && !b.effort.met(&plain) {
		err = s.take(&plain, false)
	}
	if err != nil {
		return Measurement{}, err
	}
	return plain.brief(), nil
}
