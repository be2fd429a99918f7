package cpu

import (
	"cmp"
	"encoding/binary"
	"math/bits"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// Compilers compute with unset registers ahead of the test that discards the result, so reading one is no fault. The
// sampled gangs work out what each value would be had those started otherwise, and tell of a difference that leaves the thread.

const (
	// unsetBits is what registers and local memory start as: a NaN of 16, 32 or 64 bits that no arithmetic gives.
	unsetBits = 0x7ffa_7ffa_7ffa_7ffa
	// wordsPerTwin turns a gang's allowance of words into one of twins. After those, it follows one lane only.
	wordsPerTwin = 32
)

var (
	unsetBytes = binary.LittleEndian.AppendUint16(nil, unsetBits&0xffff)
	// otherStarts are zero, a large number and a large negative one, in every type.
	otherStarts     = [...]uint64{0, 0x7000_7000_7000_7000, 0xf000_f000_f000_f000}
	predicateStarts = [len(otherStarts)]uint64{1}
)

// twin is what a lane's register would hold after each of the other starts.
type twin struct {
	values [len(otherStarts)]uint64
	// cause is the load, if it is from local memory, or else the first op that computed with the unset value.
	cause           *lower.Op
	computed, local bool
}

// twinSet has a register's twins in the lanes where one differs from it.
type twinSet struct {
	lanes mask
	twins []twin
}

// tracer is a machine's part in following what a thread never set.
type tracer struct {
	// twinSets has one for each variable slot, or is nil if no op is traced.
	twinSets  []twinSet
	tracing   bool
	followed  mask
	twinsLeft int64
	// clued has the steps that have given a clue.
	clued map[*step]bool
}

func (r *region) initial() []byte {
	if r.space == ptx.Local {
		return unsetBytes
	}
	return poison
}

// startUnset follows startWatch.
func (m *machine) startUnset(gang int64) {
	m.twinsLeft = m.sample[gang] / wordsPerTwin
	if m.tracing = m.twinSets != nil && m.twinsLeft > 0; m.tracing {
		m.followed = m.whole.active
		for i := range m.twinSets {
			m.twinSets[i].lanes = mask{}
		}
	}
	for _, unset := range m.program.Unset {
		r, start := &m.registers[unset.Slot], twin{values: predicateStarts}
		if r.term, r.packing = (term{}), nil; !unset.Predicate {
			r.base, start.values = r.truncate(unsetBits), otherStarts
		}
		for lane := 0; m.tracing && lane < m.whole.count; lane++ {
			m.setTwin(r, lane, start)
		}
	}
}

func (m *machine) setTwin(r *register, lane int, t twin) {
	set := &m.twinSets[r.slot]
	if set.twins == nil {
		set.twins = make([]twin, m.lanes)
	}
	set.lanes.set(lane)
	set.twins[lane] = t
}

// bindTrace wraps a step that can meet an unset value.
func (m *machine) bindTrace(s *step) {
	if s.op.Trace == nil || !m.watched {
		return
	}
	if m.twinSets == nil {
		m.twinSets, m.clued = make([]twinSet, m.program.Variables), map[*step]bool{}
	}
	run := s.run
	s.run = func(m *machine, s *step) {
		if m.tracing {
			m.trace(s, run)
		} else {
			run(m, s)
		}
	}
}

func (m *machine) trace(s *step, run func(*machine, *step)) {
	var differing mask
	for _, i := range s.op.Trace.Sources {
		differing.add(&m.twinSets[s.srcs[i].slot].lanes)
	}
	if s.op.Kind == lower.Compute {
		m.computeTwins(s, m.afford(differing))
	} else {
		if !differing.empty() {
			m.checkLeaving(s)
		}
		for _, dst := range s.dsts {
			m.twinSets[dst.slot].lanes.remove(&m.active)
		}
	}
	if run(m, s); s.op.ReadsLocalWords() {
		m.noteUnwrittenLocal(s)
	}
	if s.op.Trace.Branch != nil {
		m.checkBranch(s)
	}
}

// afford returns those of the lanes that are active and still followed, and takes them from the allowance.
func (m *machine) afford(lanes mask) mask {
	lanes.keep(&m.active)
	lanes.keep(&m.followed)
	var count int64
	for _, word := range lanes {
		count += int64(bits.OnesCount64(word))
	}
	if m.twinsLeft -= count; m.twinsLeft < 0 && count > 0 {
		m.followed = mask{}
		m.followed.set(lanes.next(0))
		return m.followed
	}
	return lanes
}

// computeTwins gives the result its twins, before the step itself runs.
func (m *machine) computeTwins(s *step, lanes mask) {
	var differing mask
	for lane := range lanes.lanes {
		var result twin
		actual := [...]uint64{s.a.lane(lane), s.b.lane(lane), s.c.lane(lane)}
		others := [len(otherStarts)][len(actual)]uint64{actual, actual, actual}
		for _, i := range s.op.Trace.Sources {
			if set := &m.twinSets[s.srcs[i].slot]; set.lanes.has(lane) {
				source := &set.twins[lane]
				if result.computed = result.computed || source.computed; result.cause == nil {
					result.cause, result.local = source.cause, source.local
				}
				for start, value := range source.values {
					others[start][i] = s.srcs[i].truncate(value)
				}
			}
		}
		if s.op.Trace.Computes {
			result.cause, result.computed = cmp.Or(result.cause, s.op), true
		}
		value := s.eval(actual[0], actual[1], actual[2])
		for start, other := range others {
			if result.values[start] = s.eval(other[0], other[1], other[2]); result.values[start] != value {
				differing.set(lane)
			}
		}
		m.setTwin(s.dst, lane, result)
	}
	set := &m.twinSets[s.dst.slot]
	set.lanes.remove(&m.active)
	set.lanes.add(&differing)
}

// noteUnwrittenLocal gives twins to what a load has found as it started.
func (m *machine) noteUnwrittenLocal(s *step) {
	unwritten := s.op.Type.Extend(unsetBits)
	for _, dst := range s.dsts {
		if dst.uniform() && dst.base != unwritten {
			continue
		}
		lanes := m.afford(m.active)
		for lane := range lanes.lanes {
			if dst.lane(lane) == unwritten {
				m.setTwin(dst, lane, twin{values: otherStarts, cause: s.op, local: true})
			}
		}
	}
}
