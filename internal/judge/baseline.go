package judge

import (
	"errors"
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
	m, err := j.Vendor(*vendor, j.problem.Tolerance, hooks)
	if errors.Is(err, device.ErrNoLibrary) {
		return m, err
	}
	return m, ours("timing "+vendor.Name(), err)
}

// Vendor times a routine of cuBLAS, which it holds to a tolerance of its own, or a plain copy.
func (j *Judge) Vendor(vendor challenge.Baseline, tolerance float64, hooks Hooks) (Measurement, error) {
	if vendor.Library == challenge.PlainCopy {
		return j.plainCopy()
	}
	library, err := j.device.Library(vendor.Library)
	if err != nil {
		return Measurement{}, err
	}
	defer library.Close()
	defer func(own float64) { j.problem.Tolerance = own }(j.problem.Tolerance)
	j.hooks, j.problem.Tolerance = hooks, tolerance
	byColumns := boolArg(j.challenge.Layout == challenge.ColumnMajor)
	call := entry.Call{Symbol: vendor.Routine, Sizes: append(sizeArguments(j.problem.Size), byColumns)}
	if j.effort != nil {
		return j.Entry(library, call, hooks)
	}
	j.bench.turn(nil)
	return j.bench.sampleOnGPU(library, call, hooks)
}

// plainCopy reads half of the problem's bytes and writes the other half.
func (j *Judge) plainCopy() (Measurement, error) {
	words := max(1, int64(j.problem.Bytes)/2/wordBytes)
	memory := allocations{on: j.device}
	defer memory.free()
	var areas [2]plan.Area
	for i := range areas {
		start, err := memory.alloc(device.Region{Name: "the judge's copy", Shape: []int64{words}, ElementBytes: wordBytes})
		if err != nil {
			return Measurement{}, err
		}
		if err := j.device.Fill(start, explain.Poison, words); err != nil {
			return Measurement{}, err
		}
		areas[i] = plan.Run(start, words*wordBytes)
	}
	copying := plan.Plan{plan.Copy{To: areas[0], From: areas[1]}}
	if !j.onGPU() {
		return j.modelled(copying)
	}
	var samples series
	for warm := false; !samples.enough(); warm = true {
		timing, err := j.checkers.kernels.Time(copying)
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

// modelled runs transfers on the CPU device, where the judge has no module of its own.
func (j *Judge) modelled(transfers plan.Plan) (Measurement, error) {
	module, err := j.device.Load(device.Image{PTX: j.challenge.ReferencePTX})
	if err != nil {
		return Measurement{}, err
	}
	defer module.Close()
	timing, err := module.Time(transfers)
	return once(timing), err
}
