package judge

import (
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

// allocations are device memory that is given back together.
type allocations struct {
	on     device.Device
	starts []plan.Address
}

func (a *allocations) alloc(region device.Region) (plan.Address, error) {
	start, err := a.on.Alloc(region)
	if err == nil {
		a.starts = append(a.starts, start)
	}
	return start, err
}

// free gives back what it can: after a fault the device refuses, and is closed anyway.
func (a *allocations) free() {
	for _, start := range a.starts {
		_ = a.on.Free(start)
	}
}
