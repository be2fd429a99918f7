package cpu_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

const header = ".version 8.0\n.target sm_90\n.address_size 64\n"

var oneThread = plan.Shape{Grid: plan.Dim3{1, 1, 1}, Block: plan.Dim3{1, 1, 1}}

func TestMemoryIsCopiedAndFilledWithinBounds(t *testing.T) {
	r := rig{t, cpu.New(cpu.Config{})}
	a := r.buffer("A", counting(6), 2, 3)
	r.check(r.Fill(a+4, 9, 3))
	if got := r.words(a, 6); a%256 != 0 || !slices.Equal(got, []uint32{0, 9, 9, 9, 4, 5}) {
		t.Errorf("got %v at %#x", got, a)
	}
	for what, err := range map[string]error{
		"writing past the end":     r.Write(a+21, make([]byte, 4)),
		"reading before the start": r.Read(make([]byte, 4), a-4),
		"filling past the end":     r.Fill(a, 0, 7),
		"filling 2^62 words":       r.Fill(a, 0, 1<<62),
		"freeing the middle":       r.Free(a + 4),
	} {
		if err == nil {
			t.Errorf("%s succeeded", what)
		}
	}
	r.check(r.Free(a))
	if r.Free(a) == nil || r.Read(make([]byte, 4), a) == nil {
		t.Error("freed memory is still there")
	}
}

func TestAllocationsStopAtTheDevicesMemory(t *testing.T) {
	r := rig{t, cpu.New(cpu.Config{})}
	r.buffer("A", nil, 1)
	for _, shape := range [][]int64{{r.Info().MemoryBytes}, {1 << 40, 1 << 40}, {-1}} {
		var rejection *report.Rejection
		if _, err := r.Alloc(device.Region{Name: "B", Shape: shape, ElementBytes: 1}); err == nil || errors.As(err, &rejection) {
			t.Errorf("allocating %v gave %v, want a plain error", shape, err)
		}
	}
}

func TestNoLibraryButCuBLASHasAStandIn(t *testing.T) {
	if _, err := cpu.New(cpu.Config{}).Library("cuDNN"); !errors.Is(err, device.ErrNoLibrary) {
		t.Errorf("got %v", err)
	}
}

func TestResetRestoresGlobalVariables(t *testing.T) {
	r := rig{t, cpu.New(cpu.Config{})}
	module := r.load(device.Image{PTX: r.file("testdata/launches.ptx")})
	p, c := r.casePlan("count", oneThread)
	r.check(module.Run(slices.Concat(p, p)))
	before := r.words(c, 1)[0]
	r.check(module.Reset())
	r.check(module.Run(p))
	if after := r.words(c, 1)[0]; before != 8 || after != 7 {
		t.Errorf("the counter was %d after two launches and %d after a reset and one, want 8 and 7", before, after)
	}
}

func TestRunMayWriteInputsAndHasNoBudgetOrProgress(t *testing.T) {
	r := rig{t, cpu.New(cpu.Config{Budget: 1, Progress: func(int64, int64) { t.Error("progress was reported") }})}
	p, _ := r.casePlan("count", oneThread)
	p.Launches()[0].Args[1] = p.Launches()[0].Args[0]
	r.check(r.load(device.Image{PTX: r.file("testdata/launches.ptx")}).Run(p))
	if got := r.words(plan.Address(p.Launches()[0].Args[0].Uint()), 1)[0]; got != 7 {
		t.Errorf("the input starts with %d, want 7", got)
	}
}

func TestProgressCountsBlocks(t *testing.T) {
	var done []int64
	r := rig{t, cpu.New(cpu.Config{Progress: func(blocks, total int64) {
		if done = append(done, blocks); total != 6000 || blocks < 1 || blocks > total {
			t.Errorf("%d of %d blocks", blocks, total)
		}
	}})}
	p, _ := r.casePlan("bounded", plan.Shape{Grid: plan.Dim3{1000, 3, 2}, Block: plan.Dim3{64, 1, 1}})
	_, err := r.load(device.Image{PTX: r.file("testdata/launches.ptx")}).Time(p)
	r.check(err)
	if len(done) == 0 || !slices.IsSorted(done) {
		t.Errorf("progress was %v", done)
	}
}

