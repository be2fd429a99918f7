package ptx

import (
	"math"
	"slices"
	"strconv"
)

// maxVariableBytes keeps every sum of sizes far from overflow.
const maxVariableBytes = 1 << 40

// maxMembers bounds the names, and their length, that a family is spelt out to, which keeps memory linear in the text.
const maxMembers = 32

var (
	spaces = map[string]Space{
		".reg": Register, ".param": Parameter, ".global": Global, ".const": Const, ".shared": Shared, ".local": Local, ".tex": Texture,
	}
	vectorLengths = map[string]int64{".v2": 2, ".v4": 4, ".v8": 8}
)

// declaration reads a function or a statement that declares variables.
func (p *parser) declaration() {
	extern := false
	for p.token.text == ".extern" || p.token.text == ".visible" || p.token.text == ".weak" || p.token.text == ".common" {
		extern = p.next().text == ".extern" || extern
	}
	switch text := p.token.text; {
	case text == ".entry", text == ".func":
		if p.function != nil {
			p.fail("a function starts inside %s; add the missing } before it", quote(p.function.Name))
			return
		}
		p.next()
		p.functionDeclaration(text == ".entry")
	case spaces[text] != "":
		p.variables(extern)
	default:
		p.fail("%s cannot start a statement; expected .entry, .func or a state space such as .reg or .shared", p.token)
	}
}

func (p *parser) variables(extern bool) {
	common := p.variableType(extern)
	for more := true; more; more = p.accept(",") {
		v := p.declarator(common)
		if p.function != nil {
			v.from = len(p.function.Body)
		}
		for _, member := range v.members() {
			if v.Space == Global || v.Space == Const {
				p.module.Globals = append(p.module.Globals, member)
			}
			p.declare(member)
		}
	}
	p.expect(";", "after a declaration")
}

// members gives each name of a small family in memory a variable of its own, as each has its own address.
func (v *Variable) members() []*Variable {
	if v.Space == Register || v.Family == 0 || v.Family > maxMembers || len(v.Name) > maxMembers {
		return []*Variable{v}
	}
	members := make([]*Variable, v.Family)
	for i := range members {
		member := *v
		member.Name, member.Family = v.Name+strconv.Itoa(i), 0
		members[i] = &member
	}
	return members
}

func (p *parser) declare(v *Variable) {
	if v.Name != "_" && !p.scope.declare(v) {
		p.failAt(v.Line, "%s is declared twice in one scope; rename one of the two", quote(v.Name))
	}
}

// variableType reads a state space and everything else before a name.
func (p *parser) variableType(extern bool) Variable {
	v := Variable{Space: spaces[p.next().text], Vector: 1, Length: 1, Extern: extern}
	pointer := false
	for p.token.kind == directive {
		switch t := p.next(); {
		case t.text == ".align":
			align := p.count("an alignment")
			if align&(align-1) != 0 {
				p.failAt(t.line, "the alignment %d is not a power of two", align)
			}
			// After .ptr it describes the memory pointed to.
			if !pointer {
				v.Align = align
			}
		case t.text == ".attribute":
			v.Managed = slices.Contains(p.attributes(), ".managed")
		case t.text == ".ptr":
			pointer = true
		case pointer && spaces[t.text] != "":
		case vectorLengths[t.text] != 0:
			v.Vector = vectorLengths[t.text]
		case v.Type == "" && Type(t.text[1:]).Bytes() != 0:
			v.Type = Type(t.text[1:])
		default:
			p.failAt(t.line, "%s is not a type for a variable; use one such as .u32, .b64, .f32 or .pred", t)
		}
	}
	if v.Type == "" {
		p.fail("expected a type such as .u32, .b64, .f32 or .pred, found %s", p.token)
	}
	v.Align = max(v.Align, v.Bytes(), 1)
	return v
}

func (p *parser) attributes() (words []string) {
	p.expect("(", "after .attribute")
	for open := 1; open > 0 && p.token.kind != endOfFile; {
		switch text := p.next().text; text {
		case "(":
			open++
		case ")":
			open--
		default:
			words = append(words, text)
		}
	}
	return words
}

