package cpu

import (
	"math"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/report"
)

// stacks is what the threads have saved at their calls.
type stacks struct {
	// saved has a row for each word of the threads' stacks, made when a call first reaches it.
	saved []*savedRow
}

// savedRow is the registers that threads have saved at one offset of their stacks. Threads that call
// together keep a term as it is, so their indices are still patterned when they return together.
type savedRow struct {
	term
	// termed has the lanes whose value is the term and not in values.
	termed mask
	values []uint64
}

// emptyStack forgets the terms of threads that exited inside a call.
func (m *machine) emptyStack(s *step) {
	for _, row := range m.saved {
		if row != nil {
			row.term, row.termed = term{}, mask{}
		}
	}
	m.setTerm(s.dst, term{})
}

func (m *machine) savedAt(pointer uint64, index int) *savedRow {
	word := int(pointer/wordBytes) + index
	if word >= len(m.saved) {
		m.saved = append(m.saved, make([]*savedRow, word+1-len(m.saved))...)
	}
	if m.saved[word] == nil {
		m.saved[word] = &savedRow{values: make([]uint64, m.lanes)}
	}
	return m.saved[word]
}

func (row *savedRow) value(lane int) uint64 {
	if row.termed.has(lane) {
		return (&register{term: row.term, wide: true}).lane(lane)
	}
	return row.values[lane]
}

// eachDepth calls visit with each stack pointer that active lanes have, and those lanes.
func (m *machine) eachDepth(r *register, visit func(pointer uint64, lanes *mask)) {
	if r.uniform() {
		visit(r.base, &m.active)
		return
	}
	pointers := m.values(r, 0)
	for left := m.active; !left.empty(); {
		var level mask
		pointer := pointers[left.next(0)]
		for lane := range left.lanes {
			if pointers[lane] == pointer {
				level.set(lane)
			}
		}
		m.spent += visitCharge + int64(m.count/gatheredLanes)
		left.remove(&level)
		visit(pointer, &level)
	}
}

func (m *machine) save(s *step) {
	limit, needed, full := s.b.base, uint64(s.op.Offset), maxLanes
	m.spent += int64(len(s.srcs)) * m.charge
	m.eachDepth(s.a, func(pointer uint64, lanes *mask) {
		if pointer+needed > limit {
			full = min(full, lanes.next(0))
			return
		}
		for i, r := range s.srcs[2:] {
			m.saveRegister(m.savedAt(pointer, i), r, lanes)
		}
	})
	if full < maxLanes {
		m.failLane(full, report.KindStack, s.op.Origin,
			"runs out of stack (%d bytes) at this call; check that the recursion ends, and use a loop if it is deep, "+
				"as a GPU gives a thread only 1024 bytes", limit)
	}
}

func (m *machine) saveRegister(row *savedRow, r *register, lanes *mask) {
	row.termed.remove(lanes)
	if !r.dense() && (row.term == r.term || row.termed.empty()) {
		row.term = r.term
		row.termed.add(lanes)
		return
	}
	values := m.values(r, 1)
	m.spent += visitCharge + int64(m.chunks)
	for lane := range lanes.lanes {
		row.values[lane] = values[lane]
	}
}

func (m *machine) restore(s *step) {
	type level struct {
		pointer uint64
		lanes   mask
	}
	levels := make([]level, 0, 4)
	m.eachDepth(s.a, func(pointer uint64, lanes *mask) {
		// Only a stackrestore of something that stacksave did not give can lead beyond what was saved.
		levels = append(levels, level{min(pointer, s.b.base), *lanes})
	})
	m.spent += int64(len(s.dsts)) * m.charge
	for i, dst := range s.dsts {
		row, unnamed := m.savedAt(levels[0].pointer, i), m.active
		if unnamed.remove(&row.termed); len(levels) == 1 && unnamed.empty() {
			row.termed.remove(&m.active)
			m.setTerm(dst, row.term)
			continue
		}
		for j := range levels {
			row, lanes := m.savedAt(levels[j].pointer, i), &levels[j].lanes
			for lane := range lanes.lanes {
				m.result[lane] = row.value(lane)
			}
			row.termed.remove(lanes)
		}
		m.spent += visitCharge + int64(m.chunks)
		m.setResult(dst)
	}
}

func (m *machine) alloca(s *step) {
	pointers, sizes, limit := m.values(s.a, 0), m.values(s.c, 1), s.b.base
	m.spent += visitCharge + int64(m.count/visitedLanes)
	for lane := range m.active.lanes {
		m.result[lane] = roundUp(pointers[lane], uint64(s.op.Offset))
		if pointers[lane] = roundUp(m.result[lane]+min(sizes[lane], math.MaxUint32), lower.StackAlignment); pointers[lane] > limit {
			m.failLane(lane, report.KindStack, s.op.Origin,
				"runs out of stack (%d bytes) when it asks alloca for %d bytes; check the size, and use shared memory or malloc for a "+
					"large one, as a GPU gives a thread only 1024 bytes", limit, sizes[lane])
			break
		}
	}
	if m.count > 0 {
		m.setResult(s.dsts[0])
		copy(m.result, pointers)
		m.setResult(s.dsts[1])
	}
}
