package runner_test

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

func TestHouseKernelsOfTheExactChallengesPass(t *testing.T) {
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		// The empty size is the ranked one.
		for name, sizes := range map[string][]string{
			"transpose/house/tiled.cu": {"1", "rows=70,cols=45", ""},
			"scan/house/look-back.cu":  {"1", "600001", ""},
		} {
			for _, size := range depthtest.Pick(sizes[:2], sizes) {
				job := builtOnce(r, readJob(t, "../../challenges/"+name, size))
				got := mustJudge(t, r, job, report.Accepted)
				t.Log(got.Facts())
				if got.GBs <= 0 || size == "1" && got.GBs != 8 / *got.TimeUS / 1e3 {
					t.Errorf("%s at %s moves %g GB/s in %g µs", name, got.Size, got.GBs, *got.TimeUS)
				}
				if ranked := job.Challenge.RankedOn(got.Device.Kind).String(); size == "" && got.Size != ranked {
					t.Errorf("%s ran at %s, want %s", name, got.Size, ranked)
				}
			}
		}
	})
}

func TestACopyCannotPassForATransposeByAskingForItsInputTransposed(t *testing.T) {
	job := readJob(t, "../../challenges/transpose/starter.cu", "64")
	job.Entry.Options.TransposeA = new(true)
	got := mustJudge(t, newRunner(t, "cpu", runner.DefaultLimits()), job, report.InvalidEntry)
	if !strings.Contains(got.Findings[0].Message, "no matrix for transpose_a") {
		t.Errorf("findings %+v", got.Findings)
	}
}
