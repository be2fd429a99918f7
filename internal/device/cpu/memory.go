package cpu

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
)

// memoryBytes is the most global memory that a device allocates.
const memoryBytes = 4 << 30

// region is an allocation or a variable.
type region struct {
	space ptx.Space
	start uint64
	size  uint64
	// data has size bytes; in local memory that many for each lane, and in shared memory for each block of a gang.
	data []byte
	// about describes an allocation, and variable anything else.
	about    device.Region
	variable *ptx.Variable
	shape    declaredShape
	// A program's global memory has a history, and what it allocates has a storage.
	history *history
	storage device.Storage
}

// slice returns the bytes from an address in the region's space on, if all are inside it.
func (r *region) slice(address uint64, bytes int64) (data []byte, inside bool) {
	if offset := address - r.start; offset <= r.size && uint64(bytes) <= r.size-offset {
		return r.data[offset:][:bytes], true
	}
	return nil, false
}

// alignedBytes returns zeros that can be read as any type of element.
func alignedBytes(size uint64) []byte {
	words := make([]uint64, size/8+1)
	return unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size)
}

// fill repeats the pattern over the data.
func fill(data, pattern []byte) {
	for done := copy(data, pattern); done < len(data); done *= 2 {
		copy(data[done:], data[:done])
	}
}

// memory is a device's global memory. Windows are dealt out in turn, so a freed pointer stays invalid for a million allocations.
type memory struct {
	regions []*region
	used    int64
	heap    heap
	// dealt counts the windows that have been tried.
	dealt int
	// lasting says that the memory is a program's, and freed has what it freed, by window.
	lasting bool
	freed   map[int]*region
	arena   arena
}

// Alloc returns zeroed memory, or an error if the device's MemoryBytes would be passed.
func (g *memory) Alloc(about device.Region) (plan.Address, error) {
	bytes := float64(about.ElementBytes)
	for _, extent := range about.Shape {
		bytes *= float64(extent)
	}
	if about.ElementBytes <= 0 || slices.ContainsFunc(about.Shape, func(extent int64) bool { return extent < 0 }) {
		return 0, fmt.Errorf("allocating %s: shape %v of %d-byte elements is not a size", about.Name, about.Shape, about.ElementBytes)
	}
	r := &region{about: about}
	r.about.Shape = slices.Clone(about.Shape)
	if !g.place(r, int64(min(bytes, memoryBytes+1))) {
		return 0, fmt.Errorf("%w for the %.0f bytes of %s: the CPU device has %d bytes of memory, of which %d are free",
			device.ErrNoRoom, bytes, about.Name, int64(memoryBytes), memoryBytes-g.used)
	}
	return plan.Address(r.start), nil
}

// place gives the region its window and its bytes, if there is room.
func (g *memory) place(r *region, bytes int64) bool {
	if bytes > memoryBytes-g.used {
		return false
	}
	windows := int(farWindows.count) - firstFarWindow
	for range windows {
		index := g.dealt % windows
		if g.dealt++; index == len(g.regions) {
			g.regions = append(g.regions, nil)
		}
		start := farWindows.start(firstFarWindow + index)
		if g.regions[index] != nil || start < hostAddresses+farWindows.unit() {
			continue
		}
		r.space, r.start, r.size, r.data = ptx.Global, start, uint64(bytes), alignedBytes(uint64(bytes))
		if g.lasting {
			r.history = blindHistory()
		}
		g.regions[index] = r
		g.used += bytes
		return true
	}
	return false
}

// around returns the region in whose window the address is, or nil.
func (g *memory) around(address uint64) *region {
	if g.arena.has(address) {
		return g.arena.around(address)
	}
	if index := farWindows.of(address) - firstFarWindow; index >= 0 && index < len(g.regions) {
		return g.regions[index]
	}
	return g.heap.around(address)
}

// Free releases what Alloc returned.
func (g *memory) Free(address plan.Address) error {
	r := g.around(uint64(address))
	if r == nil || r.start != uint64(address) || r.start >= heapStart {
		return fmt.Errorf("freeing %#x: no allocation starts there", uint64(address))
	}
	g.regions[farWindows.of(r.start)-firstFarWindow] = nil
	g.used -= int64(r.size)
	return nil
}

func (g *memory) slice(doing string, address plan.Address, bytes int64) ([]byte, error) {
	if r := g.around(uint64(address)); r != nil {
		if data, inside := r.slice(uint64(address), bytes); inside {
			return data, nil
		}
	}
	return nil, fmt.Errorf("%s %d bytes at %#x: they are not inside one allocation", doing, bytes, uint64(address))
}

// Write copies to the device.
func (g *memory) Write(dst plan.Address, src []byte) error {
	data, err := g.slice("writing", dst, int64(len(src)))
	copy(data, src)
	return err
}

// Read copies from the device.
func (g *memory) Read(dst []byte, src plan.Address) error {
	data, err := g.slice("reading", src, int64(len(dst)))
	copy(dst, data)
	return err
}

// Fill sets words 32-bit words to value.
func (g *memory) Fill(dst plan.Address, value uint32, words int64) error {
	data, err := g.slice("filling", dst, 4*min(max(words, -1), memoryBytes))
	fill(data, binary.LittleEndian.AppendUint32(nil, value))
	return err
}
