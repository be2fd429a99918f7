package lower

import (
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/device/cpu/tensor"
	"github.com/warpcup/warpcup/internal/ptx"
)

func (b *builder) wmma(m modifiers) {
	switch m.take("mma", "load", "store") {
	case "mma":
		b.product(tensor.WMMA, m)
	case "load":
		b.loadFragment(m)
	case "store":
		b.storeFragment(m)
	default:
		b.unknown()
	}
}

// transfer is a wmma.load or a wmma.store, made of the accesses that ptxas makes of it.
type transfer struct {
	tensor.Fragment
	*builder
	// access has the kind, the space, the offset and the matrix's address.
	access      Op
	elementBits int
	register    isa.Type
	// pointer is the type of the address, and pitch the stride in bytes.
	pointer isa.Type
	pitch   Slot
	// origin is each lane's address in the first tile, and strides has it moved on by so many strides.
	origin  Slot
	strides map[int]Slot
}

// newTransfer reads the modifiers, the address and the stride. It returns nil after an error.
func (b *builder) newTransfer(kind Kind, matrix string, m modifiers, address int) *transfer {
	layout, shape, types := m.take("row", "col"), m.takeShape(), m.takeElementTypes()
	t := &transfer{builder: b, access: Op{Kind: kind, Space: m.takeSpace()}, strides: map[int]Slot{}}
	known := m.takeWholeWarp() && matrix != "" && layout != "" && len(types) == 1
	if known {
		t.Fragment, known = tensor.FragmentOf(min(matrix[0], 'c'), shape, types[0], layout == "row")
	}
	if !b.understood(m, known && slices.Contains([]ptx.Space{Generic, ptx.Global, ptx.Shared}, t.access.Space)) {
		return nil
	}
	o := b.in.Operands
	if len(o) != 3 && !b.operands(2) {
		return nil
	}
	b.requireWarp()
	stride := b.word(t.Stride)
	if len(o) == 3 {
		stride = b.source(o[2], isa.U32)
	}
	if b.address(&t.access, o[address]); b.err != nil {
		return nil
	}
	t.elementBits, t.register = types[0].Bits(), registerType(types[0])
	// Where the hardware uses ldmatrix, it reads whole lines.
	wholeLines := t.access.Space == ptx.Shared && matrix < "c" && t.elementBits <= 16 && (!t.Crossed || t.transposed())
	t.locate(stride)
	if wholeLines {
		t.requireWholeLines()
	}
	return t
}

// transposed reports whether tiles are moved as they lie in memory, and turned in registers.
func (t *transfer) transposed() bool { return t.Crossed && t.elementBits == 16 }

func (t *transfer) bytes(elements int) int { return elements * t.elementBits / 8 }

func (t *transfer) arithmetic(operation string, x, y Slot) Slot {
	return t.apply(operation+"."+t.pointer.String(), x, y)
}

func (t *transfer) times(x Slot, factor int) Slot {
	return t.arithmetic("mul.lo", x, t.constant(uint64(factor), t.pointer))
}

func (t *transfer) asPointer(x Slot) Slot { return t.widened(x, t.pointer) }

// line returns the index of a lane's line in a tile.
func (t *transfer) line() Slot {
	return t.asPointer(t.apply("div.u32", t.laneIndex(), t.word(tensor.LineLanes)))
}

func (t *transfer) locate(stride Slot) {
	base := t.access.Src[0]
	if t.pointer = isa.U32; t.program.Registers[base].Wide {
		t.pointer = isa.U64
	}
	if t.elementBits < 8 {
		stride = t.apply("div.u32", stride, t.word(8/t.elementBits))
	}
	t.pitch = t.times(t.asPointer(stride), max(t.bytes(1), 1))
	member := t.asPointer(t.apply("rem.u32", t.laneIndex(), t.word(tensor.LineLanes)))
	var strides, within Slot
	if t.Crossed && !t.transposed() {
		strides, within = t.times(member, t.Run), t.times(t.line(), t.bytes(1))
	} else {
		strides, within = t.line(), t.times(member, t.bytes(t.Run))
	}
	t.origin = t.arithmetic("add", base, t.arithmetic("add", t.arithmetic("mul.lo", strides, t.pitch), within))
	t.strides[0] = t.origin
}

