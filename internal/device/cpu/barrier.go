package cpu

import (
	"fmt"
	"math/bits"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/report"
)

const maxWarps = maxLanes / warpLanes

// barriers is the state of a block's barriers. Where all threads wait at one, it has no need of counts.
type barriers struct {
	named [lower.BarrierCount]namedBarrier
	// requests has what each warp's lanes came to a barrier for, and admitted the warps that it has counted and holds.
	requests [maxWarps]request
	admitted uint32
	// ayes has the lanes that came with their predicate true, and tallies what each warp's last barrier counted of those.
	ayes    mask
	tallies [maxWarps]int
	// leaving has the lanes that have passed a barrier by on their way out.
	leaving mask
	// ahead is the first sign that whole warps are a barrier ahead of the others, and aheadLanes those warps.
	// They may only have another role, so it is held back until something comes of it.
	ahead      *report.Finding
	aheadLanes mask
}

// namedBarrier counts warps, as the hardware does.
type namedBarrier struct {
	// wanted is 0 for all that have not exited.
	wanted, arrived int
	// came has the warps that have arrived, and waiting those of them that wait.
	came, waiting uint32
	ayes          int
	known         clock
}

type request struct {
	number, warps int
	at            *block
}

func (r request) like(other request) bool {
	return r.number == other.number && r.warps == other.warps && r.at.Meeting.Passes == other.at.Meeting.Passes
}

func (g *group) atBarrier() bool { return g.held != nil && g.held.Exit == lower.Barrier }

func (g *group) waitsForBlock() bool { return g.atBarrier() && !g.held.Meeting.Counted }

// arrive brings the crew to a barrier, and reports whether it goes straight on.
func (m *machine) arrive(b *block) bool {
	meeting := b.Meeting
	if len(m.groups) == 0 && !meeting.Counted && !meeting.Votes && b.operand.uniform() && b.operand.base < lower.BarrierCount {
		m.orderBlocks()
		return true
	}
	if m.program.NamedBarriers {
		m.request(b)
	}
	m.park(group{at: b.next, held: b, lanes: m.active})
	return false
}

// request notes what each warp of the crew asks of a barrier.
func (m *machine) request(b *block) {
	ayes := m.holding(&m.registers[b.Meeting.Vote])
	m.ayes.remove(&m.active)
	m.ayes.add(&ayes)
	earlier := m.parked((*group).atBarrier)
	for lane := m.active.next(0); lane < maxLanes; lane = m.active.next(int(m.warpEnd[lane])) {
		number, threads := b.operand.lane(lane), m.registers[b.Meeting.Threads].lane(lane)
		wanted := request{int(number), int(threads / warpLanes), b}
		var fault string
		switch {
		case number >= lower.BarrierCount:
			fault = fmt.Sprintf("waits at barrier %d, but they are numbered from 0 to %d", number, lower.BarrierCount-1)
		case threads%warpLanes != 0:
			fault = fmt.Sprintf("gives the barrier a count of %d threads; barriers count warps, so make it a multiple of 32", threads)
		case earlier.warp(lane) != 0 && !wanted.like(m.requests[lane/warpLanes]):
			fault = fmt.Sprintf("comes to barrier %d while other lanes of its warp wait at barrier %d, or with another count; "+
				"a warp must come to a barrier as a whole", number, m.requests[lane/warpLanes].number)
		}
		if fault != "" {
			m.failLane(lane, report.KindBarrier, b.Origin, "%s", fault)
			return
		}
		m.requests[lane/warpLanes] = wanted
	}
	m.spent += m.warps * visitCharge
}

