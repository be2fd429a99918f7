package device

import (
	"math"

	"github.com/warpcup/warpcup/internal/report"
)

// WarpLanes is the threads of a warp.
const WarpLanes = 32

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

// Occupancy returns how many blocks a multiprocessor holds at once, as CUDA's occupancy calculator does.
// registers are a thread's, or 0 if nobody has counted them, and shared is a block's bytes.
func (i Info) Occupancy(threads, registers, shared int64) report.Occupancy {
	// The registers lie in four parts, and a warp's come from one of them.
	const parts, registerUnit = 4, 8
	has := func(a Attribute) int64 { return int64(i.Attributes[a]) }
	sharedUnit := int64(128)
	if i.ComputeCapability.Major < 8 {
		sharedUnit = 256
	}
	warps := roundUp(max(threads, 1), WarpLanes) / WarpLanes
	o := report.Occupancy{Blocks: math.MaxInt64, MostWarps: has(ThreadsPerMultiprocessor) / WarpLanes}
	for _, limit := range []struct {
		by     report.Limiter
		blocks int64
	}{
		{report.ByWarps, o.MostWarps / warps},
		{report.ByBlocks, has(BlocksPerMultiprocessor)},
		{report.ByRegisters, has(RegistersPerMultiprocessor) / parts / (roundUp(max(registers, 1), registerUnit) * WarpLanes) * parts / warps},
		{report.ByShared, has(SharedPerMultiprocessor) / max(roundUp(shared+has(ReservedShared), sharedUnit), 1)},
	} {
		if limit.blocks < o.Blocks {
			o.Blocks, o.LimitedBy = limit.blocks, limit.by
		}
	}
	o.Warps = o.Blocks * warps
	return o
}

// FullestBlock returns the threads that cudaOccupancyMaxPotentialBlockSize chooses: the largest
// block among those that fill a multiprocessor best. most is the kernel's launch bound, or 0.
func (i Info) FullestBlock(registers, shared, most int64) (threads int64) {
	if most == 0 || most > i.Limits.ThreadsPerBlock {
		most = i.Limits.ThreadsPerBlock
	}
	var resident int64
	for aligned := roundUp(most, WarpLanes); aligned > 0; aligned -= WarpLanes {
		block := min(aligned, most)
		if all := i.Occupancy(block, registers, shared).Blocks * block; all > resident {
			threads, resident = block, all
		}
	}
	return threads
}
