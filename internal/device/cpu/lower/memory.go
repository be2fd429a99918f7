package lower

import (
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/ptx"
)

// maxAccessBytes is the most that a thread reads or writes at once.
const maxAccessBytes = 16

// cacheHints change how fast an access is and never what it does.
var cacheHints = []string{
	"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc", "L2::64B", "L2::128B", "L2::256B",
	"L1::evict_normal", "L1::evict_unchanged", "L1::evict_first", "L1::evict_last", "L1::no_allocate",
	"L2::evict_normal", "L2::evict_first", "L2::evict_last",
}

func memoryStatements() map[string]statement {
	return map[string]statement{
		"ld": (*builder).load, "ldu": (*builder).load, "st": (*builder).store, "atom": (*builder).atom, "red": (*builder).red,
		"cvta": (*builder).cvta, "membar": (*builder).fence, "fence": (*builder).fence, "isspacep": (*builder).isspacep,
	}
}

func (m *modifiers) takeSpace() ptx.Space {
	word := m.take("global", "shared", "shared::cta", "local", "const", "param", "param::entry", "param::func")
	space, _, _ := strings.Cut(word, "::")
	return ptx.Space(space)
}

// takeHints removes the cache hints, and returns how many operands they add.
func (m *modifiers) takeHints() (operands int) {
	*m = slices.DeleteFunc(*m, func(word string) bool { return slices.Contains(cacheHints, word) })
	if m.take("L2::cache_hint") != "" {
		return 1
	}
	return 0
}

// access reads the modifiers of ld or st.
func (b *builder) access(kind Kind, m modifiers) (op Op, c consistency) {
	op, typed := m.takeElements(kind)
	t := op.Type
	c = m.takeConsistency()
	m.take("mmio")
	// Code from before the memory model passes flags through L2, with .cg or .cv. Such a store is a flag only where blocks wait.
	op.bypasses = m.take("cg", "cv") != "" && !slices.Contains(m, "nc")
	op.Strong = c.order != "" && c.order != "weak" || op.bypasses && kind == Load
	op.volatile = c.order == "volatile"
	b.program.Polls = b.program.Polls || op.Strong
	policies := m.takeHints()
	if b.understood(m, typed && t != isa.Pred && op.Count*t.Bytes() <= maxAccessBytes) {
		b.operands(2 + policies)
	}
	return op, c
}

// takeElements starts an op with its space and its elements. A .b128 is two of 64 bits.
func (m *modifiers) takeElements(kind Kind) (op Op, typed bool) {
	op = Op{Kind: kind, Space: m.takeSpace(), Count: 1}
	if op.Whole = m.take("b128") != ""; op.Whole {
		op.Type, op.Count = isa.B64, 2
		return op, true
	}
	if vector := m.take("v2", "v4", "v8"); vector != "" {
		op.Count = int(vector[1] - '0')
	}
	op.Type, typed = m.takeType()
	return op, typed
}

// values returns the slots of the operand that an access moves, as destination or fittedSource gives them.
func (b *builder) values(op *Op, o ptx.Operand, slot func(ptx.Operand, isa.Type, fit) Slot, fit fit) (slots []Slot) {
	if op.Whole {
		return b.halves(o)
	}
	values := b.elements(o)
	if len(values) != op.Count {
		b.invalid("%.80s moves %d values, but has %d here; write a vector as {a, b}", b.in.Opcode, op.Count, len(values))
	}
	for _, value := range values {
		slots = append(slots, slot(value, op.Type, fit))
	}
	return slots
}

// address gives the op its first source and its offset.
func (b *builder) address(op *Op, o ptx.Operand) {
	op.Offset, op.Space = o.Value, b.spaceOf(op.Space, o)
	var base Slot
	switch v := b.variable(o.Name); {
	case o.Kind == ptx.Element:
		base = b.element(o, op.Space == Generic)
	case o.Kind != ptx.Memory || len(o.Elements) > 0:
		b.invalid("%.80s needs an address in brackets, such as [%%rd1+4]; check the order of its operands", b.in.Opcode)
	case o.Name == "":
		base = b.constant(0, isa.U64)
	case v == nil:
		b.undeclared(o.Name)
	case v.Space == ptx.Register && v.Type.Bytes() == 2 && !MayBeGlobal(op.Space):
		b.unsupported("an address of 16 bits")
	case v.Space == ptx.Register && v.Type.Bytes() == 4 && !MayBeGlobal(op.Space):
		base = b.register(o.Name, isa.U32, exactly)
	case v.Space == ptx.Register:
		base = b.register(o.Name, isa.U64, exactly)
	case op.Space == Generic:
		base = b.variableAddress(v, b.linker.Window(v.Space), isa.U64)
	case op.Space == b.spaceOf(v.Space, o):
		base = b.variableAddress(v, 0, isa.U64)
	default:
		b.invalid("%.80s is in .%s memory, which %.80s does not reach; change the instruction's space", o.Name, v.Space, b.in.Opcode)
	}
	op.Src = []Slot{base}
}

func (b *builder) load(m modifiers) {
	op, c := b.access(Load, m)
	if b.err != nil {
		return
	}
	op.Dst = b.values(&op, b.in.Operands[0], b.destination, orWider)
	from := b.in.Operands[1]
	if v := b.variable(from.Name); op.Space == ptx.Parameter && b.isArgument(v) && from.Kind == ptx.Memory {
		b.loadArgument(v, from.Value, op.Type, op.Dst)
		return
	}
	b.address(&op, from)
	b.emit(op)
	if !op.Strong && op.Count == 1 {
		b.guesses = append(b.guesses, opIndex{b.block, len(b.block.Ops) - 1})
	}
	b.acquire(c)
}

func (b *builder) store(m modifiers) {
	op, c := b.access(Store, m)
	if b.err != nil {
		return
	}
	values := b.values(&op, b.in.Operands[1], b.fittedSource, orWider)
	to := b.in.Operands[0]
	if v := b.variable(to.Name); op.Space == ptx.Parameter && b.isArgument(v) && to.Kind == ptx.Memory {
		b.storeArgument(v, to.Value, op.Type, values)
		return
	}
	if b.spaceOf(op.Space, to) == ptx.Parameter || op.Space == ptx.Const {
		b.invalid("%.80s writes to .%s memory, which a kernel can only read", b.in.Opcode, op.Space)
	}
	b.release(c)
	b.address(&op, to)
	op.Src = append(op.Src, values...)
	b.emitWrite(op, op.Strong)
}

func (b *builder) cvta(m modifiers) {
	t, _ := m.takeType()
	fromGeneric := m.take("to") != ""
	space := m.takeSpace()
	if !b.understood(m, t == isa.U64 && space != Generic) || !b.operands(2) {
		return
	}
	shift := b.linker.Window(space)
	if fromGeneric {
		shift = -shift
	}
	sources := []Slot{b.source(b.in.Operands[1], t), b.constant(shift, t)}
	b.emitRow(isa.Lookup("add.u64"), b.destination(b.in.Operands[0], t, exactly), sources...)
}

func (b *builder) isspacep(m modifiers) {
	space := m.takeSpace()
	if b.understood(m, space != Generic) && b.operands(2) {
		o := b.in.Operands
		b.emit(Op{Kind: InSpace, Space: space, Src: []Slot{b.source(o[1], isa.U64)}, Dst: []Slot{b.destination(o[0], isa.Pred, exactly)}})
	}
}
