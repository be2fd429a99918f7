package lower

import (
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/ptx"
)

// maxGuesses is how far back an atomic looks for the load that may be its first guess.
const maxGuesses = 16

// consistency is an instruction's memory order and scope, each "" if it has none.
type consistency struct{ order, scope string }

func (m *modifiers) takeConsistency() consistency {
	return consistency{
		order: m.take("weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"),
		scope: m.take("cta", "cluster", "gl", "gpu", "sys"),
	}
}

// release comes before an access, and makes the thread's earlier ones visible if its order says so.
func (b *builder) release(c consistency) {
	if c.order == "release" || c.order == "acq_rel" {
		b.emitFence(c)
	}
}

// acquire follows an access. The host keeps a core's loads in order with the fences of others only if it fences too.
func (b *builder) acquire(c consistency) {
	if c.order == "acquire" {
		b.emitFence(c)
	}
}

// emitFence makes a fence strong if it releases.
func (b *builder) emitFence(c consistency) {
	reach := Ordering{Strong: c.order != "acquire", WholeGrid: c.scope != "cta" && c.scope != "cluster"}
	b.program.FencesGrid = b.program.FencesGrid || reach.Strong && reach.WholeGrid
	b.emit(Op{Kind: Fence, Ordering: reach})
}

func (b *builder) fence(m modifiers) {
	// Proxies and the initialising of mbarriers concern engines and clusters that this device does not have.
	if m.take("proxy", "mbarrier_init") != "" {
		return
	}
	if c := m.takeConsistency(); b.understood(m, c.scope != "") && b.operands(0) {
		b.emitFence(c)
	}
}

func (b *builder) atom(m modifiers) { b.atomic(m, 1) }

func (b *builder) red(m modifiers) { b.atomic(m, 0) }

// atomic lowers atom, which has one result, and red, which has none.
func (b *builder) atomic(m modifiers, results int) {
	op, _ := m.takeElements(Atomic)
	t, c := op.Type, m.takeConsistency()
	m.take("noftz")
	operation := m.take("add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec")
	op.Update, op.UpdateShared = isa.Atomic(operation, t, true), isa.Atomic(operation, t, false)
	values := 1
	if operation == "cas" {
		values++
	}
	policies := m.takeHints()
	writable := MayBeGlobal(op.Space) || op.Space == ptx.Shared
	fits := op.Count == 1 || values == 1 && op.Count*t.Bytes() <= maxAccessBytes
	if op.Whole {
		fits = operation == "cas" || operation == "exch"
	}
	if !b.understood(m, op.Update != nil && writable && fits) || !b.operands(results+1+values+policies) {
		return
	}
	o := b.in.Operands
	b.address(&op, o[results])
	for _, vector := range o[results+1:][:values] {
		op.Src = append(op.Src, b.values(&op, vector, b.fittedSource, exactly)...)
	}
	if results > 0 && o[0].Name != "_" {
		op.Dst = b.values(&op, o[0], b.destination, exactly)
	}
	if b.err != nil {
		return
	}
	op.Strong, op.Overwrites = true, operation == "exch"
	op.Counts = slices.Contains([]string{"add", "inc", "dec"}, operation)
	b.program.Polls = true
	b.markPeeks(&op)
	b.release(c)
	b.emitWrite(op, operation != "cas")
	b.acquire(c)
}

// emitWrite puts a write between two pauses if it may be that of a flag for other blocks.
func (b *builder) emitWrite(op Op, flag bool) {
	pause := func() {
		if rest := (&Block{}); flag && MayBeGlobal(op.Space) {
			b.block.Pauses = true
			b.finish(Jump, rest, rest)
		}
	}
	pause()
	b.emit(op)
	pause()
}

// opIndex finds an op while its block still grows.
type opIndex struct {
	block *Block
	index int
}

// markPeeks excuses the plain load with which a loop around atomicCAS starts, or which spares an atomicMax.
// The two may hold one address in different registers, so any load that could be such a one is excused.
func (b *builder) markPeeks(atomic *Op) {
	for _, at := range b.guesses[max(len(b.guesses)-maxGuesses, 0):] {
		load := &at.block.Ops[at.index]
		if load.Src[0] == atomic.Src[0] {
			load.Peek = load.Peek || load.Offset == atomic.Offset
		} else if !atomic.Counts {
			load.Peek = load.Peek || load.Space == atomic.Space || load.Space == Generic || atomic.Space == Generic
		}
	}
}
