package cpu

import (
	"slices"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/plan"
)

// The modelled GPU, as far as the device describes it and keeps to its limits.
const (
	multiprocessors = model.Multiprocessors
	clockMHz        = model.ClockMHz
	bandwidthGBs    = model.BandwidthGBs
	residentWarps   = model.ResidentWarps
	residentBlocks  = model.ResidentBlocks
	residentShared  = model.ResidentShared
	reservedShared  = model.ReservedShared
	vectorBytes     = model.VectorBytes
	l2Bytes         = 50 << 20
)

// tally is what blocks did.
type tally struct{ model.Counts }

func (t *tally) add(other tally) { t.Add(&other.Counts) }

func (t *tally) endGang(blocks int64) { t.Busiest = t.Issue / blocks }

// modelledUS returns the time that an H100 would take, to the nanosecond.
func (l *launch) modelledUS(t tally) float64 { return model.H100.US(l.work(t)) }

func (l *launch) work(t tally) *model.Work {
	w := &model.Work{
		Blocks: l.Grid.Count(), Threads: int64(l.threads), Shared: l.staticShared + l.Shared, Local: l.localBytes,
		Needs: l.prices().Needs, Counts: t.Counts, HandOvers: l.relay.longest,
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
	if err == nil {
		err = l.cooperate()
	}
	if err != nil {
		return nil, err
	}
	counted, err := l.run()
	return l.work(counted), err
}
