package cpu

import "github.com/warpcup/warpcup/internal/device/cpu/lower"

// step is an op bound to a machine, with what it remembers from its last run.
type step struct {
	run func(*machine, *step)
	// dst is the first of dsts, and a, b and c the first of srcs or a uniform zero.
	dst, a, b, c *register
	arithmetic
	aim
	// watch is set on an access that is checked for races.
	watch *watch
	// suspected says that the step has had its finding.
	suspected bool
	toll

	op         *lower.Op
	dsts, srcs []*register
}

var runners = [...]func(*machine, *step){
	lower.Compute:     (*machine).compute,
	lower.Load:        (*machine).load,
	lower.Store:       (*machine).store,
	lower.Atomic:      (*machine).atomic,
	lower.Fence:       (*machine).fence,
	lower.Exchange:    (*machine).exchange,
	lower.ActiveLanes: (*machine).activeLanes,
	lower.Votes:       (*machine).votes,
	lower.Commit:      (*machine).commit,
	lower.Await:       (*machine).await,
	lower.Clock:       (*machine).clock,
	lower.InSpace:     (*machine).inSpace,
	lower.Print:       (*machine).print,
	lower.Runtime:     (*machine).serve,
	lower.Collective:  (*machine).collective,
}

var services = [...]func(*machine, *step){
	lower.EmptyStack: (*machine).emptyStack,
	lower.Save:       (*machine).save,
	lower.Restore:    (*machine).restore,
	lower.Alloca:     (*machine).alloca,
	lower.Malloc:     (*machine).malloc,
	lower.Free:       (*machine).free,
	lower.Assert:     (*machine).assertFailed,
	lower.BadCall:    (*machine).badCall,
	lower.BadBranch:  (*machine).badBranch,
}

func (m *machine) serve(s *step) { services[s.op.Service](m, s) }

func (m *machine) bindStep(s *step, op *lower.Op) {
	absent := &m.registers[len(m.registers)-1]
	first := func(registers []*register, i int) *register {
		if i < len(registers) {
			return registers[i]
		}
		return absent
	}
	*s = step{run: runners[op.Kind], op: op, dsts: m.registersAt(op.Dst), srcs: m.registersAt(op.Src)}
	s.dst, s.a, s.b, s.c = first(s.dsts, 0), first(s.srcs, 0), first(s.srcs, 1), first(s.srcs, 2)
	if op.Kind == lower.Compute {
		m.bindArithmetic(s)
	} else {
		m.bindAccess(s)
		m.bindWatch(s)
	}
	m.bindTrace(s)
}

func (m *machine) registersAt(slots []lower.Slot) []*register {
	registers := make([]*register, len(slots))
	for i, slot := range slots {
		registers[i] = &m.registers[slot]
	}
	return registers
}