func TestASecondEmptyLaunchPartlyOverlapsTheFirst(t *testing.T) {
	r := rig{t, cpu.New(cpu.Config{})}
	p, _ := r.casePlan("bounded", oneThread)
	module := r.load(device.Image{PTX: r.file("testdata/launches.ptx")})
	once, err := module.Time(p)
	r.check(err)
	twice, err := module.Time(slices.Concat(p, p))
	r.check(err)
	// The H100 takes 3.3 µs for an empty kernel, and 3.8 for the least that touches memory. A further one overlaps by 2.
	if once.US < 3.3 || once.US > 4 || math.Abs(twice.US-(2*once.US-2)) > 1e-9 {
		t.Errorf("an empty launch takes %g µs, and two take %g", once.US, twice.US)
	}
}

func TestAFaultInALibraryHasTheLineOfItsCall(t *testing.T) {
	r := rig{t, cpu.New(cpu.Config{})}
	p, _ := r.casePlan("caller", oneThread)
	_, err := r.load(device.Image{PTX: r.file("testdata/library.ptx"), Source: "entry.cu"}).Time(p)
	if got := r.rejection(err).Findings[0]; got.Line != 7 {
		t.Errorf("got %+v, want line 7", got)
	}
}

func TestLaunchesAreRefused(t *testing.T) {
	for message, spoil := range map[string]func(*plan.Launch){
		"no kernel named":     func(l *plan.Launch) { l.Kernel = "missing" },
		"at least 1":          func(l *plan.Launch) { l.Grid[1] = 0 },
		"the limit is 1024":   func(l *plan.Launch) { l.Block[0] = 2048 },
		"the limit is 232448": func(l *plan.Launch) { l.Shared = 1 << 20 },
		"launch bounds":       func(l *plan.Launch) { l.Block[1] = 65 },
		".reqntid asks for":   func(l *plan.Launch) { l.Kernel = "exact" },
		"takes 2 arguments":   func(l *plan.Launch) { l.Args = l.Args[:1] },
		"a .param of 4 bytes": func(l *plan.Launch) { l.Args[1] = plan.Int(0, 4) },
	} {
		r := rig{t, cpu.New(cpu.Config{})}
		p, _ := r.casePlan("bounded", oneThread)
		launch := p.Launches()[0]
		spoil(&launch)
		p[0] = launch
		got := r.rejection(r.load(device.Image{PTX: r.file("testdata/launches.ptx")}).Run(p))
		if got.Verdict != report.InvalidEntry || !strings.Contains(got.Error(), message) {
			t.Errorf("got %s: %v, want %q", got.Verdict, got, message)
		}
	}
}

func TestModulesAreRefused(t *testing.T) {
	for _, c := range []struct {
		text    string
		verdict report.Verdict
		line    int
		message string
	}{
		{header + ".entry k() { ret }", report.CompileError, 4, "expected"},
		{".version 8.0\n.target sm_90\n.address_size 32", report.CompileError, 0, ".address_size 64"},
		{header + ".const .b8 table[65537];", report.CompileError, 4, "constant memory"},
		{header + ".global .u64 p = nothing;", report.CompileError, 4, "not defined"},
		{header + ".global .b8 heap[100000000000];", report.RuntimeError, 4, "make it smaller"},
	} {
		r := rig{t, cpu.New(cpu.Config{})}
		_, err := r.Load(device.Image{PTX: c.text})
		if got := r.rejection(err); got.Verdict != c.verdict || got.Findings[0].Line != c.line || !strings.Contains(got.Error(), c.message) {
			t.Errorf("%q: got %+v", c.text, *got)
		}
	}
}
