package explain_test

import (
	"fmt"
	"testing"

	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
)

// stepping is a kernel that multiplies blockIdx.x and blockIdx.y each by an operand, and adds to that.
func stepping(t *testing.T, x, y string) *ptx.Function {
	t.Helper()
	code := ".version 7.0\n.target sm_75\n.entry k() { .reg .u32 %r<4>;\n"
	for axis, by := range map[string]string{"x": x, "y": y} {
		code += fmt.Sprintf("mov.u32 %%r0, %%ctaid.%s; mov.u32 %%r1, %s; mad.lo.u32 %%r2, %%r0, %%r1, %%r3;\n", axis, by)
	}
	module, err := ptx.Parse(code + "}")
	if err != nil {
		t.Fatal(err)
	}
	return module.Kernels()[0]
}

func TestGridsInThreadsAreToldFromHonestOnes(t *testing.T) {
	const byX, byY, noNumber = "%ntid.x", "%ntid.y", "; divide each size"
	square, row, all := dim(16, 16), dim(256, 1), dim(1024, 1024)
	for name, test := range map[string]struct {
		grid, block plan.Dim3
		x, y, want  string
	}{
		"in blocks":                  {dim(64, 64), square, byX, byY, ""},
		"a sum split along z":        {plan.Dim3{64, 64, 16}, square, byX, byY, ""},
		"in threads":                 {all, square, byX, "16", "use (64, 64, 1)"},
		"in threads, flat":           {dim(1<<20, 1), row, byX, "1", "use (4096, 1, 1)"},
		"in threads, by rows":        {all, row, byX, "1", "use (4, 1024, 1)"},
		"in threads, register tiles": {dim(256, 256), square, "64", "64", noNumber},
		"in elements, wide tiles":    {all, row, "128", "128", noNumber},
		"a block for each element":   {all, square, "1", "%r3", ""},
		"the same with a fixed size": {all, row, "1024", "1", ""},
		"a warp for each element":    {dim(1<<17, 1), row, "8", "1", ""},
		"the same by its threads":    {dim(1<<17, 1), row, byX, "1", ""},
		"blocks of one thread":       {all, dim(1, 1), byX, byY, ""},
		"a stride of the whole grid": {dim(1<<20, 1), row, byX, "%nctaid.x", ""},
	} {
		launch := explain.Launch{Shape: plan.Shape{Grid: test.grid, Block: test.block}, Code: stepping(t, test.x, test.y)}
		check(t, name, launch.GridOfThreads(1<<20, 4), test.want)
	}
}
