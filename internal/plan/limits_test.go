package plan_test

import (
	"math"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/plan"
)

func TestLimitsHoldToTheLastThreadAndByte(t *testing.T) {
	limits := plan.Limits{
		ThreadsPerBlock: 1024, Block: plan.Dim3{1024, 1024, 64}, Grid: plan.Dim3{math.MaxInt32, 65535, 65535}, SharedPerBlock: 1000,
	}
	one := plan.Dim3{1, 1, 1}
	if err := limits.Check(plan.Shape{Block: plan.Dim3{16, 1, 64}, Grid: limits.Grid, Shared: 900}, 100); err != nil {
		t.Error(err)
	}
	for want, shape := range map[string]plan.Shape{
		"is 1025 threads":          {Block: plan.Dim3{25, 41, 1}, Grid: one},
		"is 18446744073709551616":  {Block: plan.Dim3{1 << 32, 1 << 32, 1}, Grid: one},
		"65 threads along z":       {Block: plan.Dim3{1, 1, 65}, Grid: one},
		"65536 blocks along y":     {Block: one, Grid: plan.Dim3{1, 65536, 1}},
		"901 bytes of dynamic":     {Block: one, Grid: one, Shared: 901},
		"775807 bytes of dynamic ": {Block: one, Grid: one, Shared: math.MaxInt64},
	} {
		if err := limits.Check(shape, 100); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}
