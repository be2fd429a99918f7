package ptx

import (
	"cmp"
	"math"
)

// precedence ranks the binary operators as C does.
var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

// expression reads a constant, a symbol plus a constant, or a pair of symbols.
func (p *parser) expression() Operand {
	p.descend()
	defer p.ascend()
	condition := p.binary(1)
	if condition.Kind != Integer || !p.accept("?") {
		return condition
	}
	yes := p.expression()
	p.expect(":", "in a conditional expression")
	no := p.expression()
	if condition.Value != 0 {
		return yes
	}
	return no
}

func (p *parser) integerExpression(what string) int64 {
	o := p.expression()
	if o.Kind != Integer {
		p.failAt(p.lastLine, "%s must be a whole number", what)
	}
	return o.Value
}

func (p *parser) binary(lowest int) Operand {
	left := p.unary()
	for p.token.kind == punctuation && precedence[p.token.text] >= lowest {
		operator := p.next()
		result, ok := apply(operator.text, left, p.binary(precedence[operator.text]+1))
		if !ok {
			p.failAt(operator.line, "%s needs constants here, and a divisor other than 0; compute anything else with an instruction", operator)
		}
		left = result
	}
	return left
}

func (p *parser) unary() Operand {
	operator := p.token
	if !p.accept("-") && !p.accept("+") && !p.accept("!") && !p.accept("~") {
		return p.primary()
	}
	p.descend()
	defer p.ascend()
	o := p.unary()
	switch text := operator.text; {
	case text == "+":
	case text == "-" && o.Kind == Integer:
		o.Value = -o.Value
	case text == "-" && o.Kind == Single:
		o.Value ^= 1 << 31
	case text == "-" && o.Kind == Double:
		o.Value ^= math.MinInt64
	case text == "-" && o.Kind == Symbol:
		o.Minus = !o.Minus
	case text == "!" && o.Kind == Symbol:
		o.Not = !o.Not
	case text == "!" && o.Kind == Integer:
		o = truth(o.Value == 0)
	case text == "~" && o.Kind == Integer:
		o = Operand{Kind: Integer, Value: ^o.Value, unsigned: true}
	default:
		p.failAt(operator.line, "%s does not apply to this operand", operator)
	}
	return o
}

func truth(b bool) Operand {
	if b {
		return Operand{Kind: Integer, Value: 1}
	}
	return Operand{Kind: Integer}
}

// IsLiteral reports whether the operand is a number.
func (o Operand) IsLiteral() bool { return o.Kind == Integer || o.Kind == Single || o.Kind == Double }

func (o Operand) float() float64 {
	switch {
	case o.Kind == Single:
		return float64(math.Float32frombits(uint32(o.Value)))
	case o.Kind == Double:
		return math.Float64frombits(uint64(o.Value))
	case o.unsigned:
		return float64(uint64(o.Value))
	}
	return float64(o.Value)
}

func apply(operator string, a, b Operand) (Operand, bool) {
	switch {
	case a.Kind == Integer && b.Kind == Integer:
		return applyToIntegers(operator, a, b)
	case a.IsLiteral() && b.IsLiteral():
		return applyToFloats(operator, a.float(), b.float())
	case a.Kind == Symbol && b.Kind == Symbol && operator == "|":
		return Operand{Kind: Pair, Elements: []Operand{a, b}}, true
	case a.Kind == Symbol && b.Kind == Integer && operator == "+":
		a.Value += b.Value
		return a, true
	case a.Kind == Symbol && b.Kind == Integer && operator == "-":
		a.Value -= b.Value
		return a, true
	}
	return a, false
}

// compare applies a comparison to an order of -1, 0 or 1.
func compare(operator string, order int) (Operand, bool) {
	switch operator {
	case "==":
		return truth(order == 0), true
	case "!=":
		return truth(order != 0), true
	case "<":
		return truth(order < 0), true
	case ">":
		return truth(order > 0), true
	case "<=":
		return truth(order <= 0), true
	case ">=":
		return truth(order >= 0), true
	}
	return Operand{}, false
}

func applyToFloats(operator string, x, y float64) (Operand, bool) {
	switch operator {
	case "+":
		x += y
	case "-":
		x -= y
	case "*":
		x *= y
	case "/":
		x /= y
	default:
		return compare(operator, cmp.Compare(x, y))
	}
	return Operand{Kind: Double, Value: int64(math.Float64bits(x))}, true
}

func applyToIntegers(operator string, a, b Operand) (Operand, bool) {
	unsigned := a.unsigned || b.unsigned
	x, y := a.Value, b.Value
	switch {
	case operator == "+":
		x += y
	case operator == "-":
		x -= y
	case operator == "*":
		x *= y
	case (operator == "/" || operator == "%") && y == 0:
		return a, false
	case operator == "/" && unsigned:
		x = int64(uint64(x) / uint64(y))
	case operator == "/":
		x /= y
	case operator == "%":
		x = int64(uint64(x) % uint64(y))
	case operator == "<<":
		x <<= uint32(y)
		unsigned = a.unsigned
	case operator == ">>" && a.unsigned:
		x = int64(uint64(x) >> uint32(y))
	case operator == ">>":
		x >>= uint32(y)
		unsigned = false
	case operator == "&":
		x &= y
	case operator == "|":
		x |= y
	case operator == "^":
		x ^= y
	case operator == "&&":
		return truth(x != 0 && y != 0), true
	case operator == "||":
		return truth(x != 0 || y != 0), true
	case unsigned:
		return compare(operator, cmp.Compare(uint64(x), uint64(y)))
	default:
		return compare(operator, cmp.Compare(x, y))
	}
	return Operand{Kind: Integer, Value: x, unsigned: unsigned}, true
}
