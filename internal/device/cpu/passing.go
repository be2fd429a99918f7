package cpu

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

const barrierAdvice = "every thread that has not returned must reach the same __syncthreads(), so move it out of the branch, " +
	"and make the loop around it turn equally often in all threads"

// maxFlowCells bounds the flows of all of a program's barriers. In a larger program, barriers are not held to their order.
const maxFlowCells = 1 << 22

var returnStatement = regexp.MustCompile(`\breturn\b`)

func barrierFault(f report.Finding) *report.Rejection {
	return &report.Rejection{Verdict: report.RuntimeError, Findings: []report.Finding{f}}
}

// checksBarriers reports whether the launch looks for barriers that threads pass by.
func (l *launch) checksBarriers() bool {
	return l.timed && l.program.BarrierExits*len(l.program.Blocks) <= maxFlowCells
}

// flow is how the program's blocks stand to one that ends in a barrier, by their indices.
type flow struct {
	// after has those that it leads to, ahead those that it leads to without closing a loop, and before those that lead to it.
	after, ahead, before []bool
	// returns has what mayReturn has found.
	returns map[*block]bool
}

func (m *machine) flowOf(barrier *block) *flow {
	if barrier.flow != nil {
		return barrier.flow
	}
	spread := func(next func(*lower.Block) []*lower.Block) []bool {
		reached := make([]bool, len(m.blocks))
		for open := []*lower.Block{barrier.Block}; len(open) > 0; open = open[1:] {
			for _, b := range next(open[0]) {
				if !reached[b.Index] {
					reached[b.Index], open = true, append(open, b)
				}
			}
		}
		return reached
	}
	barrier.flow = &flow{
		returns: map[*block]bool{},
		after:   spread((*lower.Block).Successors),
		before:  spread(func(b *lower.Block) []*lower.Block { return b.Predecessors }),
		ahead: spread(func(b *lower.Block) []*lower.Block {
			return slices.DeleteFunc(b.Successors(), func(s *lower.Block) bool { return s.Index <= b.Index })
		}),
	}
	barrier.flow.before[barrier.Index] = true
	return barrier.flow
}

// inOneBlock finds a lane of each set in the same block of the gang.
func (m *machine) inOneBlock(a, b *mask) (first, second int, found bool) {
	for first = a.next(0); first < maxLanes; first = a.next(first - first%m.threads + m.threads) {
		start := first - first%m.threads
		if second = b.next(start); second < start+m.threads {
			return first, second, true
		}
	}
	return 0, 0, false
}

// checkPassing looks at a crew that enters a block while others wait at a barrier. If the block comes after the
// barrier and there is no way back, then the crew has either returned early or passed the barrier by.
func (m *machine) checkPassing(b *block) {
	if !m.checksBarriers() || len(b.steps) == 0 && b.Exit != lower.Branch {
		return
	}
	for i := range m.groups {
		g := &m.groups[i]
		if !g.waitsForBlock() {
			continue
		}
		if f := m.flowOf(g.held); !f.after[b.Index] || f.before[b.Index] {
			continue
		}
		passing := m.active
		passing.remove(&m.leaving)
		waiter, passer, found := m.inOneBlock(&g.lanes, &passing)
		switch {
		case !found:
		case b.MeetsLater && !m.partsWarp(&g.lanes, &passing):
			// Whole warps on their way to another barrier are judged there.
		case m.mayReturn(g.held, b):
			m.leaving.add(&m.active)
		case m.matters(b):
			m.fail(waiter, barrierFault(*cmp.Or(m.ahead, new(m.passedBy(g.held, waiter, passer)))))
			return
		case !g.held.doubted:
			g.held.doubted = true
			m.doubt(m.passedBy(g.held, waiter, passer))
		}
	}
}

// matters reports whether threads that run the block do more than could be part of returning.
// Without the source, that takes an access to shared memory.
func (m *machine) matters(b *block) bool {
	return slices.ContainsFunc(b.Ops, func(op lower.Op) bool {
		return op.IsAccess() && (op.Space == ptx.Shared || m.module.text != "" && lower.MayBeGlobal(op.Space))
	})
}

// mayReturn reports whether the source has a return statement where threads went round the barrier to the block.
// Compilers merge the last stores before an early return with those at the end, and then only the source tells.
func (m *machine) mayReturn(barrier, b *block) bool {
	if m.module.text == "" {
		return false
	}
	if returns, known := barrier.flow.returns[b]; known {
		return returns
	}
	first, last := math.MaxInt, max(m.module.line(barrier.Origin), m.module.line(b.Origin))
	for _, before := range b.Predecessors {
		first = min(first, m.module.line(before.Origin))
	}
	barrier.flow.returns[b] = m.module.returnsBetween(first, last)
	return barrier.flow.returns[b]
}

func (m *machine) passedBy(barrier *block, waiter, passer int) report.Finding {
	return report.Errorf(report.KindBarrier, m.module.line(barrier.Origin),
		"%s waits at this barrier, but thread %s of that block has gone past it; %s", m.who(waiter), m.threadIndex(passer), barrierAdvice)
}

// checkMeeting is for when all threads wait at one barrier, perhaps by several instructions, and reports whether that is right.
// Whole warps may take different ways, each with a barrier. A warp may not part, nor may some be a barrier ahead.
func (m *machine) checkMeeting() bool {
	for i := 0; i < len(m.groups) && m.checksBarriers(); i++ {
		for j := range m.groups {
			g, other := &m.groups[i], &m.groups[j]
			if !g.waitsForBlock() || !other.waitsForBlock() || g.held.Index >= other.held.Index {
				continue
			}
			waiter, stray, found := m.inOneBlock(&g.lanes, &other.lanes)
			if !found {
				continue
			}
			line, ahead := m.module.line(g.held.Origin), m.flowOf(g.held).ahead[other.held.Index]
			// The compiler may have made two instructions of one barrier.
			parts := m.partsWarp(&g.lanes, &other.lanes) && (ahead || g.held.Meeting.Aligned && line != m.module.line(other.held.Origin))
			if !parts && (!ahead || m.ahead != nil) {
				continue
			}
			finding := report.Errorf(report.KindBarrier, line, "%s waits at this barrier, but thread %s of that block waits at another%s; %s",
				m.who(waiter), m.threadIndex(stray), m.onLine(other.held.Origin), barrierAdvice)
			if parts {
				m.fail(waiter, barrierFault(finding))
				return false
			}
			m.ahead, m.aheadLanes = &finding, other.lanes
		}
	}
	return true
}

// checkAhead is for when a barrier opens. If the warps that seemed to be ahead have exited, then they were.
func (m *machine) checkAhead() {
	if m.ahead == nil {
		return
	}
	live := m.parked(anyGroup)
	if len(m.groups) == 0 {
		live = m.active
	}
	if live.keep(&m.aheadLanes); live.empty() {
		m.fail(0, cmp.Or(m.batch.rejection, barrierFault(*m.ahead)))
	}
}

func (m *machine) partsWarp(a, b *mask) bool {
	for first := 0; first < len(m.warpEnd); first = int(m.warpEnd[first]) {
		if max(a.next(first), b.next(first)) < int(m.warpEnd[first]) {
			return true
		}
	}
	return false
}
