package cpu

import (
	"github.com/warpcup/warpcup/internal/ptx"
)

// wantedGangs does not depend on the cores, since the gangs decide what a launch is charged.
const wantedGangs = 64

// Blocks that cooperate gain from a gang only while its registers and its shared memory stay in cache.
const (
	maxGangRegisters = 768 << 10
	maxGangShared    = 128 << 10
)

// gangSize returns how many blocks run as one: as many as fit, if enough gangs
// are left for the cores and for the shares of a budget.
func (l *launch) gangSize() int {
	p, threads := l.program, int64(l.threads)
	// A gang passes a barrier as a whole, which is right only if all wait at the same one and none for another block.
	if p.NamedBarriers || p.Barriers != 0 && p.Waits || p.WarpOps && threads%warpLanes != 0 {
		return 1
	}
	fitting := maxLanes / threads
	if variables, stride := l.sharedVariables(); variables > 0 || p.Barriers != 0 {
		fitting = min(fitting, maxGangRegisters/(l.laneRegisterBytes()*threads), int64(maxGangShared/max(variables*stride, 1)))
	}
	wanted := max(l.Grid.Count()/wantedGangs, warpLanes/threads)
	return int(max(min(wanted, fitting, l.Grid[0], l.fitLocal(threads, maxGangLocal)), 1))
}

// laneRegisterBytes returns what a thread's registers take if all are dense.
func (l *launch) laneRegisterBytes() int64 {
	bytes := int64(wordBytes)
	for _, r := range l.program.Registers[:l.program.Variables] {
		if bytes += wordBytes; r.Wide {
			bytes += wordBytes
		}
	}
	return bytes
}

// sharedVariables returns how many the kernel has, and a distance at which the copies of any of them can lie.
func (l *launch) sharedVariables() (count, stride int) {
	for _, r := range l.near {
		if r != nil && r.space == ptx.Shared {
			count++
			stride = max(stride, roundUp(int(l.sizeOf(r)), vectorBytes))
		}
	}
	return count, stride
}

func (l *launch) sizeOf(r *region) uint64 {
	if r == l.dynamic {
		return uint64(l.Shared)
	}
	return r.size
}

// copyOffset returns where, in a shared variable's data, the copy of a lane's block starts.
func (l *launch) copyOffset(lane int) int {
	return min(lane/l.threads, l.gangBlocks-1) * l.sharedStride
}

// inCopies turns shared addresses, as a pattern or nil and the offset of the lowest, into those in each block's own copy.
func (m *machine) inCopies(p *pattern, lowest uint64) (*pattern, uint64) {
	if p == nil {
		p = m.uniform
	}
	if p.inCopies == nil {
		offsets := make([]int64, m.lanes)
		for lane := range offsets {
			offsets[lane] = p.offsets[lane] + int64(m.copyOffset(lane))
		}
		p.inCopies = newPattern(offsets)
	}
	return p.inCopies, lowest + uint64(p.inCopies.least-p.least)
}
