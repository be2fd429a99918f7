package advice_test

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/advice"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

func TestAKernelThatSpillsIsOfferedMoreRegistersOnlyIfThereAreAny(t *testing.T) {
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		t.Fatal(err)
	}
	for registers, want := range map[int]string{64: "allow it more registers", 255: "a thread can have no more"} {
		subject := advice.Subject{Device: cpu.Describe(), Challenge: catalog[0], Kernels: []advice.Kernel{{
			Resources: report.Resources{Registers: registers, LocalBytes: 720},
			Shape:     plan.Shape{Grid: plan.Dim3{4096, 1, 1}, Block: plan.Dim3{128, 1, 1}},
			Work:      device.Work{Issue: 1e9},
		}}}
		if got := subject.Profile().Advice; len(got) == 0 || !strings.Contains(got[0].Message, want) {
			t.Errorf("with %d registers, the advice is %+v", registers, got)
		}
	}
}
