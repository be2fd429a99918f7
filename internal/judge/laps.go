package judge

import (
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/stats"
)

// Laps follows Entry on a GPU. It returns the median time of each step of the call, from a module whose timings have them.
func (j *Judge) Laps(module device.Module, call entry.Call) ([]float64, error) {
	const mostSamples, budgetUS = 15, 250e3
	module, free, err := replaying(j.device, module, call)
	defer free()
	var steps [][]float64
	for count, spent := 0, 0.0; err == nil && count < mostSamples && spent < budgetUS; count++ {
		var timing device.Timing
		if err = module.Reset(); err == nil {
			err = j.bench.prepareOnDevice(j.checkers, newSample(false))
		}
		if err == nil && j.data != nil {
			err = j.bench.prepareOnHost(sample{given: j.data.Inputs})
		}
		if err == nil {
			timing, err = module.Time(call.Plan(j.bench.pointers()))
		}
		if spent += timing.US; steps == nil {
			steps = make([][]float64, len(timing.StepsUS))
		}
		for i, us := range timing.StepsUS {
			steps[i] = append(steps[i], us)
		}
	}
	if err != nil {
		return nil, err
	}
	medians := make([]float64, len(steps))
	for i, times := range steps {
		medians[i] = stats.Summarise(times).Median
	}
	return medians, nil
}
