package cpu

import (
	"math"
	"slices"
	"sort"
)

// Allocations in the arena start on a page, and lie at least arenaGap apart, so that a stray access still meets nothing.
const (
	arenaPage = 4096
	arenaGap  = 64 << 10
)

// hostAddresses is the end of a process's address space. No far window that is used lies below it.
const hostAddresses = 1 << 47

// Arena is memory that a program's process has mapped too.
type Arena struct {
	// Start is where the program has it, and Data is the same bytes here.
	Start uint64
	Data  []byte
	// Discard gives some pages back to the system, and leaves zeros in them.
	Discard func([]byte)
}

// arena has the managed and pinned memory, whose addresses are the host's.
type arena struct {
	Arena
	// regions is in the order of their addresses.
	regions []*region
	// next is where the search for room goes on, so that a freed pointer stays invalid for long.
	next uint64
}

func pageUp(bytes uint64) uint64 { return roundUp(bytes, arenaPage) }

// after returns the index of the first region that starts beyond an address.
func (a *arena) after(address uint64) int {
	return sort.Search(len(a.regions), func(i int) bool { return a.regions[i].start > address })
}

// place gives a region its address and its bytes, if there is room.
func (a *arena) place(r *region, bytes uint64) bool {
	gap := max(pageUp(bytes), arenaGap)
	for _, offset := range []uint64{a.next, 0} {
		for needed := 2*gap + pageUp(bytes); offset+needed <= uint64(len(a.Data)); {
			i := a.after(a.Start + offset + needed)
			if i > 0 && a.regions[i-1].start+a.regions[i-1].size > a.Start+offset {
				offset = pageUp(a.regions[i-1].start + a.regions[i-1].size - a.Start)
				continue
			}
			r.start, r.size, r.data = a.Start+offset+gap, bytes, a.Data[offset+gap:][:bytes]
			a.regions, a.next = slices.Insert(a.regions, i, r), offset+needed
			return true
		}
	}
	return false
}

func (a *arena) has(address uint64) bool { return address-a.Start < uint64(len(a.Data)) }

// around returns the nearest region if the address is in it or beside it, and otherwise nil.
func (a *arena) around(address uint64) (nearest *region) {
	i, least := a.after(address), uint64(math.MaxUint64)
	for _, r := range a.regions[max(i-1, 0):min(i+1, len(a.regions))] {
		distance := max(r.start, address) - min(r.start+r.size, address)
		if address >= r.start && address < r.start+r.size {
			return r
		} else if distance < min(least, max(r.size, arenaGap)) {
			nearest, least = r, distance
		}
	}
	return nearest
}

func (a *arena) release(r *region) {
	i := a.after(r.start) - 1
	a.regions = slices.Delete(a.regions, i, i+1)
	a.Discard(r.data[:pageUp(r.size)])
}
