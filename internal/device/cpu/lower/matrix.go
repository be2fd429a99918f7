package lower

import (
	"fmt"
	"math"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/device/cpu/tensor"
	"github.com/warpcup/warpcup/internal/ptx"
)

// lineBytes is the size of a tile's line in A and B, and of a row that ldmatrix reads.
const lineBytes = 16

func matrixStatements() map[string]statement {
	return map[string]statement{
		"mma": (*builder).mma, "wmma": (*builder).wmma,
		"ldmatrix": (*builder).ldmatrix, "stmatrix": (*builder).stmatrix, "movmatrix": (*builder).movmatrix,
	}
}

// takeWholeWarp removes .sync and .aligned, and reports whether both were there.
func (m *modifiers) takeWholeWarp() bool { return m.take("sync") != "" && m.take("aligned") != "" }

// takeShape removes a word such as m16n8k16, and returns zeros if there is none.
func (m *modifiers) takeShape() (s tensor.Shape) {
	const pattern = "m%dn%dk%d"
	for _, word := range *m {
		if _, err := fmt.Sscanf(word, pattern, &s.M, &s.N, &s.K); err == nil && word == fmt.Sprintf(pattern, s.M, s.N, s.K) {
			m.take(word)
			return s
		}
	}
	return tensor.Shape{}
}

func (m *modifiers) takeElementTypes() (types []tensor.Type) {
	*m = slices.DeleteFunc(*m, func(word string) bool {
		t := tensor.Type(word)
		if t.Bits() > 0 {
			types = append(types, t)
		}
		return t.Bits() > 0
	})
	return types
}

// registerType returns the type of the registers that hold such elements.
func registerType(t tensor.Type) isa.Type {
	switch t {
	case tensor.F32:
		return isa.F32
	case tensor.F64:
		return isa.F64
	default:
		return isa.B32
	}
}

// gatherWarp waits for all lanes of the warp. It also ends an instruction whose lanes have parted, or have stored what any may read next.
func (b *builder) gatherWarp() { b.wait(Gather, b.constant(math.MaxUint32, isa.B32)) }

// requireWarp is gatherWarp for an instruction that starts with an access, and fails a warp that lacks lanes.
func (b *builder) requireWarp() {
	b.gatherWarp()
	b.collective(tensor.Whole, nil, nil)
}

// collective copies the slots, because each op's are renamed in place.
func (b *builder) collective(op *tensor.Op, dst, src []Slot) {
	b.emit(Op{Kind: Collective, Matrix: op, Dst: slices.Clone(dst), Src: slices.Clone(src)})
}

func (b *builder) laneIndex() Slot { return b.fixedSlot(Register{Role: LaneIndex}) }

// fragment returns the slots of a matrix's registers, which is so many whatever the operand has.
func (b *builder) fragment(name string, o ptx.Operand, count int, slot func(ptx.Operand) Slot) []Slot {
	slots, elements := make([]Slot, count), b.elements(o)
	if len(elements) != count {
		b.invalid("%.80s has %s in %d registers of each thread, but %d are given; write them as {a, b}", b.in.Opcode, name, count, len(elements))
		return slots
	}
	for i, element := range elements {
		slots[i] = slot(element)
	}
	return slots
}

func (b *builder) sourceFragment(name string, o ptx.Operand, count int, t isa.Type) []Slot {
	return b.fragment(name, o, count, func(element ptx.Operand) Slot { return b.source(element, t) })
}

func (b *builder) resultFragment(name string, o ptx.Operand, count int, t isa.Type) []Slot {
	return b.fragment(name, o, count, func(element ptx.Operand) Slot { return b.destination(element, t, exactly) })
}

func (b *builder) mma(m modifiers) {
	if m.take("sp", "sp::ordered_metadata") != "" {
		b.product(tensor.Sparse, m)
	} else {
		b.product(tensor.Dense, m)
	}
}

// takeForm reads the modifiers of a product, and reports whether they make one that exists.
func (m *modifiers) takeForm(family tensor.Family) (tensor.Form, bool) {
	aLayout, bLayout := m.take("row", "col"), m.take("row", "col")
	f := tensor.Form{
		Family: family, Shape: m.takeShape(), ColumnMajorA: aLayout == "col", RowMajorB: bLayout == "row",
		Saturate: m.take("satfinite") != "", Bitwise: m.take("and", "xor"), Rounding: m.take("rn", "rz", "rm", "rp"),
	}
	types := m.takeElementTypes()
	if family == tensor.WMMA && len(types) == 2 {
		types = slices.Insert(types, 1, tensor.F16, tensor.F16)
	}
	if len(types) != 4 || bLayout == "" || f.Bitwise != "" && m.take("popc") == "" || !m.takeWholeWarp() {
		return f, false
	}
	f.D, f.A, f.B, f.C = types[0], types[1], types[2], types[3]
	return f, f.Exists()
}

