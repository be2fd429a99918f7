package runner_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

func TestHostFunctions(t *testing.T) { checkAtOwnSizes(t, "hosts") }

func TestTestSizesComeFirst(t *testing.T) { checkAtOwnSizes(t, "sizes") }

// checkAtOwnSizes judges each case as a submission would be, unless it names a size.
func checkAtOwnSizes(t *testing.T, folder string) {
	forEachCase(t, folder, runner.DefaultLimits(), func(t *testing.T, c testCase) {
		t.Parallel()
		c.check(t, c.job(t, ""))
	})
}

var misdeed = regexp.MustCompile(`case (\d+): .* // (elsewhere )?(\w+) (\w+): (.+)`)

func TestAHostFunctionIsToldWhatItDidWrong(t *testing.T) {
	limits := runner.DefaultLimits()
	limits.Host.HostTime = 500 * time.Millisecond
	job := readJob(t, "testdata/misdeeds.cu", "")
	for _, device := range []string{"cpu", "gpu"} {
		t.Run(device, func(t *testing.T) {
			record, err := newRunner(t, device, limits).Recorder(t.Context(), job)
			if err != nil {
				t.Fatal(err)
			}
			for i, line := range strings.Split(job.Entry.Source, "\n") {
				want := misdeed.FindStringSubmatch(line)
				if want == nil {
					continue
				}
				t.Run(want[1], func(t *testing.T) {
					t.Parallel()
					size, _ := job.Challenge.Ranked.With(want[1])
					err := record(size)
					got, rejected := errors.AsType[*report.Rejection](err)
					if !rejected || got.Verdict != report.Verdict(want[3]) || !slices.ContainsFunc(got.Findings, func(f report.Finding) bool {
						return f.Kind == report.Kind(want[4]) && strings.Contains(f.Message, want[5]) && (want[2] != "" || f.Line == i+1)
					}) {
						t.Errorf("line %d, %s, gives %#v: %[3]v", i+1, strings.TrimSpace(line), err)
					}
				})
			}
		})
	}
}

func TestAHostFunctionsFingerprintFollowsItsPlanAndNotItsNames(t *testing.T) {
	depthtest.NeedFull(t)
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		job := readJob(t, "testdata/hosts/copies.cu", "rows=3,cols=5")
		fingerprint := func(from, to string) string {
			changed := job
			changed.Entry.Source = strings.ReplaceAll(job.Entry.Source, from, to)
			return mustJudge(t, r, changed, report.Accepted).Fingerprint
		}
		renamed := fingerprint("turn", "flip")
		if other := fingerprint("padded", "wide"); other != renamed {
			t.Errorf("a change of names changes the fingerprint from %s to %s", renamed, other)
		}
		if other := fingerprint("<<<rows, cols>>>", "<<<rows, cols + 1>>>"); other == renamed {
			t.Error("another launch has the same fingerprint")
		}
	})
}
