package cpu_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
)

// exchange returns a shuffle or a vote with a verb in place of its clamp or members, and a value for that.
func (g *generator) exchange() (format string, last uint32) {
	value := pick(g, "dense", "packed", "tid", "uniform")
	if pick(g, true, true, false) {
		lane := pick(g, "0", "1", "3", "8", "16", "31", "37", "dense", "tid")
		return fmt.Sprintf("shfl.sync.%s.b32 value|inRange, %s, %s, %%s, -1;", pick(g, "idx", "up", "down", "bfly"), value, lane),
			pick[uint32](g, 31, 0, 0x101f, 0x1800, 0x1c1f, 5, 0xe0ff)
	}
	test := fmt.Sprintf("setp.lt.u32 odd, %s, %d;\nmov.u32 value, 0;\nmov.pred inRange, 0;\n", value, pick[uint32](g, 1<<31, 0, 40, 1<<32-1))
	return test + "vote.sync." + pick(g, "ballot.b32 value", "any.pred inRange", "all.pred inRange") + ", odd, %s;", 1<<32 - 1
}

func TestWholeWarpsExchangeWhatTheirLanesWould(t *testing.T) {
	frame := rig{t: t}.file("testdata/exchanges.ptx")
	rapid.Check(t, func(t *rapid.T) {
		g := &generator{T: t}
		format, last := g.exchange()
		text := strings.NewReplacer("// quick", fmt.Sprintf(format, fmt.Sprint(last)), "// general", fmt.Sprintf(format, "last")).Replace(frame)
		threads, warps := pick[int64](g, 256, 32, 96), pick[int64](g, 0xff, 1, 0x45, 0x06)
		for name, engine := range engines {
			r := rig{t, engine(cpu.Config{})}
			a, c := r.buffer("A", table, tableWords), r.buffer("C", nil, threads, 4)
			same := r.buffer("Same", slices.Repeat([]uint32{last}, tableWords), tableWords)
			r.check(r.load(device.Image{PTX: text}).Run(plan.Plan{plan.Launch{
				Kernel: "twice",
				Shape:  plan.Shape{Grid: plan.Dim3{1, 1, 1}, Block: plan.Dim3{threads, 1, 1}},
				Args:   []plan.Arg{plan.Pointer(a), plan.Pointer(same), plan.Pointer(c), plan.Int(warps, 4)},
			}}))
			for thread, got := range slices.Collect(slices.Chunk(r.words(c, int(4*threads)), 4)) {
				if !slices.Equal(got[:2], got[2:]) {
					t.Fatalf("%s: %s with %#x gives thread %d %#x, want %#x", name, format, last, thread, got[:2], got[2:])
				}
			}
		}
	})
}