func (b *builder) product(family tensor.Family, m modifiers) {
	f, exists := m.takeForm(family)
	count := 4
	if family == tensor.Sparse {
		count = 6
	}
	if !b.understood(m, exists) || !b.operands(count) {
		return
	}
	o := b.in.Operands
	dCount, aCount, bCount, cCount := f.Registers()
	b.gatherWarp()
	sources := slices.Concat(
		b.sourceFragment("A", o[1], aCount, registerType(f.A)),
		b.sourceFragment("B", o[2], bCount, registerType(f.B)),
		b.sourceFragment("C", o[3], cCount, registerType(f.C)))
	if family == tensor.Sparse {
		if o[5].Kind != ptx.Integer || o[5].Value < 0 || o[5].Value >= int64(f.Selectors()) {
			b.invalid("the last operand of %.80s selects the threads with the metadata; write a number from 0 to %d", b.in.Opcode, f.Selectors()-1)
			return
		}
		f.Selector, sources = int(o[5].Value), append(sources, b.source(o[4], isa.B32))
	}
	b.collective(f.Op(), b.resultFragment("D", o[0], dCount, registerType(f.D)), sources)
}

func (b *builder) movmatrix(m modifiers) {
	known := m.takeWholeWarp() && m.take("m8n8") != "" && m.take("trans") != "" && m.take("b16") != ""
	if b.understood(m, known) && b.operands(2) {
		b.gatherWarp()
		source := b.source(b.in.Operands[1], isa.B32)
		b.collective(tensor.Transpose(1), []Slot{b.destination(b.in.Operands[0], isa.B32, exactly)}, []Slot{source})
	}
}

// rowAccess reads the modifiers of ldmatrix or stmatrix, and gives the access of a lane that names a row.
func (b *builder) rowAccess(kind Kind, m modifiers) (op Op, tiles int, transposed bool) {
	op = Op{Kind: kind, Type: isa.B32, Count: tensor.LineLanes, Space: m.takeSpace()}
	tiles, transposed = map[string]int{"x1": 1, "x2": 2, "x4": 4}[m.take("x1", "x2", "x4")], m.take("trans") != ""
	known := m.takeWholeWarp() && m.take("m8n8") != "" && m.take("b16") != ""
	if b.understood(m, known && tiles > 0 && (op.Space == ptx.Shared || op.Space == Generic)) {
		b.operands(2)
	}
	return op, tiles, transposed
}

// rowAddress is address for an access that only reaches shared memory, even with a generic address.
func (b *builder) rowAddress(op *Op, o ptx.Operand) {
	if b.address(op, o); op.Space == Generic {
		op.Space, op.Offset = ptx.Shared, op.Offset-int64(b.linker.Window(ptx.Shared))
	}
}

// accessRows has the access made by the lanes that name a row of so many tiles. The addresses of the others do not count.
func (b *builder) accessRows(op Op, tiles int) {
	if tiles*tensor.Lines == tensor.Lanes {
		if b.emit(op); op.Kind == Store {
			b.gatherWarp()
		}
		return
	}
	for _, dst := range op.Dst {
		// Without a write in every lane, the register would count as needed from the kernel's start.
		b.emitRow(isa.Lookup("mov.b32"), dst, b.word(0))
	}
	b.when(b.apply("setp.lt.u32", b.laneIndex(), b.word(tiles*tensor.Lines)), func() { b.emit(op) })
	b.gatherWarp()
}

func (b *builder) ldmatrix(m modifiers) {
	op, tiles, transposed := b.rowAccess(Load, m)
	if b.err != nil {
		return
	}
	b.requireWarp()
	b.rowAddress(&op, b.in.Operands[1])
	op.Dst = b.temporaries(op.Count, op.Type)
	b.accessRows(op, tiles)
	b.collective(tensor.Spread(tiles, transposed), b.resultFragment("its result", b.in.Operands[0], tiles, op.Type), op.Dst)
}

func (b *builder) stmatrix(m modifiers) {
	op, tiles, transposed := b.rowAccess(Store, m)
	if b.err != nil {
		return
	}
	b.gatherWarp()
	rows := b.temporaries(op.Count, op.Type)
	b.collective(tensor.Collect(tiles, transposed), rows, b.sourceFragment("its values", b.in.Operands[1], tiles, op.Type))
	b.rowAddress(&op, b.in.Operands[0])
	op.Src = append(op.Src, rows...)
	b.accessRows(op, tiles)
}
