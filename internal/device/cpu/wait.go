package cpu

import (
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// markRounds is the longest cycle of rounds that is seen to repeat.
	markRounds = 64
	// turnRounds is how many rounds a gang that seems busy may poll before others get a turn.
	turnRounds = 4096
)

// vigil is how a gang's waiting through memory goes. A round lasts until all lanes that can run are asleep.
// One that seems to do no work, and whose polls read what those of an earlier one did, is idle.
// That decides only whose turn it is, and what a loop that never ends is called: every round is charged and counted.
type vigil struct {
	// polled says that the crew has polled in this turn of its loop, and pollers is how many lanes the last such turn had.
	polled  bool
	pollers int
	// ticketed says that the round has counted on in global memory, as blocks do that share out work.
	ticketed bool
	// pausesLeft counts down to the pause at which the gang gives way, and paused says that this round has come to it.
	pausesLeft int
	paused     bool
	// news is a hash of what the round's polls have read. lastNews is that of the round before, and markedNews of an earlier one.
	news, lastNews, markedNews uint64
	rounds                     int
	worked                     int64
	// idleRounds counts those since the last busy one, and wokenAt is what the gang had spent at the end of the latest.
	idleRounds int
	wokenAt    int64
	// alone says that all gangs seem to wait in vain, and that this one goes on to its limit to make sure.
	alone bool
	// crowded says why the blocks that it may wait for cannot start, if that is so.
	crowded string
	// handOvers is the length of the longest chain of blocks that it has waited for.
	handOvers int64
	// The latest poll that may have failed.
	poller      *step
	pollLane    int
	pollAddress uint64
}

// works returns 1 if a block does what a loop that only waits would not.
func works(b *lower.Block) int64 {
	return int64(truth(slices.ContainsFunc(b.Ops, func(op lower.Op) bool {
		switch op.Kind {
		case lower.Compute:
			return op.Row.Result.Float() && op.Row.Law != isa.Move
		case lower.Load, lower.Store:
			return !op.Strong && op.Space == ptx.Global
		case lower.Atomic:
			return op.MBarrier == lower.Arrive
		case lower.Collective:
			return true
		}
		return false
	})))
}

// hear adds a value that a poll has read to the round's news.
func (m *machine) hear(value uint64) {
	const prime = 0x100000001b3
	m.news = (m.news^value)*prime + 1
}

// polling wraps an access on whose result a loop may wait.
func polling(run func(*machine, *step)) func(*machine, *step) {
	return func(m *machine, s *step) {
		m.notePoll(s, m.active.next(0))
		run(m, s)
		m.ticketed = m.ticketed || s.op.Counts && s.global
		for _, dst := range s.dsts {
			if dst.uniform() {
				m.hear(dst.base)
				continue
			}
			for lane := range m.active.lanes {
				m.hear(dst.lane(lane))
			}
			m.spent += int64(m.count)
		}
		m.hear(m.pollAddress + uint64(m.count))
	}
}

func (m *machine) notePoll(s *step, lane int) {
	m.polled, m.poller, m.pollLane = true, s, lane
	m.pollAddress = s.address(lane)
}

// pauses reports whether the gang gives way here.
func (m *machine) pauses() bool {
	m.pausesLeft--
	m.paused = m.paused || m.pausesLeft == 0
	return m.pausesLeft == 0
}

// wake ends a round, and reports whether the gang goes on at once. If not, it stalls until other gangs have had a turn.
func (m *machine) wake() bool {
	for i := range m.groups {
		m.groups[i].asleep = false
	}
	idle := m.worked == 0 && (m.news == m.lastNews || m.news == m.markedNews)
	if m.rounds++; m.rounds%markRounds == 0 {
		m.markedNews = m.news
	}
	if m.idleRounds, m.wokenAt = m.idleRounds+1, m.spent; !idle {
		m.idleRounds, m.alone = 0, false
	}
	stalls := m.program.Waits && !m.alone && (idle || m.ticketed || m.paused || m.rounds%turnRounds == 0)
	m.lastNews, m.news, m.worked, m.ticketed, m.paused = m.news, 0, 0, false, false
	return !stalls
}

// waitsInVain reports whether a gang has come to its limit by polling what does not change.
func (m *machine) waitsInVain() bool {
	return m.idleRounds > markRounds && m.spent-m.wokenAt < m.spent/16
}

func (m *machine) deadlock() *report.Rejection {
	s, what, advice := m.poller, "memory", "check that some thread writes the value that it waits for, and releases every lock"
	if r, start := m.locate(s.op.Space, m.pollAddress); r != nil {
		what = r.part(int64(m.pollAddress-start), int64(s.bytes))
	}
	if s.op.MBarrier != 0 {
		what, advice = "the mbarrier in "+what, "check that its count is the number of arrivals, and the phase that is waited for"
	}
	return report.Rejectf(report.TimeLimit, report.KindDeadlock, m.module.line(s.op.Origin),
		"deadlock: %s waits for ever for %s to change, and every other thread that has started is waiting or has exited; %s%s",
		m.who(m.pollLane), what, advice, m.crowded)
}