// admitWarps counts the warps that have come to barriers with all their lanes, and reports whether any goes on.
func (m *machine) admitWarps() (moved bool) {
	held := m.parked((*group).atBarrier)
	if held.empty() {
		return false
	}
	live := m.parked(anyGroup)
	var liveWarps, freed uint32
	warps := divideUp(m.threads, warpLanes)
	for warp := range warps {
		lanes := live.warp(warp * warpLanes)
		liveWarps |= uint32(truth(lanes != 0)) << warp
		if lanes == 0 || lanes != held.warp(warp*warpLanes) || (m.admitted|freed)>>warp&1 != 0 {
			continue
		}
		asked := m.requests[warp]
		barrier := &m.named[asked.number]
		if barrier.came>>warp&1 != 0 && m.timed {
			m.doubt(report.Warningf(report.KindBarrier, m.module.line(asked.at.Origin),
				"%s comes to barrier %d again before it has opened; a warp that only arrives must wait, "+
					"at another barrier, until the others are done with the last round", m.who(live.next(warp*warpLanes)), asked.number))
		}
		barrier.wanted, barrier.came = asked.warps, barrier.came|1<<warp
		barrier.arrived++
		barrier.ayes += bits.OnesCount32(m.ayes.warp(warp*warpLanes) & lanes)
		m.tell(&barrier.known, warp)
		if asked.at.Meeting.Passes {
			freed |= 1 << warp
		} else {
			barrier.waiting |= 1 << warp
			m.admitted |= 1 << warp
		}
		if barrier.arrived == barrier.wanted {
			freed |= m.open(barrier)
		}
		m.spent += scheduleCharge
	}
	for i := range m.named {
		// A barrier for the whole block does not wait for warps that have exited.
		barrier := &m.named[i]
		forAll := barrier.wanted == 0 || barrier.wanted == warps && barrier.arrived == bits.OnesCount32(liveWarps)
		if forAll && barrier.waiting == liveWarps && m.checkMeeting() {
			freed |= m.open(barrier)
			m.orderBlocks()
		}
	}
	var lanes mask
	for rest := freed; rest != 0; rest &= rest - 1 {
		warp := bits.TrailingZeros32(rest)
		lanes[warp/2] |= (1<<warpLanes - 1) << (warp % 2 * warpLanes)
	}
	m.release(&lanes)
	return freed != 0
}

// open readies a barrier for its next use, and returns the warps that waited at it.
func (m *machine) open(barrier *namedBarrier) (warps uint32) {
	warps = barrier.waiting
	for rest := warps; rest != 0; rest &= rest - 1 {
		warp := bits.TrailingZeros32(rest)
		m.tallies[warp] = barrier.ayes
		m.learn(&barrier.known, warp)
	}
	m.admitted &^= warps
	*barrier = namedBarrier{}
	return warps
}

func (m *machine) votes(s *step) {
	first := m.tallies[m.active.next(0)/warpLanes]
	same := true
	for lane := range m.active.lanes {
		m.result[lane] = uint64(m.tallies[lane/warpLanes])
		same = same && m.tallies[lane/warpLanes] == first
	}
	if m.spent += int64(m.chunks); same {
		m.setTerm(s.dst, term{base: uint64(first)})
	} else {
		m.setValues(s.dst, m.result)
	}
}

// releaseBlocks is for when every lane that has not exited is held. They pass if it is by the kernel's one barrier.
func (m *machine) releaseBlocks() {
	for i := range m.groups {
		if g := &m.groups[i]; g.heldByWarp() {
			m.fail(g.lanes.next(0), m.strandedWarp(g))
			return
		}
	}
	if m.program.NamedBarriers {
		m.fail(0, m.strandedBlock())
		return
	}
	if m.checkMeeting() {
		m.orderBlocks()
		all := m.parked(anyGroup)
		m.release(&all)
	}
}

// strandedBlock is the fault of a block whose warps wait at barriers that cannot open.
func (m *machine) strandedBlock() *report.Rejection {
	g := &m.groups[0]
	lane := g.lanes.next(0)
	number := m.requests[lane/warpLanes].number
	barrier, cause := &m.named[number], "the others have exited; check the count, and that each warp comes as often"
	for i := range m.groups {
		other := &m.groups[i]
		for at := range other.lanes.lanes {
			if asked := m.requests[at/warpLanes].number; asked != number {
				cause = fmt.Sprintf("others wait at barrier %d%s; check the barriers' numbers, counts and order", asked, m.onLine(other.held.Origin))
			}
		}
	}
	wanted := "all threads"
	if barrier.wanted > 0 {
		wanted = fmt.Sprintf("%d threads and has %d", barrier.wanted*warpLanes, barrier.arrived*warpLanes)
	}
	return report.Rejectf(report.RuntimeError, report.KindBarrier, m.module.line(g.held.Origin),
		"deadlock: %s waits for ever at barrier %d, which wants %s, and %s", m.who(lane), number, wanted, cause)
}
