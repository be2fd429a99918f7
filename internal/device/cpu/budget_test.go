package cpu_test

import (
	"sort"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
)

// A kernel near the limit must get one verdict, whatever the processor and the cores.
func TestEveryEngineNeedsTheSameBudget(t *testing.T) {
	const programs, ample = 15, 1 << 24
	frame := rig{t: t}.file("testdata/random.ptx")
	texts := rapid.Custom(func(t *rapid.T) string { return (&generator{T: t}).sequence(0).text })
	shape := plan.Shape{Grid: plan.Dim3{5, 1, 1}, Block: plan.Dim3{16, 7, 1}}
	for seed := range programs {
		text := strings.Replace(frame, "// statements\n", texts.Example(seed), 1)
		fits := func(engine func(cpu.Config) *cpu.Device, budget int) bool {
			r := rig{t, engine(cpu.Config{Budget: int64(budget)})}
			a, c := r.buffer("A", table, tableWords), r.buffer("C", nil, shape.Grid.Count()*shape.Block.Count(), 8)
			_, err := r.load(device.Image{PTX: text}).Time(plan.Plan{plan.Launch{
				Kernel: "random", Shape: shape, Args: []plan.Arg{plan.Pointer(a), plan.Pointer(c)},
			}})
			return err == nil
		}
		tooLittle := sort.Search(ample, func(budget int) bool { return fits(cpu.New, budget+1) })
		for name, engine := range engines {
			if fits(engine, tooLittle) || !fits(engine, tooLittle+1) {
				t.Errorf("%s does not need exactly %d for\n%s", name, tooLittle+1, text)
			}
		}
	}
}

// Accesses that miss the host's caches take many times as long, so an endless loop of them must use the budget up sooner.
func TestDistantAccessesNeedMoreBudget(t *testing.T) {
	const threads, page, ample = 1024, 4096, 1 << 24
	frame := rig{t: t}.file("testdata/strides.ptx")
	shape := plan.Shape{Grid: plan.Dim3{1, 1, 1}, Block: plan.Dim3{threads, 1, 1}}
	fits := func(text string, stride int64, budget int) bool {
		r := rig{t, cpu.New(cpu.Config{Budget: int64(budget)})}
		zeros, large := r.buffer("zeros", make([]uint32, threads), threads), r.buffer("large", nil, threads*page/4)
		_, err := r.load(device.Image{PTX: text}).Time(plan.Plan{plan.Launch{
			Kernel: "strides", Shape: shape, Args: []plan.Arg{plan.Pointer(zeros), plan.Pointer(large), plan.Int(stride, 4)},
		}})
		return err == nil
	}
	for _, access := range []string{"ld.global.u32 value, [at];", "st.global.u32 [at], round;", "red.global.add.u32 [at], 1;"} {
		patterned := strings.Replace(frame, "// access", access, 1)
		for _, text := range []string{patterned, strings.Replace(patterned, "// from data: ", "", 1)} {
			near := sort.Search(ample, func(budget int) bool { return fits(text, 4, budget+1) })
			if near == 0 || near == ample || fits(text, page, near*3/2) {
				t.Errorf("neighbours need a budget of %d, and threads a page apart not half as much again, in\n%s", near, text)
			}
		}
	}
}