// requireWholeLines faults where ldmatrix would: if the lines are not aligned, it reads one as a vector.
func (t *transfer) requireWholeLines() {
	start := t.arithmetic("add", t.access.Src[0], t.constant(uint64(t.access.Offset), t.pointer))
	excess := func(x Slot) Slot { return t.arithmetic("rem", x, t.constant(lineBytes, t.pointer)) }
	t.when(t.arithmetic("setp.ne", t.arithmetic("add", excess(start), excess(t.pitch)), t.constant(0, t.pointer)), func() {
		line := t.arithmetic("add", start, t.arithmetic("mul.lo", t.line(), t.pitch))
		t.emit(Op{
			Kind: Load, Space: t.access.Space, Type: isa.B32, Count: tensor.LineLanes,
			Src: []Slot{line}, Dst: t.temporaries(tensor.LineLanes, isa.B32),
		})
	})
}

// accessAt moves each lane's values, so many strides and elements on from its origin.
func (t *transfer) accessAt(strides, elements int, ty isa.Type, values ...Slot) {
	if _, ok := t.strides[strides]; !ok {
		t.strides[strides] = t.arithmetic("add", t.origin, t.times(t.pitch, strides))
	}
	op := t.access
	op.Type, op.Count, op.Src = ty, len(values), []Slot{t.strides[strides]}
	op.Offset += int64(t.bytes(elements))
	if op.Kind == Load {
		op.Dst = slices.Clone(values)
	} else {
		op.Src = append(op.Src, values...)
	}
	t.emit(op)
}

// accessTiles moves the registers that are not repeats.
func (t *transfer) accessTiles(registers []Slot) {
	each := len(registers) / len(t.Tiles)
	for i, tile := range t.Tiles {
		run := registers[i*each:][:each]
		switch {
		case !t.Crossed:
			t.accessAt(tile.Line, tile.Element, t.register, run...)
		case t.transposed():
			t.accessAt(tile.Element, tile.Line, t.register, run...)
		case t.elementBits == 8:
			t.loadBytes(tile, run[0])
		default:
			for k, value := range run {
				t.accessAt(tile.Element+k, tile.Line, t.register, value)
			}
		}
	}
}

func (t *transfer) loadBytes(tile tensor.Tile, dst Slot) {
	bytes, packed := t.temporaries(t.Run, isa.B32), t.word(0)
	for k, value := range bytes {
		t.accessAt(tile.Element+k, tile.Line, isa.Type{Kind: 'u', Bits: 8}, value)
		packed = t.apply("or.b32", packed, t.apply("shl.b32", value, t.word(8*k)))
	}
	t.emitRow(isa.Lookup("mov.b32"), dst, packed)
}

func (t *transfer) transpose(dst, src []Slot) {
	t.collective(tensor.Transpose(len(src)), dst, src)
}

func (b *builder) loadFragment(m modifiers) {
	matrix := m.take("a", "b", "c")
	t := b.newTransfer(Load, matrix, m, 1)
	if t == nil {
		return
	}
	registers := b.resultFragment("its result", b.in.Operands[0], t.Registers, t.register)
	distinct := len(t.Tiles) * t.bytes(t.Run) / t.register.Bytes()
	if t.transposed() {
		loaded := b.temporaries(distinct, t.register)
		t.accessTiles(loaded)
		t.transpose(registers[:distinct], loaded)
	} else {
		t.accessTiles(registers[:distinct])
	}
	for i, repeat := range registers[distinct:] {
		b.emitRow(isa.Lookup("mov.b32"), repeat, registers[i%distinct])
	}
}

func (b *builder) storeFragment(m modifiers) {
	matrix := m.take("d")
	t := b.newTransfer(Store, matrix, m, 0)
	if t == nil {
		return
	}
	values := b.sourceFragment("D", b.in.Operands[1], t.Registers, t.register)
	if t.transposed() {
		turned := b.temporaries(len(values), t.register)
		t.transpose(turned, values)
		values = turned
	}
	t.accessTiles(values)
	b.gatherWarp()
}
