package runner_test

import (
	"math"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

var expectedOfProfile = regexp.MustCompile(`(?m)^// (size|first|also|counts): (.*)$`)

// Each file says what its first piece of advice holds, what some piece does, and which rows its table has.
func TestEachSlowKernelIsToldWhatToChange(t *testing.T) {
	files, _ := filepath.Glob("testdata/advice/*.cu")
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		for _, file := range files {
			source := readJob(t, file, "").Entry.Source
			if isLeftOut(source) {
				continue
			}
			expected := expectedOfProfile.FindAllStringSubmatch(source, -1)
			job := readJob(t, file, expected[0][2])
			if job.Profile, job.Laps = true, true; job.Challenge.Baseline.FromSource() {
				job.Challenge.Baseline = nil
			}
			got := mustJudge(t, r, job, report.Accepted)
			said := map[string]string{}
			var kernelsUS float64
			for i, a := range got.Profile.Advice {
				if said["also"] += a.Message + "\n"; i == 0 {
					said["first"] = a.Message
				}
			}
			for _, k := range got.Profile.Kernels {
				kernelsUS += k.TimeUS
				for _, a := range k.Accesses {
					said["counts"] += strings.Join(a.Cells(), "|") + "\n"
				}
			}
			for _, e := range expected[1:] {
				if !strings.Contains(said[e[1]], e[2]) {
					t.Errorf("%s: %q is not in:\n%s%s", file, e[0], said["also"], said["counts"])
				}
			}
			// On a GPU the events between the kernels add some microseconds.
			if got.Profile.Uncounted != "" || kernelsUS == 0 || got.Modelled && math.Abs(kernelsUS-*got.TimeUS) > 1e-6 {
				t.Errorf("%s takes %g µs, and has the profile %+v", file, *got.TimeUS, got.Profile)
			}
		}
	})
}

func TestABlockThatRunsForLongLeavesAProfileThatSaysSo(t *testing.T) {
	depthtest.NeedFull(t)
	job := jobOf(t, "vector-add.cu", `// warpcup: block=1 grid=1
		__global__ void add(const float* a, const float* b, float* c, int n) { for (int i = 0; i < n; ++i) c[i] = a[i] + b[i]; }`, "3000000")
	job.Profile = true
	p := mustJudge(t, newRunner(t, "cpu", runner.DefaultLimits()), job, report.Accepted).Profile
	if !strings.Contains(p.Closing(), "run too long") || p.Kernels[0].CountedBlocks != 0 || p.Kernels[0].TimeUS != 0 || len(p.Advice) == 0 {
		t.Errorf("got %+v", p)
	}
}
