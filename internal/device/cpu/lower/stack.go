package lower

import (
	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/ptx"
)

const (
	// stackVariable names the local memory that has the variables of recursive functions, and what alloca gives.
	stackVariable = "the stack"
	// StackAlignment is what the stack pointer is a multiple of.
	StackAlignment = 16
	// spareStack is the bytes that a thread has beyond one call of each routine. A GPU's default is 1 KiB in all.
	spareStack = 8 << 10
	// maxStack bounds the host's memory for saved registers.
	maxStack = 128 << 10
)

// stack is a thread's stack, which grows up from offset 0. Saved registers take
// room in it but are kept elsewhere, so no stray write can change where a call returns.
type stack struct {
	// pointer is the first free offset, limit the last, and bottom the local address of offset 0.
	pointer, limit, bottom Slot
	made                   bool
	// addressed is the first instruction that needs bottom.
	addressed  *Origin
	stackBytes int64
	routines   []*routine
	carriers   []Slot
}

func roundUp(bytes, alignment int64) int64 { return (bytes + alignment - 1) / alignment * alignment }

// lateConstant returns a constant whose value is filled in once it is known.
func (b *builder) lateConstant(t isa.Type) Slot {
	return b.newSlot(Register{Wide: t.Wide(), Role: Constant})
}

func (b *builder) stackPointer() Slot {
	if !b.made {
		b.made = true
		b.pointer, b.limit, b.bottom = b.temporary(isa.U32), b.lateConstant(isa.U32), b.lateConstant(isa.U32)
	}
	return b.pointer
}

// placeStack sizes the stack, if there is one, and makes the kernel start with it empty.
func (b *builder) placeStack(kernel *Block) {
	if !b.made {
		return
	}
	bytes := min(spareStack+b.stackBytes, maxStack)
	b.program.Registers[b.limit].Value = uint64(bytes)
	if b.addressed != nil {
		b.origin = *b.addressed
		b.program.Registers[b.bottom].Value = b.addressOf(&ptx.Variable{
			Name: stackVariable, Space: ptx.Local, Type: "b8", Vector: 1, Length: bytes, Align: StackAlignment,
		})
	}
	rest := kernel.Ops
	b.block, kernel.Ops = kernel, nil
	b.emit(Op{Kind: Runtime, Service: EmptyStack, Dst: []Slot{b.pointer}})
	kernel.Ops = append(kernel.Ops, rest...)
}

// stackAddress turns an offset in the stack into a local address of 32 bits.
func (b *builder) stackAddress(offset Slot) Slot {
	if b.addressed == nil {
		b.addressed = new(b.origin)
	}
	return b.apply("add.u32", offset, b.bottom)
}

// frameAddress returns the local address that a variable has in this call of a recursive function.
func (b *builder) frameAddress(v *ptx.Variable) Slot {
	f := b.frame
	offset, placed := f.offsets[v]
	slack := max(v.Align-StackAlignment, 0)
	if !placed {
		offset = roundUp(f.bytes, min(v.Align, StackAlignment))
		f.offsets[v], f.bytes = offset, offset+slack+v.Bytes()
	}
	if f.bytes > maxStack/2 {
		b.unsupported("a recursive function with more than %d bytes of local variables", maxStack/2)
	}
	at := b.apply("add.u32", f.base, b.constant(uint64(offset+slack), isa.U32))
	if slack > 0 {
		at = b.apply("and.b32", at, b.constant(uint64(-v.Align), isa.U32))
	}
	return b.stackAddress(at)
}

// stackType reads the modifiers of alloca, stacksave and stackrestore.
func (b *builder) stackType(m modifiers, operands int) (isa.Type, bool) {
	t, _ := m.takeType()
	return t, b.understood(m, t == isa.U32 || t == isa.U64) && b.operands(operands)
}

func (b *builder) widened(narrow Slot, t isa.Type) Slot {
	if t.Wide() {
		return b.apply("cvt.u64.u32", narrow)
	}
	return narrow
}

func (b *builder) alloca(m modifiers) {
	o := b.in.Operands
	t, ok := b.stackType(m, min(max(len(o), 2), 3))
	if !ok {
		return
	}
	alignment := int64(StackAlignment)
	if len(o) == 3 {
		if a := o[2].Value; o[2].Kind != ptx.Integer || a <= 0 || a&(a-1) != 0 || a > 1<<23 {
			b.invalid("the alignment of an alloca must be a number that is a power of two, up to 2^23")
		}
		alignment = max(alignment, o[2].Value)
	}
	pointer, at := b.stackPointer(), b.temporary(isa.U32)
	sources := []Slot{pointer, b.limit, b.source(o[1], t)}
	b.emit(Op{Kind: Runtime, Service: Alloca, Offset: alignment, Src: sources, Dst: []Slot{at, pointer}})
	if dst := b.destination(o[0], t, exactly); b.err == nil {
		b.assign(dst, b.widened(b.stackAddress(at), t))
	}
}

func (b *builder) stackSave(m modifiers) {
	if t, ok := b.stackType(m, 1); ok {
		pointer := b.widened(b.stackPointer(), t)
		b.assign(b.destination(b.in.Operands[0], t, exactly), pointer)
	}
}

func (b *builder) stackRestore(m modifiers) {
	if t, ok := b.stackType(m, 1); ok {
		pointer := b.stackPointer()
		b.move(isa.U32, pointer, b.source(b.in.Operands[0], t))
	}
}
