package cpu

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
)

// Program is the device as a whole program uses it: memory has no roles, the host writes it between
// launches, and what was ever written is remembered. One goroutine uses it.
type Program struct {
	device *Device
	// made counts the allocations of each kind, which are named by their number.
	made map[device.Storage]int
	own  Sources
}

var _ device.Program = (*Program)(nil)

// Sources returns the file at a path of the PTX's line table, and false for a library's.
type Sources func(path string) (SourceFile, bool)

// NewProgram returns a device with nothing allocated.
func NewProgram(cfg Config, shared Arena, own Sources) *Program {
	p := &Program{device: New(cfg), made: map[device.Storage]int{}, own: own}
	p.device.lasting, p.device.heap.lasting, p.device.arena.Arena = true, true, shared
	p.device.freed = map[int]*region{}
	return p
}

// Info describes the modelled GPU.
func (p *Program) Info() device.Info { return p.device.Info() }

// untyped describes memory whose elements only an access can tell.
func untyped(name string) *ptx.Variable {
	return &ptx.Variable{Name: name, Space: ptx.Global, Type: "b8", Array: true, Align: wordBytes}
}

// Allocate returns zeros, which count as unwritten where only the device reaches them. It reports false if there is no room.
func (p *Program) Allocate(storage device.Storage, bytes int64) (plan.Address, bool) {
	r := &region{space: ptx.Global, storage: storage, history: blindHistory()}
	if bytes < 0 || !p.place(r, bytes) {
		return 0, false
	}
	if storage == device.OnDevice {
		r.history = newHistory(r.size)
	}
	p.made[storage]++
	r.variable = untyped(fmt.Sprintf("the %s allocation of %s", humanize.Ordinal(p.made[storage]), storage))
	return plan.Address(r.start), true
}

func (p *Program) place(r *region, bytes int64) bool {
	d := p.device
	if r.storage == device.OnDevice {
		return d.place(r, bytes)
	}
	if bytes > memoryBytes-d.used || !d.arena.place(r, uint64(bytes)) {
		return false
	}
	d.used += bytes
	return true
}

// Room returns how much more can be allocated.
func (p *Program) Room() int64 { return memoryBytes - p.device.used }

// Free releases what Allocate returned.
func (p *Program) Free(address plan.Address) error {
	d := p.device
	r := d.around(uint64(address))
	switch {
	case r == nil || r.storage == "" || r.start != uint64(address):
		return fmt.Errorf("freeing %#x: no allocation starts there", uint64(address))
	case r.storage != device.OnDevice:
		d.arena.release(r)
		d.used -= int64(r.size)
		return nil
	}
	d.freed[farWindows.of(r.start)] = &region{space: r.space, start: r.start, size: r.size, variable: r.variable, storage: r.storage}
	return d.Free(address)
}

// Transfer executes a memset or a copy. One to or from pinned memory takes the time of the bus.
func (p *Program) Transfer(step plan.Step) (us float64, err error) {
	us, err = (&module{device: p.device}).transfer(step, nil)
	if c, ok := step.(plan.Copy); ok && err == nil {
		if p.device.around(uint64(c.To.Start)).storage == device.Pinned || p.device.around(uint64(c.From.Start)).storage == device.Pinned {
			us = model.TransferUS(c.To.Width * c.To.Rows)
		}
	}
	return us, err
}

// Upload fills an area row by row.
func (p *Program) Upload(to plan.Area, from io.Reader) (us float64, err error) {
	return model.TransferUS(to.Width * to.Rows), (&module{device: p.device}).writeRows(to, nil, func(_ int64, into []byte) error {
		_, err := io.ReadFull(from, into)
		return err
	})
}

// Download returns the memory itself if the area is one row.
func (p *Program) Download(from plan.Area) (data []byte, us float64, err error) {
	all, err := p.device.slice("reading", from.Start, from.Span())
	if us = model.TransferUS(from.Width * from.Rows); err != nil || from.Rows == 1 {
		return all, us, err
	}
	for row := range from.Rows {
		data = append(data, all[row*from.Pitch:][:from.Width]...)
	}
	return data, us, nil
}

// Unwritten reports whether nothing has written anything from an area's first byte to its last.
func (p *Program) Unwritten(a plan.Area) bool {
	r := p.device.around(uint64(a.Start))
	return r.history.holdsNone(uint64(a.Start)-r.start, uint64(a.Span()))
}

// noteWritten adds a write that no kernel made to its region's history, if that has one.
func (g *memory) noteWritten(start plan.Address, bytes int64) {
	if r := g.around(uint64(start)); r != nil && r.history != nil {
		r.history.note(uint64(start)-r.start, uint64(bytes))
	}
}
