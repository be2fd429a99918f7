package lower

import (
	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/ptx"
)

// MBarrierStep is one thing that is done to an mbarrier. Its one operand is a count, a token or a parity.
type MBarrierStep uint8

// The steps. Arrive gives a token, and the tests give whether the phase is over.
const (
	Initialise MBarrierStep = 1 + iota
	Invalidate
	Arrive
	// Drop lowers the count of later phases.
	Drop
	ExpectBytes
	CompleteBytes
	TestToken
	TestParity
)

// MBarrierCountBits is the width of the counts of an mbarrier. A token has the pending count in its lowest bits.
const MBarrierCountBits = 20

func asyncStatements() map[string]statement {
	return map[string]statement{"cp": (*builder).copy, "mbarrier": (*builder).mbarrier}
}

// copy lowers cp.async. The copy is made at once, and the checks hold readers to the waits.
func (b *builder) copy(m modifiers) {
	async := m.take("async") != ""
	if m.take("bulk") != "" {
		b.unsupported("the instruction %.80s (TMA; cuda::memcpy_async uses it for 16-byte aligned copies with a barrier)", b.in.Opcode)
	}
	switch word := m.take("commit_group", "wait_group", "wait_all", "mbarrier"); word {
	case "commit_group", "wait_all":
		if b.understood(m, async) && b.operands(0) {
			b.emit(Op{Kind: Commit})
		}
		if word == "wait_all" {
			b.emit(Op{Kind: Await})
		}
	case "wait_group":
		if b.understood(m, async) && b.operands(1) {
			b.emit(Op{Kind: Await, Count: int(b.count(b.in.Operands[0]))})
		}
	case "mbarrier":
		b.arriveAfterCopies(m, async)
	default:
		cached := m.take("ca", "cg") != ""
		policies := m.takeHints()
		if to, from := m.takeSpace(), m.takeSpace(); b.understood(m, async && cached && to == ptx.Shared && from == ptx.Global) {
			b.copyBytes(policies)
		}
	}
}

func (b *builder) count(o ptx.Operand) int64 {
	if o.Kind != ptx.Integer || o.Value < 0 {
		b.invalid("%.80s needs a number that is known when it is assembled", b.in.Opcode)
	}
	return o.Value
}

func (b *builder) copyBytes(policies int) {
	o := b.in.Operands
	limited := len(o) == 4+policies
	if !limited && !b.operands(3+policies) {
		return
	}
	size := b.count(o[2])
	if size != 4 && size != 8 && size != maxAccessBytes {
		b.invalid("%.80s copies 4, 8 or 16 bytes, and not %d", b.in.Opcode, size)
		return
	}
	load := Op{Kind: Load, Space: ptx.Global, Type: isa.B32, Count: int(size / 4)}
	store := Op{Kind: Store, Space: ptx.Shared, Type: isa.B32, Count: load.Count, Ordering: Ordering{Async: true}}
	b.address(&store, o[0])
	b.address(&load, o[1])
	load.Dst = b.temporaries(load.Count, isa.B32)
	store.Src = append(store.Src, load.Dst...)
	if limited && (o[3].Kind != ptx.Integer || o[3].Value != size) {
		b.loadStart(load, o[3])
	} else {
		b.emit(load)
	}
	b.emit(store)
}

// loadStart loads as many bytes as the limit says, or none where it is a predicate that holds, and zeros after them.
func (b *builder) loadStart(load Op, limit ptx.Operand) {
	for _, word := range load.Dst {
		b.move(isa.B32, word, b.word(0))
	}
	if v := b.variable(limit.Name); v != nil && v.Type == "pred" {
		b.when(b.apply("not.pred", b.source(limit, isa.Pred)), func() { b.emit(load) })
		return
	}
	bytes, size := b.source(limit, isa.U32), b.word(4*load.Count)
	b.when(b.apply("setp.ge.u32", bytes, size), func() { b.emit(load) })
	left := b.apply("sub.u32", bytes, b.word(1))
	b.when(b.apply("setp.lt.u32", left, b.word(4*load.Count-1)), func() {
		again, done := &Block{}, &Block{}
		b.finish(Jump, again, again)
		address, loaded := b.apply("add.u64", load.Src[0], b.apply("cvt.u64.u32", left)), b.temporary(isa.B32)
		b.emit(Op{
			Kind: Load, Space: ptx.Global, Type: isa.Type{Kind: 'u', Bits: 8}, Count: 1, Offset: load.Offset,
			Src: []Slot{address}, Dst: []Slot{loaded},
		})
		for i, word := range load.Dst {
			// A shift by more than 31, which a negative one is, leaves nothing.
			shift := b.apply("sub.u32", b.apply("shl.b32", left, b.word(3)), b.word(32*i))
			b.emitRow(isa.Lookup("or.b32"), word, word, b.apply("shl.b32", loaded, shift))
		}
		b.emitRow(isa.Lookup("sub.u32"), left, left, b.word(1))
		b.block.Operand, b.block.Taken = b.apply("setp.ge.s32", left, b.word(0)), again
		b.finish(Branch, done, done)
	})
}

