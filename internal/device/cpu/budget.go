package cpu

import (
	"cmp"
	"fmt"
	"math"

	"github.com/warpcup/warpcup/internal/report"
)

const budgetSetting = "WARPCUP_MAX_WARP_INSTRUCTIONS"

// blockShares is how many blocks that each run as long as they may use up a
// budget. An endless loop is in one block, so it is stopped that much sooner.
const blockShares = 32

// An op is charged one warp instruction for every 32 lanes from the first
// active one to the last. Work that the engine does lane by lane is charged on
// top, so that a budget bounds the time whatever a kernel does. No charge
// depends on the processor, the cores or the state of a cache.
const (
	// Lanes for each warp instruction.
	mappedLanes    = 2
	visitedLanes   = 2
	distantLanes   = 2
	scatteredLanes = 8
	gatheredLanes  = 16
	// writtenChunks of a term are written out, or of addresses checked, for each warp instruction.
	writtenChunks = 8
	// Warp instructions for each event.
	loopCharge     = 2
	lookupCharge   = 4
	visitCharge    = 6
	locateCharge   = 28
	scheduleCharge = 16
	gangCharge     = 16
	atomicCharge   = 1
	watchCharge    = 2
	printCharge    = 16
	// leapCharge is for checking a lane in another page of a large region's shadow than the lane before.
	leapCharge = 72
	// distantAtomicCharge is for an atomic in a large region.
	distantAtomicCharge = 12
	// subnormalCharge is for a warp's product of subnormal floats.
	subnormalCharge = 32
	// clearedBytes of shared or local memory cost one when a gang starts.
	clearedBytes = 256
)

// cachedBytes is the most memory whose scattered accesses are taken to stay in the host's caches.
const cachedBytes = 1 << 20

// pollInterval is the warp instructions between two looks at whether the gang is still needed.
const pollInterval = 1 << 20

// meter is what the current gang has spent of its share.
type meter struct {
	spent, nextPoll int64
	// noted is what a census knows of spent.
	noted int64
	// expiredAt is what it had spent when it found the time limit passed, or 0.
	expiredAt int64
	// clockReads is the cycles that reading the clock has taken.
	clockReads int64
	// lastLoop closed a loop last, and outerLoop closed the outermost one that still turned near the limit.
	lastLoop, outerLoop *block
	outerStart          int
	outerLane           int
}

// closeLoop notes a branch back to an earlier block, which is the only way to
// run for long, and ends the gang if it may not go on.
func (m *machine) closeLoop(from, to *block) {
	m.lastLoop = from
	if m.spent >= m.nextPoll {
		m.poll(from, to)
	}
}

// share returns what one gang may spend, or 0 if there is no limit.
func (l *launch) share() int64 {
	if l.budget > 0 {
		return max(l.budget/blockShares, 1)
	}
	return l.search.blockBudget
}

// partOfBudget says which limit a count of instructions is part of, unless it is only where a search stops.
func (l *launch) partOfBudget(part string) string {
	if l.budget == 0 {
		return ""
	}
	return fmt.Sprintf(", %s of the CPU device's limit of %d (%s)", part, l.budget, budgetSetting)
}

func (m *machine) poll(from, to *block) {
	if m.reportRaces(); m.count == 0 || !m.ledger.needs(m.batch) {
		m.retire(0)
		return
	}
	limit := cmp.Or(m.share(), math.MaxInt64)
	// The last stretch watches every loop, since an endless one may have others inside it.
	watched := limit - limit/16
	if m.expired.Load() {
		m.expiredAt = cmp.Or(m.expiredAt, m.spent)
		watched, limit = min(watched, m.expiredAt), min(limit, m.expiredAt+grace)
	}
	m.nextPoll = min(m.spent+pollInterval, watched)
	if m.spent < watched {
		return
	}
	if m.outerLoop == nil || to.Index < m.outerStart {
		m.outerLoop, m.outerStart, m.outerLane = from, to.Index, m.active.next(0)
	}
	switch {
	case m.spent <= limit:
	case m.waitsInVain():
		// A fault that ended the lanes which it waits for comes first.
		m.batch.rejection = cmp.Or(m.batch.rejection, m.deadlock())
		m.retire(0)
	case m.expiredAt > 0:
		m.batch.rejection = m.overtime(m.outerLoop.Origin, "%s is still in this loop, so check that its condition can become false",
			m.who(m.outerLane))
		m.retire(0)
	default:
		m.batch.rejection = report.Rejectf(report.TimeLimit, report.KindTimeLimit, m.module.line(m.outerLoop.Origin),
			"%s is still in this loop after %d warp instructions%s; "+
				"check that the loop's condition can become false, and that the work is spread over many blocks",
			m.who(m.outerLane), limit, m.partOfBudget(fmt.Sprintf("a block's share (1/%d)", blockShares)))
		m.retire(0)
	}
}
