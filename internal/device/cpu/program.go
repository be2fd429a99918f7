package cpu

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
)

// Storage is a kind of a program's memory, by the call that gives it.
type Storage string

// The kinds of storage. The host can reach all but the first.
const (
	OnDevice Storage = "cudaMalloc"
	Managed  Storage = "cudaMallocManaged"
	Pinned   Storage = "cudaMallocHost"
)

// Program is the device as a whole program uses it: memory has no roles, the host writes it between
// launches, and what was ever written is remembered. One goroutine uses it.
type Program struct {
	device *Device
	// made counts the allocations of each kind, which are named by their number.
	made map[Storage]int
}

// NewProgram returns a device with nothing allocated.
func NewProgram(cfg Config, shared Arena) *Program {
	p := &Program{device: New(cfg), made: map[Storage]int{}}
	p.device.lasting, p.device.heap.lasting, p.device.arena.Arena = true, true, shared
	p.device.freed = map[int]*region{}
	return p
}

// Allocation is a stretch of a program's memory. Storage is empty for a variable.
type Allocation struct {
	Start   plan.Address
	Bytes   int64
	Storage Storage
}

// untyped describes memory whose elements only an access can tell.
func untyped(name string) *ptx.Variable {
	return &ptx.Variable{Name: name, Space: ptx.Global, Type: "b8", Array: true, Align: wordBytes}
}

// Allocate returns zeros, which count as unwritten where only the device reaches them. It reports false if there is no room.
func (p *Program) Allocate(storage Storage, bytes int64) (plan.Address, bool) {
	r := &region{space: ptx.Global, storage: storage, history: blindHistory()}
	if bytes < 0 || !p.place(r, bytes) {
		return 0, false
	}
	if storage == OnDevice {
		r.history = newHistory(r.size)
	}
	p.made[storage]++
	r.variable = untyped(fmt.Sprintf("the %s allocation of %s", humanize.Ordinal(p.made[storage]), storage))
	return plan.Address(r.start), true
}

func (p *Program) place(r *region, bytes int64) bool {
	d := p.device
	if r.storage == OnDevice {
		return d.place(r, bytes)
	}
	if bytes > memoryBytes-d.used || !d.arena.place(r, uint64(bytes)) {
		return false
	}
	d.used += bytes
	return true
}

// FreeBytes returns how much more can be allocated.
func (p *Program) FreeBytes() int64 { return memoryBytes - p.device.used }

// Find returns the allocation or the variable that an address is in.
func (p *Program) Find(address plan.Address) (Allocation, bool) {
	r := p.device.around(uint64(address))
	if r == nil || uint64(address)-r.start >= r.size || r.start >= heapStart {
		return Allocation{}, false
	}
	return Allocation{plan.Address(r.start), int64(r.size), r.storage}, true
}

// Free releases what Allocate returned.
func (p *Program) Free(address plan.Address) error {
	d := p.device
	r := d.around(uint64(address))
	switch {
	case r == nil || r.storage == "" || r.start != uint64(address):
		return fmt.Errorf("freeing %#x: no allocation starts there", uint64(address))
	case r.storage != OnDevice:
		d.arena.release(r)
		d.used -= int64(r.size)
		return nil
	}
	d.freed[farWindows.of(r.start)] = &region{space: r.space, start: r.start, size: r.size, variable: r.variable, storage: r.storage}
	return d.Free(address)
}

// ToRead returns the bytes at an address. blank says that nothing has written any of them.
func (p *Program) ToRead(address plan.Address, bytes int64) (data []byte, blank bool, err error) {
	if data, err = p.device.slice("reading", address, bytes); err != nil {
		return nil, false, err
	}
	r := p.device.around(uint64(address))
	return data, r.history.holdsNone(uint64(address)-r.start, uint64(bytes)), nil
}

// ToWrite returns the bytes at an address, which count as written from now on.
func (p *Program) ToWrite(address plan.Address, bytes int64) ([]byte, error) {
	data, err := p.device.slice("writing", address, bytes)
	if err == nil {
		r := p.device.around(uint64(address))
		r.history.note(uint64(address)-r.start, uint64(bytes))
	}
	return data, err
}

// Reset frees every allocation. Units stay loaded.
func (p *Program) Reset() {
	d := p.device
	for _, r := range append(append([]*region(nil), d.regions...), d.arena.regions...) {
		if r != nil && r.storage != "" {
			_ = p.Free(plan.Address(r.start))
		}
	}
}
