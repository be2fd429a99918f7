package cpu_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

const racedWords = 512

// touch is one thread's access, with the barriers of its block and of its warp that came before it.
type touch struct {
	block, thread       int
	barriers, warpSyncs int
	writes              bool
}

func (a touch) racesWith(b touch) bool {
	ordered := a.block == b.block &&
		(a.thread == b.thread || a.barriers != b.barriers || a.thread/32 == b.thread/32 && a.warpSyncs != b.warpSyncs)
	return (a.writes || b.writes) && !ordered
}

// accesses is a straight program, with what comparing every pair of its accesses finds.
type accesses struct {
	text             strings.Builder
	races, unwritten bool
}

func drawAccesses(t *rapid.T, blocks, threads int, shared bool) *accesses {
	var p accesses
	var now touch
	touched := map[[2]int][]touch{}
	one := func(choices ...int) int { return rapid.SampledFrom(choices).Draw(t, "choice") }
	for step := range rapid.IntRange(1, 8).Draw(t, "steps") {
		switch one(0, 0, 1, 2) {
		case 1:
			p.text.WriteString("bar.sync 0;\n")
			now.barriers++
		case 2:
			p.text.WriteString("bar.warp.sync -1;\n")
			now.warpSyncs++
		}
		now.writes = one(0, 1) == 1
		below, flip, shift, apart := one(1024, 1024, 1, 20, 40), one(0, 0, 1, 32, 63), one(0, 0, 0, 1, 5, 9), one(128, 128, 128, 0)
		base, access := "in_global", "ld.u32 value, [address]"
		if shared {
			base = "in_shared"
		}
		if now.writes {
			access = "st.u32 [address], value"
		}
		// No two stores have the same value.
		fmt.Fprintf(&p.text, "xor.b32 index, thread, %d;\nshr.u32 index, index, %d;\nmad.lo.u32 index, block, %d, index;\n"+
			"mad.wide.u32 address, index, 4, %s;\nmad.lo.u32 value, everywhere, 8, %d;\nsetp.lt.u32 takes, thread, %d;\n@takes %s;\n",
			flip, shift, apart, base, step, below, access)
		for now.block = range blocks {
			for now.thread = range min(threads, below) {
				word := [2]int{(now.thread^flip)>>shift + apart*now.block}
				if shared {
					word[1] = now.block
				}
				written := now.writes
				for _, earlier := range touched[word] {
					p.races, written = p.races || now.racesWith(earlier), written || earlier.writes
				}
				p.unwritten = p.unwritten || !written
				touched[word] = append(touched[word], now)
			}
		}
	}
	return &p
}

func TestRacesAndUnwrittenWordsAreFoundExactlyWhereThereAreAny(t *testing.T) {
	frame := rig{t: t}.file("testdata/accesses.ptx")
	rapid.Check(t, func(t *rapid.T) {
		blocks, threads := rapid.IntRange(1, 4).Draw(t, "blocks"), rapid.SampledFrom([]int{64, 1, 8, 32, 100}).Draw(t, "threads")
		p := drawAccesses(t, blocks, threads, rapid.Bool().Draw(t, "shared"))
		for name, engine := range engines {
			r := rig{t, engine(cpu.Config{})}
			c, err := r.Alloc(device.Region{Name: "C", Shape: []int64{racedWords}, ElementBytes: 4, Blank: true})
			r.check(err)
			module := r.load(device.Image{PTX: strings.Replace(frame, "// statements\n", p.text.String(), 1)})
			timing, err := module.Time(plan.Plan{plan.Launch{
				Kernel: "accesses", Args: []plan.Arg{plan.Pointer(0), plan.Pointer(c)},
				Shape: plan.Shape{Grid: plan.Dim3{int64(blocks), 1, 1}, Block: plan.Dim3{int64(threads), 1, 1}},
			}})
			rejection, rejected := errors.AsType[*report.Rejection](err)
			if (err != nil) != p.races || err != nil && (!rejected || rejection.Findings[0].Kind != report.KindRace) {
				t.Fatalf("%s: got %v, want a race: %t, in\n%s", name, err, p.races, &p.text)
			}
			if err == nil && (len(timing.Suspicions()) > 0) != p.unwritten {
				t.Fatalf("%s: got the suspicions %v, want some: %t, in\n%s", name, timing.Suspicions(), p.unwritten, &p.text)
			}
		}
	})
}
