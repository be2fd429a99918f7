package judge

import (
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
)

// Baseline times the challenge's vendor routine as it would an entry, or returns device.ErrNoLibrary.
func (j *Judge) Baseline(hooks Hooks) (Measurement, error) {
	vendor := j.challenge.Baseline
	if vendor == nil {
		return Measurement{}, device.ErrNoLibrary
	}
	library, err := j.device.Library(vendor.Library)
	if err != nil {
		return Measurement{}, err
	}
	defer library.Close()
	j.hooks = hooks
	j.bench.turn(nil)
	call := entry.Call{Symbol: vendor.Routine, Sizes: j.sizes()}
	m, err := j.bench.sampleOnGPU(library, call, hooks)
	return m, ours("timing "+vendor.Library, err)
}
