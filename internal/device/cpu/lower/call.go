package lower

import (
	"cmp"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/ptx"
)

func callStatements() map[string]statement {
	return map[string]statement{
		"call": (*builder).call, "ret": (*builder).ret, "brx": (*builder).indexedBranch,
		"alloca": (*builder).alloca, "stacksave": (*builder).stackSave, "stackrestore": (*builder).stackRestore,
	}
}

func (b *builder) ret(m modifiers) {
	m.take("uni")
	if b.frame.function.Kernel {
		b.leave(m, Return, nil)
	} else {
		b.leave(m, Jump, b.frame.after)
	}
}

func (b *builder) call(m modifiers) {
	m.take("uni")
	c, ok := b.in.Call()
	if !b.understood(m, true) {
		return
	}
	switch callee := b.module.Function(c.Callee); {
	case !ok || !c.Indirect && len(c.Rest) > 0:
		b.invalid("this call's operands are not in order; write it as in \"call (result), name, (first, second);\"")
	case c.Indirect:
		b.callThroughPointer(c)
	case callee == nil || callee.Kernel:
		b.invalid("%.80q is not a declared .func; check the spelling", c.Callee)
	case !takes(callee, c):
		b.invalid("%.80s takes %d arguments and gives %d results; the call has %d and %d",
			c.Callee, len(callee.Params), len(callee.Results), len(c.Arguments), len(c.Results))
	default:
		b.callFunction(callee, c)
	}
}

func (b *builder) callThroughPointer(c ptx.Call) {
	described := len(c.Rest) == 1
	if described && b.in.Variable(c.Rest[0].Name) == nil {
		_, described = b.in.Label(c.Rest[0].Name)
	}
	if !described {
		b.invalid("a call through a pointer ends with the label of a .callprototype or of .calltargets; add one")
		return
	}
	t := isa.U64
	if b.in.Variable(c.Callee).Type.Bytes() == 4 {
		t = isa.U32
	}
	pointer := b.register(c.Callee, t, exactly)
	targets := b.targets(b.in)
	slices.SortFunc(targets, func(f, g *ptx.Function) int { return cmp.Compare(FunctionAddress(f), FunctionAddress(g)) })
	ways := make([]way, len(targets))
	for i, f := range targets {
		ways[i] = way{FunctionAddress(f), &Block{}}
	}
	b.dispatchChecked(pointer, t, ways, BadCall)
	after := &Block{}
	for i := 0; i < len(targets) && b.err == nil; i++ {
		b.finish(Jump, after, ways[i].to)
		b.callFunction(targets[i], c)
	}
	b.finish(Jump, after, after)
}

func (b *builder) callFunction(f *ptx.Function, c ptx.Call) {
	var arguments, results []*parcel
	for i, o := range c.Arguments {
		arguments = append(arguments, b.actual(o, &f.Params[i], b.source))
	}
	for i, o := range c.Results {
		results = append(results, b.actual(o, &f.Results[i], func(o ptx.Operand, t isa.Type) Slot { return b.destination(o, t, exactly) }))
	}
	switch n := b.nodes[f]; {
	case b.err != nil:
	case !f.Defined:
		b.callLibrary(f, arguments, results)
	case n.once:
		b.callRoutine(n, arguments, results)
	default:
		callee := newFrame(n, new(b.origin))
		b.copyAll(b.formals(callee, f.Params), arguments)
		b.function(callee)
		b.copyAll(results, b.formals(callee, f.Results))
	}
}

// actual returns what a call passes or receives: a .param variable, or registers or a number as the formal's type suits.
func (b *builder) actual(o ptx.Operand, formal *ptx.Variable, slot func(ptx.Operand, isa.Type) Slot) *parcel {
	v := b.variable(o.Name)
	if b.isArgument(v) && o.Kind == ptx.Symbol {
		if formal.Bytes() != 0 && formal.Bytes() != v.Bytes() {
			b.invalid("%.80s has %d bytes, but the function's parameter %.80s has %d; declare them alike",
				v.Name, v.Bytes(), formal.Name, formal.Bytes())
		}
		return b.argument(b.frame, v)
	}
	t, known := isa.TypeNamed(string(formal.Type))
	elements := b.elements(o)
	if formal.Type.Bytes() > 8 {
		b.unsupported("the 128-bit parameter %.80s passed in a register", formal.Name)
	}
	if b.err != nil || !known || formal.Array || int64(len(elements)) != formal.Vector {
		b.invalid("the parameter %.80s cannot be passed like this; store it in a .param variable of the same type", formal.Name)
		return &parcel{}
	}
	p, bytes := &parcel{}, formal.Type.Bytes()
	for i, element := range elements {
		p.pieces = append(p.pieces, piece{span{int64(i) * bytes, bytes}, slot(element, t)})
	}
	return p
}

// formals returns a function's own parameters or results.
func (b *builder) formals(f *frame, params []ptx.Param) (parcels []*parcel) {
	for i := range params {
		v := &params[i]
		if v.Space == ptx.Parameter {
			parcels = append(parcels, b.argument(f, v))
			continue
		}
		p, bytes := &parcel{}, v.Type.Bytes()
		if bytes > 8 || v.Array || v.Family > 0 {
			b.unsupported("the parameter %.80s in registers of this kind", v.Name)
		}
		for component := range v.Vector {
			p.pieces = append(p.pieces, piece{span{component * bytes, bytes}, b.registerSlot(f, registerName{v, v.Name, int(component)})})
		}
		parcels = append(parcels, p)
	}
	return parcels
}