// declarator reads one name with its dimensions and initialiser.
func (p *parser) declarator(v Variable) *Variable {
	v.Line = p.token.line
	v.Name = p.expectKind(word, "a name")
	if p.accept("<") {
		v.Family = p.count("a number of registers")
		p.expect(">", "after the number of registers")
	}
	var extents []int64
	for p.accept("[") {
		var extent int64
		if p.token.text != "]" {
			extent = p.integerExpression("an array's length")
		}
		p.expect("]", "after an array's length")
		if extent < 0 || float64(v.Bytes())*float64(extent) > maxVariableBytes || len(extents) == maxDepth {
			p.failAt(v.Line, "the array %s has a negative length or is larger than any device's memory", quote(v.Name))
			return &v
		}
		extents = append(extents, extent)
		v.Array = true
		v.Length *= max(extent, 1)
	}
	unsized := v.Array && extents[0] == 0
	switch {
	case p.accept("="):
		p.initialise(&v, extents, unsized)
	case unsized:
		v.Length = 0
	}
	return &v
}

// initialise reads an initialiser. An unsized array comes with the length of one of its rows.
func (p *parser) initialise(v *Variable, extents []int64, unsized bool) {
	if v.Type == "texref" || v.Type == "samplerref" || v.Type == "surfref" {
		p.skipPast("}")
		return
	}
	if v.Vector > 1 {
		extents = append(extents, v.Vector)
	}
	scalars := v.Length * v.Vector
	if !unsized {
		p.initialiser(v, extents, 0, scalars)
		return
	}
	extents[0] = maxVariableBytes / max(v.Bytes(), 1)
	end := p.initialiser(v, extents, 0, scalars*extents[0])
	v.Length *= (end + scalars - 1) / scalars
}

// initialiser reads the value of the scalars from start up to limit, which
// have the given extents, and returns the end of those that it named.
func (p *parser) initialiser(v *Variable, extents []int64, start, limit int64) int64 {
	if start >= limit {
		p.fail("%s has more initial values than elements; remove some or make it longer", quote(v.Name))
		return start
	}
	if !p.accept("{") {
		p.initialScalar(v, start)
		return start + 1
	}
	p.descend()
	row := limit - start
	if len(extents) > 0 {
		row /= max(extents[0], 1)
		extents = extents[1:]
	}
	next := start
	p.list("}", "or a comma after an initial value", func() {
		end := min(next+row, limit)
		nested := p.token.text == "{"
		next = p.initialiser(v, extents, next, end)
		if nested {
			next = end
		}
	})
	p.ascend()
	return next
}

func (p *parser) initialScalar(v *Variable, index int64) {
	var mask uint64
	value := p.expression()
	if value.Kind == Integer && p.accept("(") {
		mask = uint64(value.Value)
		value = p.expression()
		defer p.expect(")", "after a masked value")
	}
	generic := value.Kind == Symbol && value.Name == "generic" && p.accept("(")
	if generic {
		value = p.expression()
		p.expect(")", "after generic(name")
		if p.token.text == "+" || p.token.text == "-" {
			value.Value += p.integerExpression("an offset")
		}
	}
	switch value.Kind {
	case Symbol:
		v.Pointers = append(v.Pointers, InitialPointer{index, value.Name, value.Value, generic, mask, p.scope.inner(value.Name)})
	case Integer, Single, Double:
		v.Values = append(v.Values, InitialValue{index, Masked(value.Bits(v.Type), mask)})
	default:
		p.failAt(p.lastLine, "an initial value of %s is not a constant", quote(v.Name))
	}
}

// Masked returns the byte of value that an initialiser's mask selects, or all of it for the mask 0.
func Masked(value, mask uint64) uint64 {
	if mask == 0 {
		return value
	}
	return (value & mask) / (mask & -mask)
}

// Bits returns a literal as a value of the type.
func (o Operand) Bits(t Type) uint64 {
	switch {
	case t == "f64" && o.Kind != Double:
		return math.Float64bits(o.float())
	case t == "f32" && o.Kind != Single, t.Bytes() == 4 && o.Kind == Double:
		return uint64(math.Float32bits(float32(o.float())))
	}
	return uint64(o.Value)
}
