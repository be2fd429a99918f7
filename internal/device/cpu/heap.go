package cpu

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// heapBytes is a GPU's default heap.
	heapBytes = 8 << 20
	// heapGrain is what an allocation is rounded up to, and what it costs on top.
	heapGrain = 16
	// heapStart lies beyond the far windows.
	heapStart = 0x3a5c << 48
	// heapCharge is the warp instructions for one thread's malloc or free.
	heapCharge = 48
)

// heapWindows are enough for a heap that is full of the smallest allocations.
var heapWindows = windows{unitBits: 34, count: 1 << 19, step: 324027, inverse: 469875}

// heap is the memory of malloc in kernels, which all cores share. As on a GPU it outlives launches and
// modules. Windows are dealt out in turn, so a freed pointer stays invalid for half a million allocations.
type heap struct {
	mutex sync.Mutex
	// allocations has the latest one in each window; it is read without the mutex.
	allocations atomic.Pointer[[]atomic.Pointer[allocation]]
	last        int
	used        uint64
	// lasting gives each allocation a history.
	lasting bool
}

// allocation is what one malloc gave. It has no region once it is freed.
type allocation struct {
	region   *region
	variable *ptx.Variable
	size     uint64
	// freedAt is " on line 7", or empty.
	freedAt string
}

func heapCost(bytes uint64) uint64 { return roundUp(max(bytes, 1), heapGrain) + heapGrain }

// allocate returns an address, or 0 if there is no room.
func (h *heap) allocate(bytes uint64, name *ptx.Variable) uint64 {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if bytes > heapBytes || h.used+heapCost(bytes) > heapBytes {
		return 0
	}
	if h.allocations.Load() == nil {
		table := make([]atomic.Pointer[allocation], heapWindows.count)
		h.allocations.Store(&table)
	}
	table := *h.allocations.Load()
	for taken := true; taken; {
		h.last = h.last%(len(table)-1) + 1
		old := table[h.last].Load()
		taken = old != nil && old.region != nil
	}
	r := &region{space: ptx.Global, variable: name, start: heapStart + heapWindows.start(h.last), size: bytes, data: alignedBytes(bytes)}
	if fill(r.data, poison); h.lasting {
		r.history = newHistory(bytes)
	}
	h.used += heapCost(bytes)
	table[h.last].Store(&allocation{region: r, variable: name, size: bytes})
	return r.start
}

// at returns the allocation, freed or not, in whose window the address is, and the address's offset from its start.
func (h *heap) at(address uint64) (*allocation, int64) {
	table, window := h.allocations.Load(), heapWindows.of(address-heapStart)
	if table == nil {
		return nil, 0
	}
	return (*table)[window].Load(), int64(address - heapStart - heapWindows.start(window))
}

// around returns the region in whose window the address is, or nil.
func (h *heap) around(address uint64) *region {
	if a, _ := h.at(address); a != nil {
		return a.region
	}
	return nil
}

// release frees the region that starts at the address and returns it, or nil if there is none.
func (h *heap) release(address uint64, where string) *region {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	a, offset := h.at(address)
	if a == nil || a.region == nil || offset != 0 {
		return nil
	}
	h.used -= heapCost(a.size)
	(*h.allocations.Load())[heapWindows.of(address-heapStart)].Store(&allocation{variable: a.variable, size: a.size, freedAt: where})
	return a.region
}

// malloc meets any alignment that is a power of two, as a window starts at a multiple of more than the heap.
func (m *machine) malloc(s *step) {
	name := untyped("the memory allocated" + m.onLine(s.op.Origin))
	name.Align = heapGrain
	sizes := m.values(s.a, 0)
	for lane := range m.active.lanes {
		m.spent += heapCharge
		if m.result[lane] = m.module.device.heap.allocate(sizes[lane], name); m.result[lane] != 0 {
			m.spent += int64(sizes[lane] / clearedBytes)
		}
	}
	m.setResult(s.dst)
}

func (m *machine) free(s *step) {
	pointers, where := m.values(s.a, 0), m.onLine(s.op.Origin)
	for lane := range m.active.lanes {
		m.spent += heapCharge
		if r := m.module.device.heap.release(pointers[lane], where); r != nil {
			m.inquiry.forget(r)
		} else if pointers[lane] != 0 {
			m.failLane(lane, report.KindHeap, s.op.Origin, "frees %s", m.badFree(pointers[lane]))
			break
		}
	}
	// A step remembers the region that it reached last.
	for i := range m.blocks {
		steps := m.blocks[i].steps
		m.spent += int64(1 + len(steps)/gatheredLanes)
		for j := range steps {
			if steps[j].start >= heapStart {
				steps[j].limit = 0
			}
		}
	}
}

// forget lets go of a freed region, whose bytes would otherwise be kept as long as its shadow.
func (q *inquiry) forget(r *region) {
	if q == nil {
		return
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	delete(q.shadows, r)
}

func (m *machine) badFree(pointer uint64) string {
	switch a, offset := m.module.device.heap.at(pointer); {
	case a == nil:
		return "a pointer that did not come from malloc or new in a kernel; free only those, and each once"
	case a.region == nil:
		return fmt.Sprintf("%s, which was already freed%s; let one thread free it, once", a.variable.Name, a.freedAt)
	default:
		return fmt.Sprintf("a pointer to byte %d of %s; free the very pointer that malloc or new gave", offset, a.variable.Name)
	}
}
