package explain_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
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

func byBlock(kind report.Kind, x int) report.Finding {
	return report.Errorf(kind, 9, "thread (0, 0, 0) of block (%d, 0, 0) errs; take care", x)
}

func TestAGridOfThreadsComesFirstOnlyWhereItMayBeTheCause(t *testing.T) {
	advice := []report.Finding{report.Warningf(report.KindLaunch, 0, "grid")}
	for name, test := range map[string]struct {
		verdict report.Verdict
		finding report.Finding
		first   bool
	}{
		"a spare block strays":   {report.RuntimeError, byBlock(report.KindOutOfBounds, 4), true},
		"too slow":               {report.TimeLimit, report.Errorf(report.KindTimeLimit, 0, "slow"), true},
		"the first block strays": {report.RuntimeError, byBlock(report.KindOutOfBounds, 0), false},
		"a barrier":              {report.RuntimeError, byBlock(report.KindBarrier, 4), false},
		"a race":                 {report.RuntimeError, byBlock(report.KindRace, 4), false},
		"wrong values":           {report.WrongAnswer, report.Errorf(report.KindMismatch, 0, "off"), false},
	} {
		want := []report.Finding{test.finding, advice[0]}
		if test.first {
			want = []report.Finding{report.Errorf(report.KindLaunch, 0, "grid"), test.finding}
		}
		if got := explain.WithGridAdvice([]report.Finding{test.finding}, advice, test.verdict); !slices.Equal(got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAnUnwrittenReadLeadsOnlyAFaultOfItsOwnBlock(t *testing.T) {
	read := report.Warningf(report.KindUninitialized, 7, "thread (1, 0, 0) of block (0, 0, 0) reads it")
	swapped := []report.Finding{byBlock(report.KindInputModified, 0), read}
	if got := explain.TieToUnwritten(swapped); !slices.Equal(got, swapped) {
		t.Errorf("with a write to an input: %+v", got)
	}
	for block, place := range []int{0, 1} {
		got := explain.TieToUnwritten([]report.Finding{byBlock(report.KindOutOfBounds, block), read})
		if got[place].Kind != read.Kind || got[place].Severity != report.Error {
			t.Errorf("with a fault in block %d: %+v", block, got)
		}
		check(t, "the fault", got[1-place:][:1], "errs; this may follow from the unwritten value that is read on line 7; if not, take care")
	}
}
