package cpu

import "math"

// The H100 80GB HBM3, as NVIDIA describes it.
const (
	multiprocessors = 132
	clockMHz        = 1980
	bandwidthGBs    = 3352
	// Each multiprocessor has these.
	schedulers        = 4
	residentWarps     = 64
	residentBlocks    = 32
	residentRegisters = 65536
	residentShared    = 233472
	// reservedShared is what the system takes of the shared memory for each block.
	reservedShared = 1024
)

// The model's constants. The first three are set by measured times, and the others are round estimates.
const (
	launchUS = 3.1
	// Cycles of a multiprocessor's load and store path.
	lineCycles      = 1.01
	wavefrontCycles = 1.1
	// Cycles that one warp waits for a round of global loads, and between two of its instructions.
	stallCycles      = 400
	dependencyCycles = 2
	// blockCycles is the time between the starts of two blocks, over the whole GPU.
	blockCycles = 1
)

// tally is what blocks did, summed over their warps.
type tally struct {
	issue  int64
	stalls int64
	// lines and wavefronts are in units of wholeCycle.
	lines, wavefronts int64
	// busiest is the most cycles of a multiprocessor that one block took.
	busiest float64
}

func (t *tally) add(other tally) {
	t.issue += other.issue
	t.stalls += other.stalls
	t.lines += other.lines
	t.wavefronts += other.wavefronts
	t.busiest = max(t.busiest, other.busiest)
}

func (t *tally) endGang(blocks int64) { t.busiest = t.cycles() / float64(blocks) }

// cycles returns how long one multiprocessor would be busy: its schedulers and its memory path work side by side.
func (t *tally) cycles() float64 {
	// The conversions keep a processor from fusing the sum, which would round it differently.
	memory := (float64(lineCycles*float64(t.lines)) + float64(wavefrontCycles*float64(t.wavefronts))) / wholeCycle
	return max(float64(t.issue)/schedulers, memory)
}

// modelledUS returns the time that an H100 would take, to the nanosecond.
func (l *launch) modelledUS(t tally) float64 {
	blocks := float64(l.Grid.Count())
	blocksEach := math.Ceil(blocks / multiprocessors)
	busy := max(t.cycles()/blocks*blocksEach, t.busiest)

	warps := divideUp(int64(l.threads), warpLanes)
	waves := math.Ceil(blocksEach / float64(l.occupancy(warps)))
	waiting := waves * float64(t.issue*dependencyCycles+t.stalls*stallCycles) / (blocks * float64(warps))

	// Other warps hide a warp's waiting, wholly only when there is much more work than waiting.
	cycles := max(math.Hypot(busy, waiting), blocks*blockCycles)
	coldBytes := min(float64(l.argumentBytes()), float64(t.lines)/wholeCycle*lineBytes)
	us := launchUS + max(cycles/clockMHz, coldBytes/(bandwidthGBs*1e3))
	return math.Round(us*1e3) / 1e3
}

// occupancy returns how many of the launch's blocks a multiprocessor holds at once.
func (l *launch) occupancy(warps int64) int64 {
	const fewestRegisters, mostRegisters = 32, 255
	var registers int64
	for _, r := range l.program.Registers[:l.program.Variables] {
		registers++
		if r.Wide {
			registers++
		}
	}
	byRegisters := residentRegisters / (min(max(registers, fewestRegisters), mostRegisters) * warps * warpLanes)
	byShared := residentShared / (l.staticShared + l.Shared + reservedShared)
	return max(min(residentBlocks, residentWarps/warps, byRegisters, byShared), 1)
}

// argumentBytes returns the size of the allocations that the arguments point into.
func (l *launch) argumentBytes() (bytes uint64) {
	seen := map[*region]bool{}
	for _, arg := range l.args {
		if r := l.module.device.around(arg.Uint()); r != nil && !seen[r] {
			seen[r] = true
			bytes += r.size
		}
	}
	return bytes
}
