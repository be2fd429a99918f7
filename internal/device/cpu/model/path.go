package model

import (
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// moment is when a value is ready: after so many cycles of arithmetic, cycles in all, and loads from global memory one after another.
type moment struct{ arithmetic, cycles, rounds int64 }

func (m moment) orLater(other moment) moment {
	return moment{max(m.arithmetic, other.arithmetic), max(m.cycles, other.cycles), max(m.rounds, other.rounds)}
}

// stretch is code between barriers and the ends of loops, in which ptxas starts each instruction as early as it can.
type stretch struct {
	ready map[lower.Slot]moment
	// stored has, for a space, the last store that a load from it must follow.
	stored map[ptx.Space]moment
	end    moment
}

func newStretch() *stretch {
	return &stretch{ready: map[lower.Slot]moment{}, stored: map[ptx.Space]moment{}}
}

func (in *instruction) loadsFromAfar() bool {
	return (in.Kind == lower.Load || in.Kind == lower.Atomic) && lower.MayBeGlobal(in.Space)
}

// run appends a block to the stretch, and returns how much longer that makes it.
func (s *stretch) run(b *basicBlock) moment {
	before := s.end
	for i := range b.code {
		in := &b.code[i]
		var at moment
		for _, slot := range in.Src {
			at = at.orLater(s.ready[slot])
		}
		if in.Kind == lower.Store {
			if in.name != "cp" {
				s.stored[in.Space] = s.stored[in.Space].orLater(at)
				s.end = s.end.orLater(at)
			}
			continue
		}
		if in.Kind == lower.Load && !in.has("nc") {
			at = at.orLater(s.stored[in.Space])
		}
		if in.Kind == lower.Atomic && !b.Accesses[i].Awaited {
			continue
		}
		if in.loadsFromAfar() {
			b.Accesses[i].Round = 1 << (at.rounds % 64)
			at.rounds++
		}
		if at.cycles += in.latency; !in.IsAccess() {
			at.arithmetic += in.latency
		}
		for _, slot := range in.Dst {
			s.ready[slot] = at
		}
		s.end = s.end.orLater(at)
	}
	return moment{s.end.arithmetic - before.arithmetic, s.end.cycles - before.cycles, s.end.rounds - before.rounds}
}

func (b *basicBlock) loopsTo() *lower.Block {
	for _, to := range []*lower.Block{b.Taken, b.Next} {
		if to != nil && to.Index <= b.Index {
			return to
		}
	}
	return nil
}

// findPaths takes a branch that goes forward to become a predicate, which holds nothing up.
func findPaths(blocks []basicBlock) {
	blocks[0].Settles = true
	for i := range blocks {
		b := &blocks[i]
		if head := b.loopsTo(); head != nil {
			blocks[head.Index].Settles = true
		}
		if (b.loopsTo() != nil || b.Exit == lower.Barrier) && i+1 < len(blocks) {
			blocks[i+1].Settles = true
		}
	}
	var s *stretch
	for i := range blocks {
		b := &blocks[i]
		if b.Settles {
			s = newStretch()
		}
		turns := int64(1)
		if b.unrolled {
			turns = unrolling
		}
		for range turns {
			longer := s.run(b)
			b.Path += longer.arithmetic * Unit / turns
			b.Waits += max(longer.cycles-longer.arithmetic, 0) * Unit / turns
			if b.unrolled {
				b.Settles = longer.rounds > 0
			}
		}
		if b.loopsTo() != nil {
			b.Turns = Unit / turns
		}
	}
}

// maxCover is enough instructions to hide any load, and maxWalk bounds the search for all loads' readers together.
const (
	maxCover = 1024
	maxWalk  = 1 << 22
)

func findCover(blocks []basicBlock) {
	walk := maxWalk
	for i := range blocks {
		b := &blocks[i]
		for j := range b.code {
			if b.code[j].loadsFromAfar() {
				b.Accesses[j].Cover = cover(blocks, b, j, &walk)
			}
		}
	}
}

// cover walks on from a load, around loops and into all that may be skipped, until something needs the result.
func cover(blocks []basicBlock, b *basicBlock, index int, walk *int) (issued int64) {
	load := &b.code[index]
	holders, commits := slices.Clone(load.Dst), 0
	for end := max(*walk-2*maxCover, 0); *walk > end; *walk-- {
		if index++; index >= len(b.code) {
			next := b.Index + 1
			if head := b.loopsTo(); head != nil {
				next = head.Index
			}
			if next == len(blocks) {
				break
			}
			b, index = &blocks[next], -1
			continue
		}
		in := &b.code[index]
		held := slices.IndexFunc(holders, func(slot lower.Slot) bool { return slices.Contains(in.Src, slot) })
		switch {
		case load.name == "cp":
			if in.Kind == lower.Commit {
				commits++
			}
			if in.Kind == lower.Await && commits > in.Count || in.MBarrier == lower.TestToken || in.MBarrier == lower.TestParity {
				return issued
			}
		case held >= 0 && in.name == "mov":
			holders[held] = in.Dst[0]
		case held >= 0:
			return issued
		}
		if issued += max(in.Issue, in.Tensor); issued >= maxCover {
			break
		}
	}
	return issued
}

// WordsUnderWay is how many registers ptxas gives to loads before it waits for the first.
const WordsUnderWay = 16

// Exposure returns, in Units, how much of a miss in L1 a block of so many threads waits for: its warps have other work for a while.
func (a *Access) Exposure(threads int) int64 {
	const missCycles = 700
	return max(missCycles-a.Cover*divideUp(int64(threads), schedulers*warpLanes), 0) * Unit / missCycles
}
