// Package model turns what a launch did on the CPU device into the time that an H100 would take.
//
// PriceKernel says what ptxas is likely to make of each basic block. As the
// blocks run, the device adds their prices and the costs of their accesses to
// Counts, which are whole numbers and so sum to the same in any order.
// Constants.US turns those into a time. docs/cpu-device.md has the whole account.
package model

// The H100 80GB HBM3, as NVIDIA describes it.
const (
	Multiprocessors = 132
	ClockMHz        = 1980
	BandwidthGBs    = 3352
	L2Bytes         = 50 << 20
	// ReservedShared is what the system takes of the shared memory for each block.
	ReservedShared = 1024

	warpLanes    = 32
	maxRegisters = 255
	// registerStep is the unit in which a thread is given registers.
	registerStep = 8
)

// Each multiprocessor has these.
const (
	ResidentWarps  = 64
	ResidentBlocks = 32
	ResidentShared = 233472

	residentRegisters = 65536
	schedulers        = 4
	// l1Bytes includes the shared memory.
	l1Bytes = 256 << 10
	banks   = 32
	// tagsPerCycle is how many cache lines L1 looks up at once.
	tagsPerCycle = 4
)

// The units of memory.
const (
	wordBytes   = 4
	sectorBytes = 32
	// burstBytes is the least that DRAM delivers.
	burstBytes = 64
	lineBytes  = 128
)

func divideUp(a, b int64) int64 { return (a + b - 1) / b }

// occupancy returns how many of the launch's blocks a multiprocessor holds at once.
func (w *Work) occupancy() int64 {
	warps := divideUp(w.Threads, warpLanes)
	registers := divideUp(min(w.Registers, w.RegisterLimit), registerStep) * registerStep
	byRegisters := residentRegisters / schedulers / (registers * warpLanes) * schedulers / warps
	return max(min(ResidentBlocks, ResidentWarps/warps, byRegisters, ResidentShared/(w.Shared+ReservedShared)), 1)
}
