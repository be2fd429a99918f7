package conformance

import (
	"os"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
)

func TestPrintfGivesWhatAGPUPrinted(t *testing.T) {
	text, err1 := os.ReadFile("testdata/printed/conversions.cu")
	printed, err2 := os.ReadFile("testdata/printed/conversions.txt")
	if err1 != nil || err2 != nil {
		t.Fatal(err1, err2)
	}
	var output strings.Builder
	module, err := cpu.New(cpu.Config{Output: &output}).Load(source{name: "conversions.cu", text: string(text)}.image(t, build{"nvrtc"}))
	if err != nil {
		t.Fatal(err)
	}
	one := plan.Dim3{1, 1, 1}
	if err := module.Run(plan.Plan{plan.Launch{Kernel: "conversions", Shape: plan.Shape{Grid: one, Block: one}}}); err != nil {
		t.Fatal(err)
	}
	got, want := strings.Split(output.String(), "\n"), strings.Split(string(printed), "\n")
	if len(got) != len(want) {
		t.Fatalf("printed %d lines, want %d:\n%s", len(got), len(want), output.String())
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("line %d:\ngot  %s\nwant %s", i+1, got[i], want[i])
		}
	}
}
