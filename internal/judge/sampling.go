package judge

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

const (
	// One launch in spreadEvery is a spread sample, and at least one is.
	spreadEvery = 8
	// maxUnsteady is how many times in a row may be thrown away before the device is blamed.
	maxUnsteady = 30
)

// sampleOnGPU launches the plan until the stopping rule is met, and checks
// every launch. It keeps one counted sample, chosen after the fact, in audited.
func (b *bench) sampleOnGPU(module device.Module, p plan.Plan, audited *snapshot) (stats.Summary, error) {
	var times []float64
	unsteady := 0
	firstSpread := 1 + rand.IntN(stats.MinSamples)
	for launch := 0; !enough(times); launch++ {
		warmUp := launch == 0
		s := newSample(!warmUp && (launch == firstSpread || rand.IntN(spreadEvery) == 0))
		timing, err := b.launchOnGPU(module, p, s)
		switch {
		case err != nil:
			return stats.Summary{}, err
		case warmUp || s.spread:
		case timing.Unsteady:
			if unsteady++; unsteady > maxUnsteady {
				return stats.Summary{}, fmt.Errorf("the host's clock did not bear out %d times in a row; the machine is too busy", unsteady)
			}
		default:
			times, unsteady = append(times, timing.US), 0
			if audited != nil && rand.IntN(len(times)) == 0 {
				if err := b.capture(audited, s); err != nil {
					return stats.Summary{}, err
				}
			}
		}
	}
	return stats.Summarise(times), nil
}

func (b *bench) launchOnGPU(module device.Module, p plan.Plan, s sample) (device.Timing, error) {
	if err := module.Reset(); err != nil {
		return device.Timing{}, err
	}
	if err := b.prepareOnDevice(s); err != nil {
		return device.Timing{}, err
	}
	timing, err := module.Time(p)
	if err != nil {
		return device.Timing{}, err
	}
	right, err := b.checkOnDevice(s)
	if err != nil || right {
		return timing, err
	}

	var shot snapshot
	if err := b.capture(&shot, s); err != nil {
		return device.Timing{}, err
	}
	err = b.audit(&shot)
	if err == nil {
		return device.Timing{}, errors.New("the device's check failed a sample that the host's passes")
	}
	if rejection, ok := errors.AsType[*report.Rejection](err); ok && s.spread && rejection.Verdict == report.WrongAnswer {
		rejection.Findings = append(rejection.Findings, report.Warningf(report.KindPrecision, 0,
			"an earlier sample was right, and this one has rows and columns scaled by powers of two; "+
				"fixed point and types narrower than float lose those, and a race also comes and goes"))
	}
	return device.Timing{}, err
}

// sampleOnCPU launches the plan once, since a model gives the same time every
// time. The sample is spread, which is the stricter test.
func (b *bench) sampleOnCPU(module device.Module, p plan.Plan, audited *snapshot) (stats.Summary, error) {
	s := newSample(true)
	if err := b.prepareOnHost(s); err != nil {
		return stats.Summary{}, err
	}
	timing, err := module.Time(p)
	if err != nil {
		return stats.Summary{}, err
	}
	return stats.Summary{Median: timing.US, Count: 1}, b.capture(audited, s)
}
