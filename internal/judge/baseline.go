package judge

import (
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
)

// Baseline times the challenge's vendor routine or plain copy as it would an entry, or returns device.ErrNoLibrary.
func (j *Judge) Baseline(hooks Hooks) (Measurement, error) {
	vendor := j.challenge.Baseline
	if vendor == nil {
		return Measurement{}, device.ErrNoLibrary
	}
	if vendor.Library == challenge.PlainCopy {
		m, err := j.plainCopy()
		return m, ours("timing "+vendor.Name(), err)
	}
	library, err := j.device.Library(vendor.Library)
	if err != nil {
		return Measurement{}, err
	}
	defer library.Close()
	j.hooks = hooks
	j.bench.turn(nil)
	call := entry.Call{Symbol: vendor.Routine, Sizes: append(j.sizes(), boolArg(j.challenge.Layout == challenge.ColumnMajor))}
	m, err := j.bench.sampleOnGPU(library, call, hooks)
	return m, ours("timing "+vendor.Name(), err)
}

// plainCopy reads half of the problem's bytes and writes the other half.
func (j *Judge) plainCopy() (Measurement, error) {
	words := max(1, int64(j.problem.Bytes)/2/wordBytes)
	var areas [2]plan.Area
	for i := range areas {
		start, err := j.device.Alloc(device.Region{Name: "the judge's copy", Shape: []int64{words}, ElementBytes: wordBytes})
		if err != nil {
			return Measurement{}, err
		}
		// After a fault the device refuses, and is closed anyway.
		defer func() { _ = j.device.Free(start) }()
		if err := j.device.Fill(start, explain.Poison, words); err != nil {
			return Measurement{}, err
		}
		areas[i] = plan.Run(start, words*wordBytes)
	}
	var samples series
	for warm := false; !samples.enough(); warm = true {
		timing, err := j.checkers.kernels.Time(plan.Plan{plan.Copy{To: areas[0], From: areas[1]}})
		if err != nil {
			return Measurement{}, err
		}
		if warm {
			samples.add(timing)
		}
		if samples.disturbance(timing) == device.Throttled {
			time.Sleep(rest)
		}
	}
	return samples.measurement(), nil
}
