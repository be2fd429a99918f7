package lower

import (
	"strings"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/ptx"
)

func (b *builder) emitRow(row *isa.Row, dst Slot, sources ...Slot) Slot {
	b.emit(Op{Kind: Compute, Row: row, Dst: []Slot{dst}, Src: sources}, row.Issue)
	return dst
}

// apply computes an opcode into a new temporary.
func (b *builder) apply(opcode string, sources ...Slot) Slot {
	row := isa.Lookup(opcode)
	return b.emitRow(row, b.temporary(row.Result), sources...)
}

// move copies a value of the type between slots of any width.
func (b *builder) move(t isa.Type, dst, src Slot) {
	row := isa.Lookup("mov." + t.String())
	if row == nil {
		row = isa.Unpack(t, t, 0)
	}
	b.emitRow(b.resized(row, dst, src), dst, src)
}

// resized drops a row's loop and law, which rely on the widths of its types, if a register is wider.
func (b *builder) resized(row *isa.Row, dst, src Slot) *isa.Row {
	if b.program.Registers[dst].Wide == row.Result.Wide() && b.program.Registers[src].Wide == row.Sources[0].Wide() {
		return row
	}
	return &isa.Row{Result: row.Result, Sources: row.Sources, Eval: row.Eval, Issue: row.Issue}
}

func (b *builder) compute(row *isa.Row) {
	count := 1 + len(row.Sources) + row.Literals
	if row.Then != nil {
		count++
	}
	isExtremum := strings.HasPrefix(b.in.Opcode, "min.") || strings.HasPrefix(b.in.Opcode, "max.")
	if isExtremum && row.Result == isa.F32 && len(b.in.Operands) == count+1 {
		b.unsupported("%s of three values", b.in.Opcode)
	}
	if !b.operands(count) || row.Law == isa.Move && b.vectorMove(row.Result) {
		return
	}
	operands := b.in.Operands
	fit := fit(strings.HasPrefix(b.in.Opcode, "cvt."))
	sources := make([]Slot, len(row.Sources))
	for i, t := range row.Sources {
		sources[i] = b.fittedSource(operands[1+i], t, fit)
	}
	if row.Literals > 0 {
		row = b.bind(row, operands[count-row.Literals:])
	}
	if row.Then != nil || operands[0].Kind == ptx.Pair && row.Result == isa.Pred {
		b.computeInSteps(row, sources)
		return
	}
	if dst := b.destination(operands[0], row.Result, fit); b.err == nil {
		b.emitRow(b.resized(row, dst, sources[0]), dst, sources...)
	}
}

// computeInSteps lowers a chained row, and setp with a second result for the opposite comparison.
func (b *builder) computeInSteps(row *isa.Row, sources []Slot) {
	operands := b.in.Operands
	results := []Slot{b.emitRow(row, b.temporary(row.Result), sources...)}
	destinations := operands[:1]
	if operands[0].Kind == ptx.Pair && row.Result == isa.Pred {
		results = append(results, b.apply("not.pred", results[0]))
		destinations = operands[0].Elements
	}
	last, extra := isa.Lookup("mov.pred"), []Slot(nil)
	if row.Then != nil {
		last = row.Then
		extra = []Slot{b.source(operands[len(operands)-1], last.Sources[1])}
		if len(results) > 1 {
			// The first result may overwrite the operand that the second still needs.
			extra[0] = b.apply("mov.pred", extra[0])
		}
	}
	for i, result := range results {
		b.emitRow(last, b.destination(destinations[i], last.Result, exactly), append([]Slot{result}, extra...)...)
	}
}

func (b *builder) bind(row *isa.Row, literals []ptx.Operand) *isa.Row {
	values := make([]uint64, len(literals))
	for i, o := range literals {
		if o.Kind != ptx.Integer {
			b.unsupported("%s with a register among its last %d operands", b.in.Opcode, len(literals))
		}
		values[i] = uint64(o.Value)
	}
	bound := *row
	bound.Eval = row.Bind(values)
	return &bound
}

// vectorMove lowers a mov that packs or unpacks a vector, and reports whether it was one.
func (b *builder) vectorMove(whole isa.Type) bool {
	to, from := b.elements(b.in.Operands[0]), b.elements(b.in.Operands[1])
	count := len(to) * len(from)
	if count == 1 {
		return false
	}
	if count != 2 && count != 4 || len(to) == len(from) || whole.Kind != 'b' || whole.Bytes() < count {
		b.invalid("%s cannot move between %d and %d registers; use a .b type and a vector of 2 or 4", b.in.Opcode, len(to), len(from))
		return true
	}
	part := isa.Type{Kind: 'b', Bits: whole.Bits / uint8(count)}
	if len(from) == 1 {
		packed := b.source(from[0], whole)
		for i, o := range to {
			b.emitRow(isa.Unpack(whole, part, uint8(i)*part.Bits), b.destination(o, part, exactly), packed)
		}
		return true
	}
	packed := b.source(from[0], part)
	for i, o := range from[1:] {
		packed = b.emitRow(isa.Pack(whole, part, uint8(i+1)*part.Bits), b.temporary(whole), packed, b.source(o, part))
	}
	b.emitRow(isa.Lookup(b.in.Opcode), b.destination(to[0], whole, exactly), packed)
	return true
}
