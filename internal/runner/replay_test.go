package runner_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

const (
	skipsATerm = "testdata/cases/term-skipped.cu"
	strays     = "testdata/cases/illegal-address.cu"
)

func replayingFor(limit time.Duration) runner.Limits {
	limits := runner.DefaultLimits()
	limits.LaunchTime, limits.ReplayTime = time.Second, limit
	return limits
}

func wrongOnGPU() *report.Rejection {
	return report.Rejectf(report.WrongAnswer, report.KindMismatch, 0, "the kernel gets all of the output wrong")
}

func mustReplay(t *testing.T, r *runner.Runner, job runner.Job, fromGPU *report.Rejection) report.Report {
	t.Helper()
	got, err := r.WithRoomOfAGPU().Replay(t.Context(), job, fromGPU, nil)
	if err != nil || got.Verdict != fromGPU.Verdict || got.Output != "" {
		t.Fatalf("a replay of a %s gave %+v, %v", fromGPU.Verdict, got, err)
	}
	return got
}

// wantOnlyANote checks that a wrong answer has its finding, and then one that holds the text.
func wantOnlyANote(t *testing.T, got report.Report, text string) {
	t.Helper()
	if f := got.Findings; len(f) != 2 || f[0] != wrongOnGPU().Findings[0] ||
		f[1].Kind != report.KindReplay || f[1].Severity != report.Warning || !strings.Contains(f[1].Message, text) {
		t.Errorf("findings %+v, want a note with %q", f, text)
	}
}

// With no GPU, the replay starts from the expected verdict and the finding in "// stand-in: KIND: TEXT".
func TestAReplayNamesTheLineFirst(t *testing.T) {
	forEachCase(t, "replays", replayingFor(time.Minute), func(t *testing.T, c testCase) {
		var got report.Report
		if job := c.job(t, ""); c.device() == "gpu" {
			got = c.check(t, job)
		} else {
			kind, message, _ := strings.Cut(c.note("stand-in"), ": ")
			got = mustReplay(t, c.runner, job, report.Rejectf(c.expectations(t)[0].verdict, report.Kind(kind), 0, "%s", message))
			c.compare(t, got)
		}
		first := got.Findings[0]
		if first.Line == 0 || first.Severity != report.Error || !strings.Contains(first.Message, "in a replay on the CPU device, ") {
			t.Errorf("the first finding is %+v", first)
		}
	})
}

func TestAReplayOfPTXNeedsNoCompiler(t *testing.T) {
	job := readJob(t, "../../examples/matmul.ptx", "")
	job.Entry.Options.Grid = "(64, 65)"
	got := mustReplay(t, newRunner(t, "cpu", replayingFor(time.Minute)), job, wrongOnGPU())
	first, lines := got.Findings[0], strings.Split(job.Entry.Source, "\n")
	if first.Kind != report.KindOutOfBounds || !strings.Contains(lines[first.Line-1], "ld.") {
		t.Errorf("findings %+v", got.Findings)
	}
}

func TestAReplayThatFindsNothingAddsNothingToAWrongAnswer(t *testing.T) {
	got := mustReplay(t, newRunner(t, "cpu", replayingFor(time.Minute)), readJob(t, skipsATerm, awkward), wrongOnGPU())
	if !slices.Equal(got.Findings, wrongOnGPU().Findings) {
		t.Errorf("findings %+v", got.Findings)
	}
}

func TestAReplaySaysWhyItCouldNotTell(t *testing.T) {
	depthtest.NeedFull(t)
	for _, c := range []struct {
		name, path, size string
		limit            time.Duration
		want             string
	}{
		{"unsupported", "testdata/honest/cluster.cu", "", time.Minute, "the CPU device does not support"},
		{"too large", skipsATerm, "32768", time.Minute, "the buffers do not fit its 4.0 GiB"},
		{"killed", skipsATerm, awkward, time.Millisecond, "it ran out of time (WARPCUP_MAX_REPLAY_TIME)"},
		// How far these get depends on the machine.
		{"many blocks", skipsATerm, "8192", time.Second, " time "},
		{"a loop that ended on the GPU", endless, awkward, time.Second, "it ran out of time"},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantOnlyANote(t, mustReplay(t, newRunner(t, "cpu", replayingFor(c.limit)), readJob(t, c.path, c.size), wrongOnGPU()), c.want)
		})
	}
}

func TestAReplayCanBeTurnedOff(t *testing.T) {
	got := mustReplay(t, newRunner(t, "cpu", replayingFor(0)), readJob(t, strays, awkward), wrongOnGPU())
	if !slices.Equal(got.Findings, wrongOnGPU().Findings) {
		t.Errorf("findings %+v", got.Findings)
	}
}

func TestAnInterruptedReplayIsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := newRunner(t, "cpu", replayingFor(time.Hour))
	_, err := r.Replay(ctx, readJob(t, endless, awkward), wrongOnGPU(), func(p report.Progress) {
		if p.Stage == report.Replaying {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnEntryIsJudgedWhileAnotherIsReplayed(t *testing.T) {
	t.Run("gpu", func(t *testing.T) {
		r := newServerRunner(t, "gpu", replayingFor(time.Hour))
		startUntil(t, r, readJob(t, skipsATerm, "4096"), report.Replaying)
		mustJudge(t, r, readJob(t, correct, awkward), report.Accepted)
	})
}