func (b *builder) arriveAfterCopies(m modifiers, async bool) {
	t, _ := m.takeType()
	space, arrives := m.takeSpace(), m.take("arrive") != ""
	// Without .noinc the instruction raises the pending count by the one arrival that it makes.
	arrivals := uint64(0)
	if m.take("noinc") != "" {
		arrivals = 1
	}
	if b.understood(m, async && arrives && t == isa.B64 && (space == Generic || space == ptx.Shared)) && b.operands(1) {
		b.emit(Op{Kind: Await, Count: -1})
		b.emitMBarrier(Arrive, space, b.in.Operands[0], b.constant(arrivals, isa.U32))
	}
}

func (b *builder) emitMBarrier(step MBarrierStep, space ptx.Space, address ptx.Operand, operand Slot, results ...Slot) {
	op := Op{Kind: Atomic, MBarrier: step, Space: space, Type: isa.B64, Count: 1, Dst: results}
	op.Strong, op.Overwrites = step != Initialise, step == Initialise
	b.address(&op, address)
	op.Src = append(op.Src, operand)
	b.program.NamedBarriers = true
	b.emit(op)
}

var mbarrierSteps = map[string]MBarrierStep{
	"init": Initialise, "inval": Invalidate, "arrive": Arrive, "arrive_drop": Drop, "expect_tx": ExpectBytes,
	"complete_tx": CompleteBytes, "test_wait": TestToken, "try_wait": TestToken,
}

func (b *builder) mbarrier(m modifiers) {
	t, _ := m.takeType()
	space, o := m.takeSpace(), b.in.Operands
	m.takeConsistency()
	if m.take("pending_count") != "" {
		if b.understood(m, t == isa.B64) && b.operands(2) {
			low, counts := b.apply("cvt.u32.u64", b.source(o[1], t)), b.constant(1<<MBarrierCountBits-1, isa.B32)
			b.emitRow(isa.Lookup("and.b32"), b.destination(o[0], isa.B32, exactly), low, counts)
		}
		return
	}
	var step MBarrierStep
	if len(m) > 0 {
		step, m = mbarrierSteps[m[0]], m[1:]
	}
	expects := (step == Arrive || step == Drop) && m.take("expect_tx") != ""
	m.take("noComplete")
	operand := isa.U32
	if step == TestToken && m.take("parity") != "" {
		step = TestParity
	} else if step == TestToken {
		operand = isa.B64
	}
	if !b.understood(m, step != 0 && t == isa.B64 && (space == Generic || space == ptx.Shared)) {
		return
	}
	switch step {
	case Invalidate:
		if b.operands(1) {
			b.emitMBarrier(step, space, o[0], b.constant(0, operand))
		}
	case Arrive, Drop:
		b.arrive(step, space, expects)
	case TestToken, TestParity:
		// A fourth operand says how long the hardware may sleep.
		if len(o) == 4 || b.operands(3) {
			b.emitMBarrier(step, space, o[1], b.source(o[2], operand), b.destination(o[0], isa.Pred, exactly))
		}
	default:
		if b.operands(2) {
			b.emitMBarrier(step, space, o[0], b.source(o[1], operand))
		}
	}
}

func (b *builder) arrive(step MBarrierStep, space ptx.Space, expects bool) {
	o, count := b.in.Operands, b.constant(1, isa.U32)
	if (expects || len(o) != 2) && !b.operands(3) {
		return
	}
	if expects {
		b.emitMBarrier(ExpectBytes, space, o[1], b.source(o[2], isa.U32))
	} else if len(o) == 3 {
		count = b.source(o[2], isa.U32)
	}
	if step == Drop {
		b.emitMBarrier(Drop, space, o[1], count)
	}
	b.emitMBarrier(Arrive, space, o[1], count, b.destination(o[0], isa.B64, exactly))
}
