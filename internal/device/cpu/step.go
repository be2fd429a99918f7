package cpu

import (
	"math"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/simd"
	"github.com/warpcup/warpcup/internal/ptx"
)

// step is an op bound to a machine, with what it remembers from its last run.
type step struct {
	run func(*machine, *step)
	// dst is the first of dsts, and a, b and c the first of srcs or a uniform zero.
	dst, a, b, c *register
	eval         isa.Eval
	loop         simd.Loop
	law          isa.Law
	last         *derivation
	aim

	op         *lower.Op
	dsts, srcs []*register
}

var runners = [...]func(*machine, *step){
	lower.Compute: (*machine).compute,
	lower.Load:    (*machine).load,
	lower.Store:   (*machine).store,
	lower.Atomic:  (*machine).atomic,
	lower.Fence:   (*machine).fence,
	lower.Shuffle: (*machine).shuffle,
	lower.Ballot:  (*machine).ballot,
	lower.Print:   (*machine).print,
}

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
		s.eval, s.loop, s.law = op.Row.Eval, m.loops.Loops[op.Row.Loop], op.Row.Law
		if s.law == isa.Add {
			s.run = (*machine).add
		}
		if s.loop != nil && len(s.srcs) == 3 {
			s.run = (*machine).fuse
		}
		return
	}
	s.bytes = uint64(op.Type.Bytes() * op.Count)
	s.offset = uint64(op.Offset)
	s.addressMask = math.MaxUint32
	if op.Space == ptx.Global || op.Space == lower.Generic {
		s.addressMask = math.MaxUint64
	}
	values := s.dsts
	if op.Kind == lower.Store {
		values = s.srcs[1:]
	}
	s.fits = op.Type.Bits >= 32
	for _, r := range values {
		s.fits = s.fits && r.wide == op.Type.Wide()
	}
}

func (m *machine) registersAt(slots []lower.Slot) []*register {
	registers := make([]*register, len(slots))
	for i, slot := range slots {
		registers[i] = &m.registers[slot]
	}
	return registers
}
