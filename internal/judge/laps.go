package judge

import (
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/stats"
)

// Laps follows Entry on a GPU. It returns the median time of each step of the call, from a module whose timings have them.
func (j *Judge) Laps(module device.Module, call entry.Call) ([]float64, error) {
	const mostSamples, budgetUS = 15, 250e3
	module, free, err := withScratch(j.device, module, call, j.onGPU())
	defer free()
	if err != nil {
		return nil, err
	}
	var steps [][]float64
	for count, spent := 0, 0.0; count < mostSamples && spent < budgetUS; count++ {
		s := newSample(false)
		if j.data != nil {
			s.given = j.data.Inputs
		}
		timing, err := j.bench.timeOn(s, module, call)
		if err != nil {
			return nil, err
		}
		if spent += timing.US; steps == nil {
			steps = make([][]float64, len(timing.StepsUS))
		}
		for i, us := range timing.StepsUS {
			steps[i] = append(steps[i], us)
		}
	}
	medians := make([]float64, len(steps))
	for i, times := range steps {
		medians[i] = stats.Summarise(times).Median
	}
	return medians, nil
}
