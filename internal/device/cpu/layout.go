package cpu

import "github.com/warpcup/warpcup/internal/device/cpu/simd"

// layout is the cheapest way to load the elements at a pattern of addresses.
type layout struct {
	spread simd.Spread
	fetch  simd.Fetch
	// offsets are those of the distinct chunks, from the lowest address.
	offsets []int32
	packing *packing
	// loads is how many loads that takes.
	loads int
}

func (m *machine) layoutOf(p *pattern, wide bool) *layout {
	i := 0
	if wide {
		i = 1
	}
	if p.layouts[i] == nil {
		p.layouts[i] = m.newLayout(p, wide)
	}
	return p.layouts[i]
}

func (m *machine) newLayout(p *pattern, wide bool) *layout {
	fetches, elementBytes := &m.loops.Narrow, int32(4)
	if wide {
		fetches, elementBytes = &m.loops.Wide, 8
	}
	distinct, table := distinctChunks(p)
	l := &layout{spread: simd.Scattered, packing: m.plain}
	if len(distinct) < len(table) {
		l.packing = &packing{table: &table[0], chunks: len(distinct)}
	}
	switch {
	case allStep(distinct, 0):
		l.spread = simd.Same
	case allStep(distinct, elementBytes):
		l.spread = simd.Consecutive
	}
	for _, chunk := range distinct {
		if l.spread == simd.Scattered {
			l.offsets = append(l.offsets, chunk[:]...)
		} else {
			l.offsets = append(l.offsets, chunk[0])
		}
	}
	l.fetch, l.loads = fetches[l.spread], len(l.offsets)
	return l
}

// distinctChunks returns the pattern's different chunks, and for each of its chunks the first lane of its like among them.
func distinctChunks(p *pattern) (distinct [][simd.Chunk]int32, table []uint32) {
	seen := map[[simd.Chunk]int32]uint32{}
	for first := 0; first < len(p.offsets); first += simd.Chunk {
		var chunk [simd.Chunk]int32
		for i := range chunk {
			chunk[i] = int32(p.offsets[first+i] - p.least)
		}
		if _, ok := seen[chunk]; !ok {
			seen[chunk] = uint32(len(distinct) * simd.Chunk)
			distinct = append(distinct, chunk)
		}
		table = append(table, seen[chunk])
	}
	return distinct, table
}

// allStep reports whether, within every chunk, each lane is the given distance after the one before.
func allStep(chunks [][simd.Chunk]int32, distance int32) bool {
	for _, chunk := range chunks {
		for i := 1; i < len(chunk); i++ {
			if chunk[i]-chunk[i-1] != distance {
				return false
			}
		}
	}
	return true
}
