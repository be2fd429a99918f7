package cpu_test

import (
	"regexp"
	"testing"

	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
)

func TestOnlyBlocksThatMustGoOneByOneMakeALongChain(t *testing.T) {
	text := rig{t: t}.file("testdata/relays.cu")
	built := compile(t, text)
	for _, kernel := range regexp.MustCompile(`// hand-overs: (\d+)\nKERNEL\((\w+)`).FindAllStringSubmatch(text, -1) {
		r := rig{t, cpu.New(cpu.Config{})}
		p, _ := r.casePlan(kernel[2], plan.Shape{Grid: plan.Dim3{200, 1, 1}, Block: plan.Dim3{64, 1, 1}})
		work, err := cpu.Count(r.load(built.Image), p.Launches()[0])
		r.check(err)
		if want := numbers(t, kernel[1])[0]; work.HandOvers != want {
			t.Errorf("%s has %d hand-overs, want %d", kernel[2], work.HandOvers, want)
		}
		if sharesOut := kernel[2] == "sharing_out_work"; sharesOut != (work.Busiest == 0) {
			t.Errorf("the busiest block of %s counts %d", kernel[2], work.Busiest)
		}
	}
}
