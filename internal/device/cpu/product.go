package cpu

import (
	"errors"
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/plan"
)

// gemm is BLAS's routine for row-major matrices.
type gemm[T float32 | float64] func(ta, tb blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

// Multiply computes a product on the host, in the precision of its elements.
func (p *Program) Multiply(g device.Product) (us float64, err error) { return p.device.multiply(g) }

func (d *Device) multiply(g device.Product) (us float64, err error) {
	if g.ElementBytes == wordBytes {
		err = multiply(d, g, gonum.Implementation{}.Sgemm)
	} else {
		err = multiply(d, g, gonum.Implementation{}.Dgemm)
	}
	return model.ProductUS(2*float64(g.M*g.N)*float64(g.K), (g.M*g.K+g.K*g.N+g.M*g.N)*g.ElementBytes, g.TF32), err
}

func multiply[T float32 | float64](d *Device, g device.Product, routine gemm[T]) error {
	elements := func(a plan.Area) ([]T, error) {
		data, err := d.slice("multiplying", a.Start, a.Span())
		return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), int64(len(data))/g.ElementBytes), err
	}
	stride := func(a plan.Area) int { return int(a.Pitch / g.ElementBytes) }
	c, err := elements(g.C)
	if err != nil {
		return err
	}
	for row := range g.C.Rows {
		d.noteWritten(g.C.Row(row), g.C.Width)
	}
	if g.K == 0 {
		// Only C is scaled, and the routine wants factors all the same.
		routine(blas.NoTrans, blas.NoTrans, int(g.N), int(g.M), 1, 0, make([]T, g.N), 1, make([]T, g.M), int(g.M), T(g.Beta), c, stride(g.C))
		return nil
	}
	a, errA := elements(g.A)
	b, errB := elements(g.B)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	// Read by rows, each matrix is its transpose, so the factors change places.
	form := map[bool]blas.Transpose{false: blas.NoTrans, true: blas.Trans}
	routine(form[g.TransposeB], form[g.TransposeA], int(g.N), int(g.M), int(g.K),
		T(g.Alpha), b, stride(g.B), a, stride(g.A), T(g.Beta), c, stride(g.C))
	return nil
}
