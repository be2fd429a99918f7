package hostcode

import (
	"errors"
	"math"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/timeline"
)

// blasInvalidValue is CUBLAS_STATUS_INVALID_VALUE.
const blasInvalidValue uint64 = 7

// product is cuBLAS's gemm, with the words that runtime/blas.h sends. It answers with cuBLAS's status.
func (e *executor) product(c *call) (answer, error) {
	g := device.Product{
		TransposeA: c.Words[0] != 0, TransposeB: c.Words[1] != 0, M: int64(c.int32(2)), N: int64(c.int32(3)), K: int64(c.int32(4)),
		Alpha: math.Float64frombits(c.Words[5]), Beta: math.Float64frombits(c.Words[6]), ElementBytes: c.count(13), TF32: c.Words[14] != 0,
	}
	invalid := func(format string, args ...any) (answer, error) {
		e.tellHost(report.Warningf(report.KindHost, 0, "a product failed with CUBLAS_STATUS_INVALID_VALUE: "+format, args...))
		return words(blasInvalidValue), nil
	}
	if min(g.M, g.N, g.K) < 0 {
		return invalid("m, n and k are %d, %d and %d, and none may be negative", g.M, g.N, g.K)
	}
	matrices := []struct {
		name          string
		area          *plan.Area
		rows, columns int64
		transposed    bool
	}{{"A", &g.A, g.M, g.K, g.TransposeA}, {"B", &g.B, g.K, g.N, g.TransposeB}, {"C", &g.C, g.M, g.N, false}}
	for i, m := range matrices {
		if m.transposed {
			m.rows, m.columns = m.columns, m.rows
		}
		leading := int64(c.int32(8 + 2*i))
		if leading < max(m.rows, 1) {
			return invalid("%s's leading dimension is %d, and it has %d rows; cuBLAS's matrices are column-major", m.name, leading, m.rows)
		}
		*m.area = plan.Area{Start: c.address(7 + 2*i), Width: m.rows * g.ElementBytes, Rows: m.columns, Pitch: leading * g.ElementBytes}
	}
	s, err := e.streamOf(c.Words[15])
	if err != nil || g.M == 0 || g.N == 0 || e.fault != success {
		return answer{}, err
	}
	if g.Alpha == 0 || g.K == 0 {
		g.K, matrices = 0, matrices[2:]
	}
	for _, m := range matrices {
		if e.faultsOn(m.name, *m.area, g.ElementBytes) {
			return answer{}, nil
		}
	}
	us, err := e.Device.Multiply(g)
	e.queue(s, computing, us, timeline.Record{Kind: timeline.Kernel, Name: "cuBLAS gemm"})
	return answer{}, err
}

// faultsOn reports whether cuBLAS's kernel would go astray in a matrix, and then has it fail.
func (e *executor) faultsOn(name string, a plan.Area, elementBytes int64) bool {
	if r, outside := errors.AsType[*refusal](e.session.checkArea(a, "", "matrix "+name)); outside {
		e.fault = illegalAddress
		e.tellHost(report.Errorf(report.KindOutOfBounds, 0, "a product goes astray: %s", r.why))
	} else if int64(a.Start)%elementBytes != 0 {
		e.fault = misalignedAddress
		e.tellHost(report.Errorf(report.KindMisaligned, 0, "a product's matrix %s is not aligned to its elements", name))
	}
	return e.fault != success
}
