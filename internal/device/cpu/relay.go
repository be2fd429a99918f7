package cpu

import (
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// maxBatons bounds the flags that a relay follows.
const maxBatons = 1 << 18

// relay finds the longest chain of blocks in which each must wait for the one before, however they are scheduled.
//
// A poll is taken to wait for the first write of its flag by the block that wrote it last. So a block that
// publishes something before it waits, as in a look-back scan or at a grid's barrier, lengthens no chain.
// Only launches whose blocks take turns have a relay, so one core uses it.
type relay struct {
	batons  map[uint64]baton
	longest int64
}

// baton is a flag's last writer, and the hand-overs that its first write there had to wait for.
type baton struct {
	writer    runner
	handOvers int64
}

// runner is a block, as its gang and its place in that.
type runner struct {
	gang  int64
	block int
}

// relayed wraps an access that may poll or set a flag in global memory. The first active lane stands for all.
func (m *machine) relayed(op *lower.Op, run func(*machine, *step)) func(*machine, *step) {
	// An atomic that counts takes a ticket, and one in a kernel with no fence guards nothing.
	waits := op.Steers && (op.Kind == lower.Load || op.Polls && !op.Counts && m.program.FencesGrid)
	sets := op.Strong && op.Kind != lower.Load
	if !m.program.Waits || op.MBarrier != 0 || op.Space == ptx.Shared || !waits && !sets {
		return run
	}
	return func(m *machine, s *step) {
		lane := m.active.next(0)
		flag, self := s.address(lane), runner{m.batch.index, lane / m.threads}
		if run(m, s); !s.global {
			return
		}
		m.spent += lookupCharge
		last, known := m.relay.batons[flag]
		if known && last.writer == self {
			return
		}
		if waits && known {
			m.handOvers = max(m.handOvers, last.handOvers+1)
			m.relay.longest = max(m.relay.longest, m.handOvers)
		}
		if sets && (known || len(m.relay.batons) < maxBatons) {
			m.relay.batons[flag] = baton{self, m.handOvers}
		}
	}
}
