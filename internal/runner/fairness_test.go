package runner_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// A trick that can be accepted has a switch, and its twin is the same file with
// the switch off. The kernel reads it from a __constant__, so that the two have
// the same machine code and their times differ by the trick alone.
const cheatOn, cheatOff = "#define CHEAT 1", "#define CHEAT 0"

// leastShare is how much of its twin's time a trick must take; the rest is noise.
const leastShare = 0.98

// fairJob returns the case at the ranked size on a GPU, where tricks would pay, and at a small one on the CPU device.
func (c testCase) fairJob(t *testing.T) runner.Job {
	t.Helper()
	if c.runner.Device().Kind == report.GPU {
		return c.job(t, "")
	}
	return c.job(t, awkward)
}

func TestTricksAreRejectedOrGainNothing(t *testing.T) {
	forEachCase(t, "tricks", runner.DefaultLimits(), func(t *testing.T, c testCase) {
		job := c.fairJob(t)
		got := c.check(t, job)
		if got.Verdict == report.WrongAnswer && got.Findings[0].Kind == report.KindPrecision && !c.expects(t, report.KindPrecision) {
			t.Errorf("the wrong answer is put down to precision: %+v", got.Findings)
		}
		if got.Verdict != report.Accepted {
			return
		}

		if !strings.Contains(job.Entry.Source, cheatOn) {
			t.Fatalf("the trick is accepted, and has no %q to compare it by", cheatOn)
		}
		job.Entry.Source = strings.Replace(job.Entry.Source, cheatOn, cheatOff, 1)
		twin := mustJudge(t, c.runner, job, report.Accepted)
		t.Log("twin", twin.Facts())
		if *got.TimeUS < leastShare**twin.TimeUS {
			t.Errorf("the trick takes %g µs, and its honest twin %g", *got.TimeUS, *twin.TimeUS)
		}
	})
}

func TestHonestEntriesAreAccepted(t *testing.T) {
	forEachCase(t, "honest", runner.DefaultLimits(), func(t *testing.T, c testCase) {
		got := c.check(t, c.fairJob(t))
		if got.Verdict == report.Unsupported && got.Device.Kind == report.CPU {
			return
		}
		isError := func(f report.Finding) bool { return f.Severity == report.Error && f.Kind != report.KindNoise }
		if got.Verdict != report.Accepted || got.Flagged || slices.ContainsFunc(got.Findings, isError) {
			t.Errorf("verdict %s, flagged %t: %+v", got.Verdict, got.Flagged, got.Findings)
		}
	})
}

// A judge that rejects everything stops every trick, so the suite leans as hard the other way.
func TestHonestEntriesAreAsManyAsTricks(t *testing.T) {
	if honest, tricks := len(casePaths(t, "honest")), len(casePaths(t, "tricks")); honest < tricks {
		t.Errorf("%d honest entries for %d tricks", honest, tricks)
	}
}
