// Package formula evaluates the arithmetic of launch shapes and manifests:
// C's integer expressions, with names and a few functions.
package formula

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strconv"
)

// MaxLength is the longest formula, in bytes.
const MaxLength = 500

// Formula is an expression such as "cdiv(n, 16)". Integers divide as in C.
type Formula string

// Names gives the value of a name such as "n" or "block.x".
type Names func(name string) (int64, error)

var (
	integerSuffix = regexp.MustCompile(`\b(0[xX][[:xdigit:]]+|\d+)[uUlL]{1,3}\b`)
	errTooLarge   = errors.New("a number in it is too large")
)

// Int evaluates a formula whose value must be a whole number.
func (f Formula) Int(names Names) (int64, error) {
	value, err := f.evaluate(names)
	if err != nil {
		return 0, err
	}
	whole, exact := constant.Int64Val(constant.ToInt(value))
	if !exact {
		return 0, fmt.Errorf("%s is not a whole number", value)
	}
	return whole, nil
}

// Float evaluates a formula to any number.
func (f Formula) Float(names Names) (float64, error) {
	value, err := f.evaluate(names)
	if err != nil {
		return 0, err
	}
	x, _ := constant.Float64Val(value)
	return x, nil
}

func (f Formula) evaluate(names Names) (constant.Value, error) {
	expr, err := f.parse()
	if err != nil {
		return nil, err
	}
	return names.value(expr)
}

func (f Formula) parse() (ast.Expr, error) {
	if len(f) > MaxLength {
		return nil, fmt.Errorf("it is longer than %d characters", MaxLength)
	}
	expr, err := parser.ParseExpr(integerSuffix.ReplaceAllString(string(f), "$1"))
	if err != nil {
		return nil, fmt.Errorf("%q is not a number or an expression", f)
	}
	return expr, nil
}

// value evaluates expr and keeps every step within 64 bits. Exact fractions
// would not do: adding 1e-600000000 to one takes gigabytes.
func (names Names) value(expr ast.Expr) (constant.Value, error) {
	value, err := names.step(expr)
	if err != nil {
		return nil, err
	}
	x, _ := constant.Float64Val(value)
	switch {
	case value.Kind() == constant.Unknown || math.Abs(x) >= 1<<63:
		return nil, errTooLarge
	case value.Kind() == constant.Float:
		return constant.MakeFloat64(x), nil
	}
	return value, nil
}

func (names Names) step(expr ast.Expr) (constant.Value, error) {
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return names.value(e.X)
	case *ast.BasicLit:
		if e.Kind == token.INT {
			return constant.MakeFromLiteral(e.Value, e.Kind, 0), nil
		}
		if e.Kind == token.FLOAT {
			x, _ := strconv.ParseFloat(e.Value, 64) // infinite when too large
			return constant.MakeFloat64(x), nil
		}
	case *ast.Ident, *ast.SelectorExpr:
		value, err := names(types.ExprString(e))
		return constant.MakeInt64(value), err
	case *ast.UnaryExpr:
		if e.Op == token.SUB || e.Op == token.ADD {
			return names.binary(&ast.BinaryExpr{X: &ast.BasicLit{Kind: token.INT, Value: "0"}, Op: e.Op, Y: e.X})
		}
	case *ast.BinaryExpr:
		return names.binary(e)
	case *ast.CallExpr:
		return names.call(e)
	}
	return nil, fmt.Errorf("%q is not arithmetic", types.ExprString(expr))
}

func (names Names) values(exprs ...ast.Expr) ([]constant.Value, error) {
	values := make([]constant.Value, len(exprs))
	for i, expr := range exprs {
		var err error
		if values[i], err = names.value(expr); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (names Names) binary(e *ast.BinaryExpr) (constant.Value, error) {
	// The parser binds a shift more tightly than C does.
	if slices.ContainsFunc([]ast.Expr{e.X, e.Y}, isShift) {
		return nil, fmt.Errorf("put parentheses around the shift, or around its operands, in %q", types.ExprString(e))
	}
	operands, err := names.values(e.X, e.Y)
	if err != nil {
		return nil, err
	}
	return operate(operands[0], e.Op, operands[1])
}

func isShift(expr ast.Expr) bool {
	e, ok := expr.(*ast.BinaryExpr)
	return ok && (e.Op == token.SHL || e.Op == token.SHR)
}

func operate(x constant.Value, op token.Token, y constant.Value) (constant.Value, error) {
	whole := x.Kind() == constant.Int && y.Kind() == constant.Int
	switch {
	case (op == token.QUO || op == token.REM) && constant.Sign(y) == 0:
		return nil, errors.New("it divides by zero")
	case op == token.QUO && whole:
		return constant.BinaryOp(x, token.QUO_ASSIGN, y), nil
	case op == token.ADD, op == token.SUB, op == token.MUL, op == token.QUO, op == token.REM && whole:
		return constant.BinaryOp(x, op, y), nil
	case (op == token.SHL || op == token.SHR) && whole:
		bits, ok := constant.Uint64Val(y)
		if !ok || bits > 63 {
			return nil, fmt.Errorf("it shifts by %s bits", y)
		}
		return constant.Shift(x, op, uint(bits)), nil
	}
	return nil, fmt.Errorf("%s %s %s cannot be worked out; the operators are + - * / %% << >>", x, op, y)
}

func (names Names) call(e *ast.CallExpr) (constant.Value, error) {
	if bytes, ok := sizes[types.ExprString(e)]; ok {
		return constant.MakeInt64(bytes), nil
	}
	name := types.ExprString(e.Fun)
	if name == "sqrt" && len(e.Args) == 1 {
		return names.root(e.Args[0])
	}
	function, known := functions[name]
	if !known || len(e.Args) != 2 {
		return nil, fmt.Errorf("%q is not one of cdiv(a, b), min(a, b), max(a, b), sqrt(a) and sizeof(float)", types.ExprString(e))
	}
	args, err := names.values(e.Args...)
	if err != nil {
		return nil, err
	}
	return function(args[0], args[1])
}

func (names Names) root(expr ast.Expr) (constant.Value, error) {
	value, err := names.value(expr)
	if err != nil {
		return nil, err
	}
	if constant.Sign(value) < 0 {
		return nil, fmt.Errorf("%s has no square root", value)
	}
	x, _ := constant.Float64Val(value)
	return constant.MakeFloat64(math.Sqrt(x)), nil
}

var sizes = map[string]int64{
	"sizeof(half)": 2, "sizeof(int)": 4, "sizeof(float)": 4, "sizeof(double)": 8, "sizeof(float2)": 8, "sizeof(float4)": 16,
}

var functions = map[string]func(x, y constant.Value) (constant.Value, error){
	"cdiv": func(x, y constant.Value) (constant.Value, error) {
		spare := constant.BinaryOp(y, token.SUB, constant.MakeInt64(1))
		return operate(constant.BinaryOp(x, token.ADD, spare), token.QUO, y)
	},
	"min": chooser(token.LSS),
	"max": chooser(token.GTR),
}

func chooser(better token.Token) func(x, y constant.Value) (constant.Value, error) {
	return func(x, y constant.Value) (constant.Value, error) {
		if constant.Compare(x, better, y) {
			return x, nil
		}
		return y, nil
	}
}
