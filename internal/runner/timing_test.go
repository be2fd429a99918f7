package runner_test

import (
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/stats"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

const house = "../../challenges/matmul/house/"

func TestStarterCompilesAndIsNotYetRight(t *testing.T) {
	r := newRunner(t, "cpu", runner.DefaultLimits())
	mustJudge(t, r, readJob(t, "../../challenges/matmul/starter.cu", awkward), report.WrongAnswer)
}

func TestHouseKernelsRankInTheOrderOfTheirLadder(t *testing.T) {
	depthtest.NeedFull(t)
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		var times []float64
		for _, name := range []string{"register-tiled.cu", "tiled.cu", "naive.cu"} {
			got := mustJudge(t, r, readJob(t, house+name, ""), report.Accepted)
			t.Log(name, got.Facts())
			checkFigures(t, got)
			times = append(times, *got.TimeUS)
		}
		if !slices.IsSorted(times) {
			t.Errorf("times %v are not in the ladder's order", times)
		}
	})
}

func checkFigures(t *testing.T, got report.Report) {
	us := *got.TimeUS
	if want := 2 * 1024 * 1024 * 1024 / us / 1e6; math.Abs(got.TFLOPS-want) > 1e-9 || got.Flagged {
		t.Errorf("%g TFLOP/s, want %g; flagged %v", got.TFLOPS, want, got.Flagged)
	}
	if len(got.SamplesUS) != got.Samples || math.Abs(stats.Summarise(got.SamplesUS).Median-us) > 0.001 {
		t.Errorf("%g µs is not the median of %d samples: %v", us, got.Samples, got.SamplesUS)
	}
	if len(got.Resources) != 1 || got.Resources[0].Registers == 0 || got.PTX != "" {
		t.Errorf("the resources are %+v, and %d bytes of PTX came unasked", got.Resources, len(got.PTX))
	}
	if got.Device.Kind == report.CPU {
		if !got.Modelled || got.Samples != 1 || got.IntervalUS != nil || got.Baseline != nil {
			t.Errorf("a modelled time has one sample, its label and no baseline: %+v", got)
		}
		return
	}
	if got.Modelled || got.Samples < 6 || got.IntervalUS[0] > us || got.IntervalUS[1] < us {
		t.Errorf("a measured time lies in its interval: %+v", got)
	}
	if b := got.Baseline; b != nil && (b.Name != "cuBLAS" || b.Share != b.TimeUS/us) {
		t.Errorf("baseline %+v for a time of %g", b, us)
	}
}

func TestPTXIsAsFastAsTheSourceThatItCameFrom(t *testing.T) {
	t.Run("gpu", func(t *testing.T) {
		r, tools := newRunner(t, "gpu", runner.DefaultLimits()), toolkittest.Need(t)
		source := mustJudge(t, r, readJob(t, house+"tiled.cu", ""), report.Accepted)
		code, err := exec.Command(filepath.Join(tools.Bin, "nvcc"), "--ptx", house+"tiled.cu", "-o", "-").Output()
		if err != nil {
			t.Fatal(err)
		}
		got := mustJudge(t, r, jobOf(t, "tiled.ptx", "// warpcup: block=32,32 grid=32,32\n"+string(code), ""), report.Accepted)
		if got.Compiler.Name != "ptxas" || *got.TimeUS > 1.1**source.TimeUS {
			t.Errorf("%g µs by %s, and %g µs from source", *got.TimeUS, got.Compiler.Name, *source.TimeUS)
		}
	})
}
