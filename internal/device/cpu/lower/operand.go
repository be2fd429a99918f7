package lower

import (
	"math"
	"regexp"
	"strings"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/ptx"
)

// registerName is one register of a family, or one component of a vector register.
type registerName struct {
	declaration *ptx.Variable
	name        string
	component   int
}

var components = map[string]int{"x": 0, "y": 1, "z": 2, "w": 3, "r": 0, "g": 1, "b": 2, "a": 3}

// selector picks bytes or halves of a video instruction's register.
var selector = regexp.MustCompile(`^[bh][0-7]{1,4}$`)

func (b *builder) newSlot(r Register) Slot {
	b.program.Registers = append(b.program.Registers, r)
	return Slot(len(b.program.Registers) - 1)
}

func (b *builder) temporary(t isa.Type) Slot { return b.newSlot(Register{Wide: t.Wide()}) }

func (b *builder) temporaries(count int, t isa.Type) (slots []Slot) {
	for range count {
		slots = append(slots, b.temporary(t))
	}
	return slots
}

func (b *builder) fixedSlot(r Register) Slot {
	slot, ok := b.fixed[r]
	if !ok {
		slot = b.newSlot(r)
		b.fixed[r] = slot
	}
	return slot
}

func (b *builder) constant(value uint64, t isa.Type) Slot {
	if !t.Wide() {
		value &= math.MaxUint32
	}
	return b.fixedSlot(Register{Wide: t.Wide(), Role: Constant, Value: value})
}

func (b *builder) word(value int) Slot { return b.constant(uint64(value), isa.U32) }

// fit says how wide a register may be for an operand's type.
type fit bool

const (
	exactly fit = false
	// orWider is the licence of ld, st and cvt.
	orWider fit = true
)

// variable returns the declaration of a name, which for a register may have a component's suffix.
func (b *builder) variable(name string) *ptx.Variable {
	base, _, dotted := strings.Cut(name, ".")
	v := b.in.Variable(base)
	if v != nil && dotted && v.Space != ptx.Register {
		b.unsupported("the component %.80s of a variable in memory", name)
	}
	return v
}

// register returns the slot of a declared register that suits the type.
func (b *builder) register(name string, t isa.Type, fit fit) Slot {
	v := b.variable(name)
	if v == nil {
		b.undeclared(name)
		return 0
	}
	base, suffix, dotted := strings.Cut(name, ".")
	component, named := components[suffix]
	declared, known := isa.TypeNamed(string(v.Type))
	switch {
	case v.Space != ptx.Register:
		b.invalid("%.80s is a .%s variable and not a register; reach it with ld or st", name, v.Space)
	case v.Type == "b128":
		b.invalid("%.80s is a .b128 register, but %.80s needs .%s there; take it apart with mov.b128", name, b.in.Opcode, t)
	case !known || v.Array:
		b.unsupported("the register %.80s of type .%s", name, v.Type)
	case dotted && v.Vector == 1 && strings.HasPrefix(b.in.Opcode, "v") && selector.MatchString(suffix):
		b.unsupported("the selector .%s of %.80s", suffix, b.in.Opcode)
	case dotted != (v.Vector > 1) || dotted && (!named || int64(component) >= v.Vector):
		b.invalid("%.80s is neither a scalar register nor a component of a vector register", name)
	case !suits(declared, t, fit):
		b.invalid("%.80s is a .%s register, but %.80s needs .%s there; declare it so, or convert it with cvt", name, declared, b.in.Opcode, t)
	}
	return b.registerSlot(b.frame, registerName{v, base, component})
}

func (b *builder) registerSlot(f *frame, name registerName) Slot {
	slot, ok := f.registers[name]
	if !ok {
		slot = b.newSlot(Register{Wide: name.declaration.Type.Bytes() > 4})
		f.registers[name] = slot
	}
	return slot
}

