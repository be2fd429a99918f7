package cpu

import (
	"math"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// watcher is a machine's part in the checks for races, and for reads of what nothing wrote.
type watcher struct {
	order
	// serial numbers the launch's gangs from 1, and epoch those of this machine.
	serial uint32
	epoch  uint64
	// sites has the accesses that are watched, in the same order on every machine.
	sites []*watch
	// laneBlocks has each lane's block in the gang.
	laneBlocks []int16
	// sharedLeft and globalLeft are the words that the gang may still check.
	sharedLeft, globalLeft int64
	sample                 map[int64]int64
	// stored has room for the values of a store.
	stored    [][]uint64
	shadows   map[*region]*shadow
	spokesmen map[*pattern]*mask
	// readGlobal says that the gang has read global memory since it last told others so.
	readGlobal bool
	// twins says that threads have stored the same value to one word, so their next values must be compared too.
	twins bool
	races []race
	copies
}

// watch is what the checks know of one access of the program.
type watch struct {
	op   *lower.Op
	site uint32
	// exempt says that it does not race with another such, and needsFence that it is a plain write.
	exempt, needsFence bool
	doubted            bool

	// The region that it reached last, with no shadow if that is not watched.
	start, size uint64
	region      *region
	shadow      *shadow
	shared      bool
	// last is the access that was checked last. Until the next synchronisation, the same again tells nothing new.
	last struct {
		term
		epoch uint64
		at    moment
		lanes mask
	}
}

func (m *machine) makeWatcher() {
	if !m.watched {
		return
	}
	m.shadows, m.spokesmen = map[*region]*shadow{}, map[*pattern]*mask{}
	for lane := range m.lanes {
		m.laneBlocks = append(m.laneBlocks, int16(lane/m.threads))
	}
	m.sample = m.newSample()
}

func (m *machine) startWatch(gang int64) {
	if m.reset(); !m.watched {
		return
	}
	m.serial, m.epoch = uint32(gang%math.MaxUint32+1), m.epoch+1
	m.readGlobal, m.twins = false, false
	m.sharedLeft = m.sample[gang]
	m.globalLeft = m.sharedLeft + globalWords/m.inquiry.thrift/m.gangs
	m.startCopies()
}

// bindWatch wraps an access in its checks.
func (m *machine) bindWatch(s *step) {
	op := s.op
	if !op.IsAccess() {
		return
	}
	if op.MBarrier != 0 {
		s.run = (*machine).mbarrier
	}
	watchable := op.Space == ptx.Shared || lower.MayBeGlobal(op.Space)
	if m.watched && watchable && len(m.sites) < maxSites {
		s.watch = &watch{
			op: op, site: uint32(len(m.sites)), exempt: op.Strong || op.Peek, needsFence: op.Kind != lower.Load && !op.Strong,
		}
		m.sites = append(m.sites, s.watch)
		s.run = watched(op, s.run)
	}
	if s.run = m.relayed(op, s.run); op.Polls {
		s.run = polling(s.run)
	}
}

func watched(op *lower.Op, run func(*machine, *step)) func(*machine, *step) {
	signals := op.Strong && op.Kind != lower.Load && op.MBarrier == 0
	switch {
	case signals || op.Hears:
		return func(m *machine, s *step) {
			m.inspect(s)
			if signals {
				m.signal()
			}
			if run(m, s); op.Hears {
				m.listen()
			}
		}
	case op.Space == ptx.Shared:
		return func(m *machine, s *step) {
			if m.sharedLeft > 0 {
				m.inspect(s)
			}
			run(m, s)
		}
	}
	return func(m *machine, s *step) {
		// Most accesses read an input, as they did the last time.
		if w := s.watch; w.shadow != nil || op.Kind != lower.Load || s.a.dense() || s.a.base+s.offset-w.start >= w.size {
			m.inspect(s)
		}
		run(m, s)
	}
}
