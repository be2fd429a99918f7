package model

import (
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// Joined returns the bytes that ptxas's access has, given its lowest address and the bits in which the lanes differ.
// They are more where it starts a vector, and 0 where it is the rest of one.
func (a *Access) Joined(address, differing, bytes uint64) uint64 {
	for vector := uint64(VectorBytes); vector > bytes && a.Before|a.After != 0; vector /= 2 {
		if inside := address & (vector - 1); differing&(vector-1) == 0 && a.Before >= inside && inside+bytes+a.After >= vector {
			if inside > 0 {
				return 0
			}
			return vector
		}
	}
	return bytes
}

// place is where a shared access goes, as far as a basic block shows.
type place struct {
	kind lower.Kind
	base lower.Slot
	// writes tells the values that the base has in the course of the block apart.
	writes        int
	offset, bytes int64
}

// findNeighbours finds the shared accesses that ptxas could join into a vector, if their address is aligned.
func (b *basicBlock) findNeighbours(p *lower.Program) {
	writes := map[lower.Slot]int{}
	places, accessed := map[int]place{}, map[place]bool{}
	for i, in := range b.code {
		if (in.name == "ld" || in.name == "st") && in.IsAccess() && in.Space == ptx.Shared && !b.Accesses[i].Uncached {
			at := place{in.Kind, in.Src[0], writes[in.Src[0]], in.Offset, int64(in.Type.Bytes() * in.Count)}
			places[i] = at
			stride := b.stride(p, at.base)
			for turn := int64(1 - unrolling); turn < unrolling; turn++ {
				at.offset = in.Offset + turn*stride
				accessed[at] = true
			}
		}
		for _, slot := range in.Dst {
			writes[slot]++
		}
	}
	run := func(from place, step int64) (bytes uint64) {
		for from.offset += step; accessed[from] && bytes < VectorBytes; from.offset += step {
			bytes += uint64(from.bytes)
		}
		return bytes
	}
	for i, at := range places {
		b.Accesses[i].Before, b.Accesses[i].After = run(at, -at.bytes), run(at, at.bytes)
	}
}

// stride returns what each turn of an unrolled loop adds to a register, or 0.
func (b *basicBlock) stride(p *lower.Program, slot lower.Slot) int64 {
	if !b.unrolled {
		return 0
	}
	if i := b.writer(slot, len(b.code)); i >= 0 && b.code[i].steps(p) && b.code[i].Src[0] == slot {
		return int64(int32(p.Registers[b.code[i].Src[1]].Value))
	}
	return 0
}
