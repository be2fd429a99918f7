package model

import (
	"math"
	"slices"
)

// VectorBytes is the most that a lane accesses at once.
const VectorBytes = 16

// Warp is the addresses of an access. Lanes has a bit for each that takes part.
type Warp struct {
	Addresses [warpLanes]uint64
	Lanes     uint32
}

// Cost is what a warp's access takes, in Units.
type Cost struct {
	// Wavefronts is the cycles of the path to L1 and shared memory.
	Wavefronts int64
	Traffic
}

// distinct is a set of up to 32 numbers.
type distinct struct {
	used  uint64
	slots [64]uint64
}

const goldenRatio = 0x9e3779b97f4a7c15

// add returns the number's place, and whether it is new.
func (d *distinct) add(v uint64) (place uint64, fresh bool) {
	for place = v * goldenRatio >> 58; ; place = (place + 1) % 64 {
		if d.used>>place&1 == 0 {
			d.used |= 1 << place
			d.slots[place] = v
			return place, true
		}
		if d.slots[place] == v {
			return place, false
		}
	}
}

func (w *Warp) has(lane int) bool { return w.Lanes>>lane&1 != 0 }

// FromLowest takes the lowest address to start a cache line, so that a warp
// that stores where an atomic tells it to costs the same wherever that is.
func (w *Warp) FromLowest() *Warp {
	lowest := uint64(math.MaxUint64)
	for lane, address := range &w.Addresses {
		if w.has(lane) {
			lowest = min(lowest, address)
		}
	}
	for lane := range w.Addresses {
		w.Addresses[lane] -= lowest
	}
	return w
}

// pairedAt reports whether lanes that are so far apart all have the same address.
func (w *Warp) pairedAt(distance int) bool {
	for lane, address := range &w.Addresses {
		if w.has(lane) && w.has(lane^distance) && address != w.Addresses[lane^distance] {
			return false
		}
	}
	return true
}

// conflicts returns the most different words that some lanes have in one bank.
// A wide access covers whole groups of banks, so it conflicts exactly where its first word does.
func (w *Warp) conflicts(first, lanes int) (most int64) {
	var words distinct
	var inBank [banks]uint8
	for lane := first; lane < first+lanes; lane++ {
		if word := w.Addresses[lane] / wordBytes; w.has(lane) {
			if _, fresh := words.add(word); fresh {
				inBank[word%banks]++
				most = max(most, int64(inBank[word%banks]))
			}
		}
	}
	return most
}

// servedTogether returns how many lanes fill a wavefront.
func servedTogether(bytes uint64) int {
	return lineBytes / int(min(max(bytes, wordBytes), VectorBytes))
}

// sharing returns how many lanes shared memory serves at once. Neighbouring lanes that want the same vector are served as one.
func (w *Warp) sharing(bytes uint64) int {
	lanes := servedTogether(bytes)
	if lanes < warpLanes && (w.pairedAt(1) || w.pairedAt(2)) {
		lanes *= 2
	}
	return lanes
}

// Shared returns the cost in shared memory.
func (w *Warp) Shared(bytes uint64) (c Cost) {
	for first, lanes := 0, w.sharing(bytes); first < warpLanes; first += lanes {
		c.Wavefronts += w.conflicts(first, lanes) * Unit
	}
	return c
}

// LeastWavefronts returns the whole wavefronts that the access would take in shared memory with no bank conflict.
func (w *Warp) LeastWavefronts(bytes uint64) (least int64) {
	for first, lanes := 0, w.sharing(bytes); first < warpLanes; first += lanes {
		if uint64(w.Lanes)>>first&(1<<lanes-1) != 0 {
			least++
		}
	}
	return least
}

// LeastSectors returns the whole sectors that would hold the different elements of the access.
func (w *Warp) LeastSectors(bytes uint64) int64 {
	var addresses distinct
	var count int64
	for lane, address := range &w.Addresses {
		if w.has(lane) {
			if _, fresh := addresses.add(address); fresh {
				count++
			}
		}
	}
	return divideUp(count*int64(bytes), sectorBytes)
}

// Global returns the cost in global memory, where L1 has banks as shared memory does, and tags to look up besides.
func (w *Warp) Global(bytes uint64) (c Cost) {
	var lines distinct
	var sectors [64]uint8
	for first, lanes := 0, servedTogether(bytes); first < warpLanes; first += lanes {
		var lookedUp uint64
		var tags int64
		for lane := first; lane < first+lanes; lane++ {
			if !w.has(lane) {
				continue
			}
			place, fresh := lines.add(w.Addresses[lane] / lineBytes)
			if fresh {
				c.Lines += Unit
			}
			if sector := uint8(1) << (w.Addresses[lane] % lineBytes / sectorBytes); sectors[place]&sector == 0 {
				sectors[place] |= sector
				c.Sectors += Unit
			}
			if lookedUp>>place&1 == 0 {
				lookedUp |= 1 << place
				tags++
			}
		}
		c.Wavefronts += max(w.conflicts(first, lanes), divideUp(tags, tagsPerCycle)) * Unit
	}
	return c
}

// Constant returns the cost in constant memory, which serves one address every other cycle.
func (w *Warp) Constant(uint64) (c Cost) {
	var addresses distinct
	for lane, address := range &w.Addresses {
		if w.has(lane) {
			if _, fresh := addresses.add(address); fresh {
				c.Wavefronts += 2 * Unit
			}
		}
	}
	return c
}

// Local returns the cost in local memory, which is global memory with the lanes' words interleaved.
func (w Warp) Local(bytes uint64) Cost {
	for lane, address := range &w.Addresses {
		w.Addresses[lane] = address/wordBytes*lineBytes + uint64(lane)*wordBytes
	}
	return w.Global(wordBytes).times(divideUp(int64(bytes), wordBytes))
}

// LocalRow returns the cost of an access at which all lanes have the same local address.
func LocalRow(bytes uint64) Cost {
	return Cost{Unit, Traffic{lineBytes / sectorBytes * Unit, Unit}}.times(divideUp(int64(bytes), wordBytes))
}

func (c Cost) times(n int64) Cost {
	return Cost{c.Wavefronts * n, Traffic{c.Sectors * n, c.Lines * n}}
}

// Collisions returns the turns that an atomic takes at L2, which updates each word
// of one sector once in a turn, and the most lanes that have the same address.
func (w *Warp) Collisions() (passes, most int64) {
	var words, sectors distinct
	var ofWord, ofSector [64]int64
	for lane, address := range &w.Addresses {
		if !w.has(lane) {
			continue
		}
		word, _ := words.add(address)
		sector, _ := sectors.add(address / sectorBytes)
		if ofWord[word]++; ofWord[word] > ofSector[sector] {
			ofSector[sector]++
			passes++
		}
	}
	return passes, slices.Max(ofWord[:])
}
