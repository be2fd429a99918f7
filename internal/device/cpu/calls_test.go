package cpu_test

import (
	"slices"
	"strings"
	"testing"
	"text/template"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
)

// runTemplate runs the kernel of a template, which is named like its file, and returns a word for each thread.
func runTemplate[T callGraph | []uint32](r rig, name string, data T, blocks, threads int64) []uint32 {
	r.t.Helper()
	var text strings.Builder
	r.check(template.Must(template.ParseFiles("testdata/"+name+".ptx")).Execute(&text, data))
	c := r.buffer("C", nil, blocks*threads)
	shape := plan.Shape{Grid: plan.Dim3{blocks, 1, 1}, Block: plan.Dim3{threads, 1, 1}}
	launch := plan.Launch{Kernel: name, Shape: shape, Args: []plan.Arg{plan.Pointer(c)}}
	_, err := r.load(device.Image{PTX: text.String()}).Time(plan.Plan{launch})
	r.check(err)
	return r.words(c, int(blocks*threads))
}

// callGraph has the calls that each function of testdata/graph.ptx makes.
type callGraph [][]guardedCall

type guardedCall struct {
	Callee            int
	Mask              uint64
	ByValue, Indirect bool
}

func (g callGraph) value(f, depth int, x uint64) uint64 {
	value := x + uint64(f)
	for _, c := range g[f] {
		if depth == 0 {
			break
		}
		tested, more := x, uint64(1)
		if c.ByValue {
			tested = value
		}
		if c.Indirect {
			c.Callee = int(value % uint64(len(g)))
		}
		if tested&c.Mask == 0 {
			more = g.value(c.Callee, depth-1, value)
		}
		value = 3*value + more
	}
	return value + x*x
}

func (g callGraph) check(t failer, blocks, threads int64) {
	t.Helper()
	want := make([]uint32, blocks*threads)
	for i := range want {
		want[i] = uint32(g.value(0, i%4, g.value(0, 3, uint64(i))))
	}
	for name, engine := range engines {
		if got := runTemplate(rig{t, engine(cpu.Config{})}, "graph", g, blocks, threads); !slices.Equal(got, want) {
			t.Fatalf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestAnyCallGraphGivesWhatEachThreadWouldAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		functions := rapid.IntRange(1, 6).Draw(t, "functions")
		call := rapid.Custom(func(t *rapid.T) guardedCall {
			return guardedCall{
				Callee: rapid.IntRange(0, functions-1).Draw(t, "callee"), Mask: rapid.SampledFrom([]uint64{0, 1, 6, 32}).Draw(t, "mask"),
				ByValue: rapid.Bool().Draw(t, "by value"), Indirect: rapid.IntRange(0, 4).Draw(t, "indirect") == 4,
			}
		})
		g := callGraph(rapid.SliceOfN(rapid.SliceOfN(call, 0, 3), functions, functions).Draw(t, "graph"))
		g.check(t, rapid.Int64Range(1, 3).Draw(t, "blocks"), rapid.Int64Range(1, 70).Draw(t, "threads"))
	})
}

func TestCallGraphsThatInliningWouldBlowUpRun(t *testing.T) {
	for _, c := range []struct{ functions, calls int }{{40, 3}, {1200, 1}} {
		g := make(callGraph, c.functions)
		for i := range c.functions - 1 {
			g[i] = slices.Repeat([]guardedCall{{Callee: i + 1, Mask: 1, ByValue: true}}, c.calls)
		}
		g.check(t, 1, 40)
	}
}

func TestAKernelMayHaveMoreVariablesThanThereAreWindows(t *testing.T) {
	const count = 1100
	if got := runTemplate(rig{t, cpu.New(cpu.Config{})}, "variables", counting(count), 1, 1); got[0] != count*(count-1) {
		t.Errorf("the sum is %d, want %d", got[0], count*(count-1))
	}
}

func TestTheHeapOutlivesALaunch(t *testing.T) {
	r := rig{t, cpu.New(cpu.Config{})}
	module := r.load(device.Image{PTX: r.file("testdata/cases/heap.ptx")})
	p, c := r.casePlan("full_and_then_not", oneThread)
	r.check(module.Run(slices.Repeat(p, 2)))
	if got := r.words(c, 4); !slices.Equal(got, []uint32{0, 0, 0, 0}) {
		t.Errorf("the second launch got %d, want only null from a heap that the first left too full", got)
	}
}
