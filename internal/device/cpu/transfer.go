package cpu

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// Variable returns the generic address of a global or constant variable.
func (mod *module) Variable(symbol string) (plan.Address, error) {
	for _, v := range mod.syntax.Globals {
		if r := mod.variables[v]; r != nil && v.Name == symbol {
			return plan.Address(r.start + genericShift(r.space)), nil
		}
	}
	return 0, fmt.Errorf("the module has no variable %s", symbol)
}

// Encode refuses, since no instruction here reads a tensor map.
func (d *Device) Encode(plan.TensorMap) ([]byte, error) {
	return nil, report.Rejectf(report.Unsupported, report.KindUnsupported, 0, "the CPU device has no tensor maps (TMA); judge this on a GPU")
}

// transfer executes a memset, a copy or an upload, and returns its modelled time.
func (mod *module) transfer(step plan.Step, checks *inquiry) (us float64, err error) {
	switch s := step.(type) {
	case plan.Set:
		return model.SetUS(s.To.Width * s.To.Rows), mod.writeRows(s.To, checks, func(_ int64, into []byte) error {
			fill(into, []byte{s.Value})
			return nil
		})
	case plan.Copy:
		return model.CopyUS(s.To.Width * s.To.Rows), mod.writeRows(s.To, checks, func(row int64, into []byte) error {
			from, err := mod.bytesAt("copying", s.From.Row(row), s.From.Width)
			copy(into, from)
			return err
		})
	case plan.Upload:
		return model.TransferUS(int64(len(s.Data))), mod.writeRows(s.To, checks, func(row int64, into []byte) error {
			copy(into, s.Data[row*s.To.Width:])
			return nil
		})
	}
	return 0, fmt.Errorf("%T is no transfer", step)
}

func (mod *module) writeRows(to plan.Area, checks *inquiry, write func(row int64, into []byte) error) error {
	for row := range to.Rows {
		start := to.Row(row)
		into, err := mod.bytesAt("writing", start, to.Width)
		if err == nil {
			err = write(row, into)
		}
		if err != nil {
			return err
		}
		mod.device.noteWritten(start, to.Width)
		if r := mod.device.around(uint64(start)); checks != nil && r != nil && r.about.Blank {
			checks.shadowOf(r).markWritten(uint64(start)-r.start, uint64(to.Width))
		}
	}
	return nil
}

// bytesAt returns global memory, or the module's constant memory.
func (mod *module) bytesAt(doing string, address plan.Address, bytes int64) ([]byte, error) {
	for _, r := range mod.constants {
		if data, inside := r.slice(uint64(address)-genericShift(ptx.Const), bytes); inside {
			return data, nil
		}
	}
	return mod.device.slice(doing, address, bytes)
}

// markWritten notes the words that something other than a kernel has written. The shadow may be nil.
func (s *shadow) markWritten(offset, bytes uint64) {
	for word := offset / wordBytes; s != nil && word*wordBytes < offset+bytes; word++ {
		p, at := &s.pages[word/pageWords], word%pageWords
		if p.stored[at/64] |= 1 << (at % 64); p.records != nil {
			p.states[at] |= allBytes
		}
	}
}