func suits(register, operand isa.Type, fit fit) bool {
	if register == isa.F16x2 && !operand.Float() {
		register = isa.B32
	}
	if register.Kind != 'b' && operand.Kind != 'b' && register.Float() != operand.Float() {
		return false
	}
	return register.Bits == operand.Bits || fit == orWider && register.Bits > operand.Bits && (!register.Float() || !operand.Float())
}

func (b *builder) source(o ptx.Operand, t isa.Type) Slot { return b.fittedSource(o, t, exactly) }

func (b *builder) fittedSource(o ptx.Operand, t isa.Type, fit fit) Slot {
	switch {
	case o.IsLiteral():
		return b.literal(o, t)
	case o.Kind == ptx.Element && !t.Float() && t.Bits >= 32:
		element := b.element(o, false)
		if t.Wide() {
			return element
		}
		return b.apply("cvt.u32.u64", element)
	case o.Minus:
		b.unsupported("this form of operand of %.80s", b.in.Opcode)
		return 0
	case o.Kind != ptx.Symbol || o.Not && t != isa.Pred:
		b.invalid("%.80s needs a register or a number where it has something else; check its operands", b.in.Opcode)
		return 0
	case o.Not:
		return b.apply("not.pred", b.register(o.Name, t, fit))
	}
	if address, ok := b.symbolAddress(o, t); ok {
		return address
	}
	if o.Value != 0 {
		b.unsupported("a register plus a constant as an operand of %.80s", b.in.Opcode)
	}
	if isSpecial(o.Name) {
		return b.special(o.Name, t)
	}
	return b.register(o.Name, t, fit)
}

func (b *builder) literal(o ptx.Operand, t isa.Type) Slot {
	switch {
	case t == isa.Pred && o.Value != 0:
		return b.constant(1, t)
	case t.Paired() || t.Float() && t != isa.F32 && t != isa.F64:
		b.invalid("%.80s takes no number as a .%s; put its bits in a register with mov.b%d first", b.in.Opcode, t, t.Bits)
	case t.Float() && o.Kind == ptx.Integer:
		b.invalid("%.80s needs a floating-point number; write %d.0", b.in.Opcode, o.Value)
	case !t.Float() && t.Kind != 'b' && o.Kind != ptx.Integer:
		b.invalid("%.80s needs a whole number where it has a floating-point one", b.in.Opcode)
	}
	return b.constant(o.Bits(ptx.Type(t.String())), t)
}

func (b *builder) destination(o ptx.Operand, t isa.Type, fit fit) Slot {
	switch {
	case o.Kind != ptx.Symbol || o.Not || o.Minus || o.Value != 0 || isSpecial(o.Name):
		b.invalid("%.80s needs a declared register for its result; check the order of its operands", b.in.Opcode)
		return 0
	case o.Name == "_":
		return b.temporary(t)
	}
	return b.register(o.Name, t, fit)
}

// elements returns the operands of {a, b}, of a vector register, or a scalar by itself.
func (b *builder) elements(o ptx.Operand) []ptx.Operand {
	if o.Kind == ptx.Vector {
		return o.Elements
	}
	count := int64(1)
	if v := b.in.Variable(o.Name); v != nil && v.Space == ptx.Register {
		count = min(v.Vector, 4)
	} else if isSpecial(o.Name + ".x") {
		count = 4
	}
	if o.Kind != ptx.Symbol || count == 1 {
		return []ptx.Operand{o}
	}
	var parts []ptx.Operand
	for _, suffix := range []string{".x", ".y", ".z", ".w"}[:count] {
		parts = append(parts, ptx.Operand{Name: o.Name + suffix})
	}
	return parts
}

// pair returns the operands of a|b, or a and the sink.
func pair(o ptx.Operand) (first, second ptx.Operand) {
	if o.Kind == ptx.Pair {
		return o.Elements[0], o.Elements[1]
	}
	return o, ptx.Operand{Name: "_"}
}
