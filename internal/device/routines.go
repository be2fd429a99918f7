package device

import (
	"errors"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// Routines gives a Module that is no device code the methods that only such code has a use for.
type Routines struct{}

// Reset does nothing.
func (Routines) Reset() error { return nil }

// Variable fails.
func (Routines) Variable(string) (plan.Address, error) { return 0, errors.ErrUnsupported }

// MachineCode fails.
func (Routines) MachineCode(string) ([]byte, error) { return nil, errors.ErrUnsupported }

// Resources fails.
func (Routines) Resources(string) (report.Resources, error) {
	return report.Resources{}, errors.ErrUnsupported
}

// ProductArguments turns the arguments of a library's product (A, B, C, m, n, k, and whether all three are
// column-major) into those of a column-major one, for which row-major bytes mean Cᵀ = Bᵀ·Aᵀ.
func ProductArguments(args []plan.Arg) (a, b, c plan.Address, m, n, k int64) {
	a, b, c = plan.Address(args[0].Uint()), plan.Address(args[1].Uint()), plan.Address(args[2].Uint())
	m, n, k = int64(args[3].Uint()), int64(args[4].Uint()), int64(args[5].Uint())
	if args[6].Uint() == 0 {
		return b, a, c, n, m, k
	}
	return a, b, c, m, n, k
}
