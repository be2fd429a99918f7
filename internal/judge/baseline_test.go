package judge

import (
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

func TestAPlainCopyTakesAsLongAsItsBytesNeed(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device.Device) {
		if d.Info().Kind == report.CPU {
			t.Skip("this protocol has no baselines")
		}
		bytes := 8e6
		if _, disguised := d.(asGPU); !disguised {
			bytes = 8e8
		}
		j := judgeOf(t, d, mixed(t), "1")
		j.problem.Bytes = bytes
		got, err := j.Baseline(quiet)
		must(t, err)
		atPeak := bytes / d.Info().BandwidthGBs / 1e3
		t.Logf("moving %g bytes takes %.1f µs over %d samples, and %.1f µs at the peak rate", bytes, got.Median, got.Count, atPeak)
		if got.Median < 0.9*atPeak || got.Median > 1.6*atPeak+10 || got.Count < stats.MinSamples {
			t.Errorf("got %+v", got)
		}
	})
}

func TestEachRoutineOfCuBLASIsRightInBothLayouts(t *testing.T) {
	t.Run("gpu", func(t *testing.T) {
		d := openGPU(t)
		for routine, c := range map[string]struct {
			of        challenge.Type
			tolerance formula.Formula
		}{
			"sgemm": {challenge.F32, "128"}, "sgemm_tf32": {challenge.F32, "32768"},
			"dgemm": {challenge.F64, "128"}, "hgemm": {challenge.F16, "1.1"},
		} {
			for _, run := range []struct {
				layout challenge.Layout
				size   string
			}{{challenge.RowMajor, "m=70,n=45,k=33"}, {challenge.ColumnMajor, "m=70,n=45,k=33"}, {challenge.RowMajor, "4096"}} {
				product := productOf(t, c.of, run.layout)
				product.Baseline.Routine, product.Tolerance = routine, c.tolerance
				start := time.Now()
				j := judgeOf(t, d, product, run.size)
				got, err := j.Baseline(quiet)
				t.Logf("%s, %s, at %s: %.1f µs, %d samples in %s", routine, run.layout, run.size, got.Median, got.Count, time.Since(start))
				if err != nil {
					t.Errorf("%s: %v", routine, err)
				}
				must(t, j.Close())
			}
		}
	})
}
