package cpu

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/report"
)

// mbarrier is the state that an mbarrier keeps in its eight bytes of shared memory. A token is such a state too.
type mbarrier struct {
	pending, expected, bytes int64
	phase                    uint64
	valid                    bool
}

// The counts come first, then the bytes with a sign, the phase, and a mark that poison does not have.
const (
	countBits  = lower.MBarrierCountBits
	maxCount   = 1<<countBits - 1
	phaseShift = 3*countBits + 1
	markShift  = phaseShift + 1
)

func unpackMBarrier(bits uint64) mbarrier {
	return mbarrier{
		pending: int64(bits & maxCount), expected: int64(bits >> countBits & maxCount),
		bytes: int64(bits<<(64-phaseShift)) >> (64 - countBits - 1), phase: bits >> phaseShift & 1, valid: bits>>markShift == 1,
	}
}

func (b mbarrier) pack() uint64 {
	bytes := uint64(b.bytes) & (2<<countBits - 1)
	return uint64(b.pending) | uint64(b.expected)<<countBits | bytes<<(2*countBits) | b.phase<<phaseShift | truth(b.valid)<<markShift
}

// apply takes a step, and returns its result and what is wrong with it, if anything.
func (b *mbarrier) apply(step lower.MBarrierStep, operand uint64) (result uint64, fault string) {
	count := int64(uint32(operand))
	switch {
	case step == lower.Initialise && (count < 1 || count > maxCount):
		return 0, fmt.Sprintf("with the count %d, which must be from 1 to %d", count, maxCount)
	case step == lower.Initialise:
		*b = mbarrier{pending: count, expected: count, valid: true}
		return 0, ""
	case !b.valid:
		return 0, "but nothing has initialised it; have one thread do so, and call __syncthreads() before the others use it"
	case step == lower.Arrive && count > b.pending, step == lower.Drop && count > b.expected:
		return 0, fmt.Sprintf("for %d arrivals, but its phase lacks only %d; check the count that it was initialised with", count, b.pending)
	}
	result = b.pack()
	switch step {
	case lower.TestToken:
		return truth(b.phase != unpackMBarrier(operand).phase), ""
	case lower.TestParity:
		return truth(b.phase != operand&1), ""
	case lower.Invalidate:
		b.valid = false
	case lower.Arrive:
		b.pending -= count
	case lower.Drop:
		b.expected -= count
	case lower.ExpectBytes:
		b.bytes += count
	default:
		b.bytes -= count
	}
	if b.pending == 0 && b.bytes == 0 {
		b.pending, b.phase = b.expected, b.phase^1
	}
	return result, ""
}

func (m *machine) mbarrier(s *step) {
	if s.a.uniform() && s.b.uniform() && m.stepAsOne(s) {
		return
	}
	places := m.visit(s)
	m.spent += int64(len(places)) * scheduleCharge
	operands := m.values(s.b, 1)
	for _, p := range places {
		var lanes mask
		lanes.set(int(p.lane))
		if m.result[p.lane] = m.takeStep(s, (*uint64)(p.at), &lanes, operands[p.lane]); m.count == 0 {
			return
		}
	}
	if len(s.dsts) > 0 && len(places) > 0 {
		m.setValues(s.dst, m.result)
	}
}

// stepAsOne takes the steps of a crew whose lanes have the same operands, unless a phase would end among them.
func (m *machine) stepAsOne(s *step) bool {
	all := m.crew
	var first mask
	first.set(m.active.next(0))
	m.crew = m.newCrew(&first)
	places := m.visit(s)
	if len(places) == 0 {
		return true
	}
	m.crew = all
	word, operand := (*uint64)(places[0].at), s.b.base
	switch s.op.MBarrier {
	case lower.Arrive:
		if operand *= uint64(m.count); operand > uint64(unpackMBarrier(*word).pending) {
			return false
		}
	case lower.TestToken, lower.TestParity:
	default:
		return false
	}
	if result := m.takeStep(s, word, &m.active, operand); len(s.dsts) > 0 && m.count > 0 {
		m.setTerm(s.dst, term{base: result})
	}
	return true
}

// takeStep takes one step for some lanes, and returns its result.
func (m *machine) takeStep(s *step, word *uint64, lanes *mask, operand uint64) uint64 {
	step, lane, before := s.op.MBarrier, lanes.next(0), unpackMBarrier(*word)
	after := before
	result, fault := after.apply(step, operand)
	if !s.shared {
		fault = "but it is not in shared memory; declare it __shared__"
	}
	if fault != "" {
		m.failLane(lane, report.KindBarrier, s.op.Origin, "uses an mbarrier %s", fault)
		return 0
	}
	*word = after.pack()
	tests := step == lower.TestToken || step == lower.TestParity
	if tests {
		m.hear(*word + result)
	}
	if tests && result == 0 && !m.polled {
		m.notePoll(s, lane)
	}
	if !tests || result != 0 {
		m.orderByMBarrier(word, lanes, step, after.phase != before.phase)
	}
	return result
}
