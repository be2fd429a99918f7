package runner_test

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestAStudyOutlivesWhatItsEntriesDo(t *testing.T) {
	const source = `// warpcup: challenge=vector-add block=64 grid=cdiv(n,64)
		__global__ void add(const float* a, const float* b, float* c, int n) {
			const long long i = blockIdx.x * 64 + threadIdx.x;
			if (i < n) c[i] = a[i] + b[i];
		}`
	for _, device := range []string{"cpu", "gpu"} {
		t.Run(device, func(t *testing.T) {
			study := newRunner(t, device, runner.DefaultLimits()).NewStudy()
			defer study.End()
			for _, c := range []struct {
				old, new string
				want     report.Verdict
			}{
				{"+ b[i]", "- b[i]", report.WrongAnswer}, {"", "", report.Accepted}, {"block=64", "block=2048", report.InvalidEntry},
				{"c[i] =", "c[i << 30] =", report.RuntimeError}, {"c[i] =", "c[i << 31] =", report.RuntimeError}, {"", "", report.Accepted},
			} {
				got, err := study.Measure(t.Context(), jobOf(t, "a.cu", strings.Replace(source, c.old, c.new, 1), "1000"), judge.Quick)
				if err != nil || got.Verdict != c.want || (got.TimeUS != nil) != (c.want == report.Accepted) {
					t.Errorf("with %q: %s, %v, %v", c.new, got.Verdict, got.Findings, err)
				}
			}
		})
	}
}

func TestEveryChallengesSerialLoopIsRight(t *testing.T) {
	toolkittest.Need(t)
	r := newRunner(t, "cpu", runner.DefaultLimits())
	for _, c := range catalog(t) {
		t.Run(c.Name, func(t *testing.T) {
			if t.Parallel(); c.Name != challenge.Default {
				depthtest.NeedFull(t)
			}
			job := runner.Job{Challenge: c}
			if job.Size, _ = c.Ranked.With(awkward); c.Tests != nil {
				job.Size = c.Tests[len(c.Tests)-1]
			}
			got, err := r.NewStudy().Serial(t.Context(), job)
			if err != nil || got.Verdict != report.Accepted || got.Modelled || got.Device != runner.Host {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestASerialLoopIsCheckedLikeAnEntry(t *testing.T) {
	toolkittest.Need(t)
	c := catalog(t).Find("scan")
	c.Serial = strings.Replace(c.Serial, "out[i] = sum", "out[i] = sum + in[i]", 1)
	got, err := newRunner(t, "cpu", runner.DefaultLimits()).NewStudy().Serial(t.Context(), runner.Job{Challenge: c, Size: c.Tests[2]})
	if err != nil || got.Verdict != report.WrongAnswer || got.TimeUS != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}
