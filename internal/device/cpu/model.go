package cpu

import (
	"slices"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/plan"
)

const vectorBytes = model.VectorBytes

// modelledUS returns the time that an H100 would take, to the nanosecond.
func (l *launch) modelledUS(counted model.Counts) float64 { return model.H100.US(l.work(counted)) }

func (l *launch) work(counted model.Counts) *model.Work {
	w := &model.Work{
		Blocks: l.Grid.Count(), Threads: int64(l.threads), Shared: l.staticShared + l.Shared, Local: l.localBytes,
		Needs: l.prices.Needs, Counts: counted, HandOvers: l.relay.longest,
	}
	for i, r := range l.buffers() {
		w.Bytes[i] = int64(r.size)
	}
	if l.program.TakesTickets {
		// Blocks share the work out among themselves, and do so more evenly on a GPU than in their turns here.
		w.Busiest = 0
	}
	return w
}

// buffers returns the first few allocations that the arguments point into.
func (l *launch) buffers() (regions []*region) {
	for _, arg := range l.args {
		if r := l.module.device.around(arg.Uint()); r != nil && len(regions) < model.Buffers-1 && !slices.Contains(regions, r) {
			regions = append(regions, r)
		}
	}
	return regions
}

// Count runs a launch of a module of the CPU device, and returns what its modelled time is made from.
func Count(loaded device.Module, call plan.Launch) (*model.Work, error) {
	l, err := loaded.(*module).prepare(call, nil)
	if err != nil {
		return nil, err
	}
	counted, err := l.run()
	return l.work(counted), err
}
