package sweep

import (
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
)

func TestEachRoutineOfCuBLASHasTheToleranceOfItsOwnPrecision(t *testing.T) {
	catalog, _ := challenge.Load(challenges.Files)
	for name, want := range map[string][2]string{
		"matmul": {"matmul", "gemm-tf32"}, "gemm-tf32": {"gemm", "gemm-tf32"}, "gemm-f16": {"gemm-f16", "gemm-f16"},
	} {
		for i, tensor := range []bool{false, true} {
			if got, err := productLike(catalog.Find(name), tensor, catalog); err != nil || got.Name != want[i] {
				t.Errorf("%s, tensor cores %v: %v, %v", name, tensor, got, err)
			}
		}
	}
}
