package cpu

import (
	"sync"
	"sync/atomic"

	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/plan"
)

// A core takes gangs from the ledger in batches: enough of them to share the
// work evenly, and long enough that taking one costs nothing.
const (
	wantedBatches = 1024
	maxBatchGangs = 256
)

// launch is one call of a kernel, cut into gangs. A gang's blocks are neighbours along x.
type launch struct {
	*kernel
	plan.Shape
	args []plan.Arg
	// timed launches have a budget, and watched ones are checked for races and unwritten reads too.
	timed, watched bool
	// budget is 0 when there is none.
	budget int64
	search itinerary
	// expired says that the time limit has passed.
	expired atomic.Bool
	// inquiry is nil in a launch that is not timed.
	inquiry *inquiry
	relay   relay
	// sheet is nil except in a census.
	sheet *sheet
	// gridBarrier is the address that grid.sync() counts at, if the kernel calls it.
	gridBarrier uint64

	threads, gangBlocks          int
	rowGangs, gangs, batchLength int64
	// sharedStride is the distance between the blocks' copies of a shared variable; 0 when a gang is one block.
	sharedStride int
	// warpEnd has, for each thread of a gang, the lane after its warp.
	warpEnd []int16
}

func (mod *module) prepare(call plan.Launch, checks *inquiry) (*launch, error) {
	k, err := mod.kernel(call.Kernel)
	if err != nil {
		return nil, err
	}
	if err := k.checkShape(call.Shape); err != nil {
		return nil, err
	}
	if err := k.checkLocal(call.Block.Count()); err != nil {
		return nil, err
	}
	if err := k.checkArguments(call.Args); err != nil {
		return nil, err
	}
	l := &launch{kernel: k, Shape: call.Shape, args: call.Args, timed: checks != nil, inquiry: checks, threads: int(call.Block.Count())}
	if l.timed {
		l.budget, l.watched = mod.device.config.Budget, !checks.cursory
		checks.launches++
	}
	if l.gangBlocks = l.gangSize(); l.gangBlocks > 1 {
		_, l.sharedStride = l.sharedVariables()
	}
	l.rowGangs = divideUp(l.Grid[0], int64(l.gangBlocks))
	l.gangs = l.rowGangs * l.Grid[1] * l.Grid[2]
	l.search = mod.device.config.Search.itinerary(l)
	if l.batchLength = min(max(l.gangs/wantedBatches, 1), maxBatchGangs); k.program.Waits {
		l.batchLength = 1
	}
	for lane := range l.threads * l.gangBlocks {
		thread := lane % l.threads
		l.warpEnd = append(l.warpEnd, int16(lane+min(warpLanes-thread%warpLanes, l.threads-thread)))
	}
	return l, l.cooperate()
}

func divideUp[T int | int64 | uint64](a, b T) T { return (a + b - 1) / b }

func roundUp[T int | int64 | uint64](n, unit T) T { return divideUp(n, unit) * unit }

// firstBlock returns the position of a gang's first block.
func (l *launch) firstBlock(gang int64) plan.Dim3 {
	gang = l.search.gangAt(gang)
	row := gang / l.rowGangs
	return plan.Dim3{gang % l.rowGangs * int64(l.gangBlocks), row % l.Grid[1], row / l.Grid[1]}
}

// threadIndex returns the position in its block of the thread in a lane.
func (l *launch) threadIndex(lane int) plan.Dim3 {
	thread := int64(lane % l.threads)
	return plan.Dim3{thread % l.Block[0], thread / l.Block[0] % l.Block[1], thread / (l.Block[0] * l.Block[1])}
}

// run executes all blocks and returns what they counted.
func (l *launch) run() (model.Counts, error) {
	defer l.startClock()()
	book := newLedger(l, divideUp(l.gangs, l.batchLength))
	if l.program.Waits {
		l.runInTurns(book)
	} else {
		l.runOnAllCores(book)
	}
	if book.err == nil && l.search.overdue() {
		book.err = ErrDeadline
	}
	return book.counted, book.err
}

func (l *launch) runOnAllCores(book *ledger) {
	var workers sync.WaitGroup
	for range min(int64(l.module.device.config.Cores), book.batches, l.fitLocal(int64(len(l.warpEnd)), maxHostLocal)) {
		workers.Go(func() {
			m := newMachine(l, book)
			for b := book.take(); b != nil; b = book.take() {
				m.runBatch(b)
				book.settle(b)
			}
		})
	}
	workers.Wait()
}
