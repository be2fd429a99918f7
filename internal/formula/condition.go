package formula

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

var comparisons = []token.Token{token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ}

// Holds evaluates a formula that compares, such as "BM % TM == 0 && BM <= 128".
func (f Formula) Holds(names Names) (bool, error) {
	expr, err := f.parse()
	if err != nil {
		return false, err
	}
	return names.holds(expr)
}

func (names Names) holds(expr ast.Expr) (bool, error) {
	switch e := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			holds, err := names.holds(e.X)
			return !holds, err
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			if first, err := names.holds(e.X); err != nil || first == (e.Op == token.LOR) {
				return first, err
			}
			return names.holds(e.Y)
		}
		if slices.Contains(comparisons, e.Op) {
			sides, err := names.values(e.X, e.Y)
			return err == nil && constant.Compare(sides[0], e.Op, sides[1]), err
		}
	}
	return false, fmt.Errorf("%q compares nothing; use == != < <= > >=, joined by && and ||", types.ExprString(expr))
}
