package cpu

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// strayShare is the part of an address space over which a region is blamed merely for being the nearest.
const strayShare = 64

// suspect is a region that an address may have been computed from.
type suspect struct {
	region  *region
	windows *windows
	offset  int64
	// freed is set where the region was on the heap.
	freed *allocation
}

func (s suspect) distance() uint64 { return uint64(max(s.offset, -s.offset)) }

func (s suspect) beside() bool { return s.distance() < s.windows.unit() }

// offByPower reports whether the address is a power of two from an index of the region, or from its negative.
func (s suspect) offByPower() bool {
	distance := s.distance()
	below := uint64(1) << (bits.Len64(distance|1) - 1)
	return min(distance-below, 2*below-distance) <= s.region.size
}

func (s suspect) inReach() bool { return s.distance() < s.windows.span()/strayShare }

// blame returns the region that an address is in or has strayed from. It is nil where that cannot be told.
func (m *machine) blame(space ptx.Space, address uint64) suspect {
	if a, offset := m.module.device.heap.at(address); a != nil && a.region != nil {
		return suspect{region: a.region, offset: offset}
	} else if a != nil {
		return suspect{region: &region{space: ptx.Global, variable: a.variable, size: a.size}, offset: offset, freed: a}
	}
	if d := m.module.device; d.lasting && lower.MayBeGlobal(space) {
		if r := cmp.Or(d.around(address), d.freed[farWindows.of(address)]); r != nil {
			return suspect{region: r, offset: int64(address - r.start)}
		} else if address < hostAddresses {
			return suspect{}
		}
	}
	all := m.suspects(space, address)
	slices.SortStableFunc(all, func(a, b suspect) int { return cmp.Compare(a.distance(), b.distance()) })
	for _, explains := range []func(suspect) bool{suspect.beside, suspect.offByPower, suspect.inReach} {
		if i := slices.IndexFunc(all, explains); i >= 0 {
			return all[i]
		}
	}
	return suspect{}
}

// suspects returns the regions that an access in a space can reach, or none for an address beside null.
func (m *machine) suspects(space ptx.Space, address uint64) (all []suspect) {
	far := lower.MayBeGlobal(space)
	if address < nearWindows.unit() || far && address < farWindows.unit() {
		return nil
	}
	for _, r := range m.module.device.regions {
		if r != nil && far {
			all = append(all, suspect{r, &farWindows, int64(address - r.start), nil})
		}
	}
	for _, r := range m.regions {
		switch {
		case r == nil:
		case space == lower.Generic:
			all = append(all, suspect{r, &nearWindows, int64(address - nearInGeneric - r.start), nil})
		case space == r.space:
			all = append(all, suspect{r, &nearWindows, int64(int32(address - r.start)), nil})
		}
	}
	return all
}
