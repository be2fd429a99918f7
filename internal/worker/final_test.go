package worker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

// inHand is a job that has left the queue.
type inHand struct {
	job.Lease
	job job.Job
}

func (h inHand) Job() job.Job           { return h.job }
func (inHand) Progress(report.Progress) {}

func outcomeOf(t *testing.T, judge Judge, j job.Job) job.Outcome {
	return try(t.Context(), inHand{job: j}, judge, func() {})
}

// counted is the runner, and counts what it compiles.
type counted struct {
	*runner.Runner
	compiled int
}

func (c *counted) Judge(ctx context.Context, j runner.Job, _ func(report.Progress)) (report.Report, error) {
	return c.Runner.Judge(ctx, j, func(p report.Progress) {
		if p.Stage == report.Compiling {
			c.compiled++
		}
	})
}

func matmulFinal(t *testing.T, files ...string) job.Job {
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		t.Fatal(err)
	}
	j := job.Job{Submission: job.Final}
	for i, file := range files {
		source, err := fs.ReadFile(challenges.Files, "matmul/"+file)
		if err != nil {
			t.Fatal(err)
		}
		f := job.Finalist{Submission: job.ID(i + 1)}
		if f.Entry, j.Challenge, err = entry.Read("matmul.cu", source, entry.Options{}, catalog, entry.DefaultMaxBytes); err != nil {
			t.Fatal(err)
		}
		j.Finalists = append(j.Finalists, f)
	}
	// Short dot products keep the grids, and so the ladder, for a sixteenth of the CPU device's work.
	if j.Challenge.RankedOnCPU, err = j.Challenge.Ranked.With("k=64"); err != nil {
		t.Fatal(err)
	}
	return j
}

func TestAFinalMeasuresTheHouseKernels(t *testing.T) {
	for device, passes := range map[string]int{"cpu": 1, "gpu": 5} {
		t.Run(device, func(t *testing.T) {
			files := []string{"house/register-tiled.cu", "house/tiled.cu", "house/naive.cu", "house/tiled.cu", "starter.cu"}
			j := matmulFinal(t, files...)
			r, err := runner.New(t.Context(), runner.Config{Device: device, Limits: runner.DefaultLimits(), Expect: j.Challenge})
			if errors.Is(err, runner.ErrNoGPU) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			toolkittest.Need(t)

			judge := &counted{Runner: r}
			outcome := outcomeOf(t, judge, j)
			final := outcome.Final
			if final == nil || final.Device != r.Device().Device || final.Protocol != report.Protocol || judge.compiled != len(files) {
				t.Fatalf("%+v with %+v, after compiling %d times", outcome, final, judge.compiled)
			}
			var us []float64
			for i, f := range final.Finalists[:4] {
				if f.Submission != job.ID(i+1) || f.Verdict != report.Accepted || len(f.PassesUS) != passes {
					t.Fatalf("%s: %+v", files[i], f)
				}
				spread := 100 * (slices.Max(f.PassesUS) - slices.Min(f.PassesUS)) / f.TimeUS
				t.Logf("%s on %s: %.3f µs from %.3f, spread %.3f %% %s", files[i], final.Device.Name, f.TimeUS, f.PassesUS, spread, f.Cause)
				us = append(us, f.TimeUS)
			}
			if !slices.IsSorted(us[:3]) || math.Abs(us[1]/us[3]-1) > 0.005 {
				t.Errorf("the times %v do not follow the ladder, or the twins do not tie", us)
			}
			if f := final.Finalists[4]; f.Verdict != report.WrongAnswer || f.Cause == "" || f.TimeUS != 0 || f.PassesUS != nil {
				t.Errorf("the starter is %+v", f)
			}
		})
	}
}

// script gives each file its next time on a GPU: negative if noisy, 0 for a wrong answer. Running out is an error.
type script struct {
	times map[string][]float64
	turns string
}

func (*script) Capacity() int { return 1 }

func (s *script) Judge(_ context.Context, j runner.Job, _ func(report.Progress)) (report.Report, error) {
	file := j.Entry.File
	if len(s.times[file]) == 0 {
		return report.Report{}, errors.New("the driver is gone")
	}
	us := s.times[file][0]
	s.times[file], s.turns = s.times[file][1:], s.turns+file
	r := report.New(file, report.Device{Kind: report.GPU, Name: "H100"})
	if us == 0 {
		r.Verdict, r.Findings = report.WrongAnswer, []report.Finding{{Message: "C is wrong"}}
	} else {
		r.Verdict, r.TimeUS, r.Noisy = report.Accepted, new(math.Abs(us)), us < 0
	}
	return r, nil
}

func play(t *testing.T, times ...[]float64) (_ job.Outcome, turns string) {
	s, j := &script{times: map[string][]float64{}}, job.Job{Submission: job.Final}
	for i, own := range times {
		file := string(rune('a' + i))
		s.times[file] = own
		j.Finalists = append(j.Finalists, job.Finalist{Submission: job.ID(i + 1), Entry: entry.Entry{File: file}})
	}
	outcome := outcomeOf(t, s, j)
	return outcome, s.turns
}

func TestTurnsRotateAndARejectedFinalistLeaves(t *testing.T) {
	outcome, turns := play(t, []float64{5, 1, 9, 3, 4}, []float64{7, 7, 0}, []float64{2, 2, 2, 2, 90})
	want := []job.Measured{
		{Submission: 1, Verdict: report.Accepted, PassesUS: []float64{5, 1, 9, 3, 4}, TimeUS: 4},
		{Submission: 2, Verdict: report.WrongAnswer, Cause: "C is wrong"},
		{Submission: 3, Verdict: report.Accepted, PassesUS: []float64{2, 2, 2, 2, 90}, TimeUS: 2},
	}
	if turns != "abc"+"bca"+"cab"+"ac"+"ca" || !reflect.DeepEqual(outcome.Final.Finalists, want) {
		t.Errorf("the turns %s give %+v", turns, outcome.Final)
	}
}

func TestANoisyTurnIsTakenAgain(t *testing.T) {
	outcome, _ := play(t, []float64{-1, -9, 5, 5, -9, -7, -8, 5, 5}, slices.Repeat([]float64{-8, -6, -7}, 5), []float64{-1, 0})
	const want = "[{1 accepted  [5 5 7 5 5] 5} " +
		"{2 accepted the device did not settle in 5 of 5 passes, so the time may be too long [6 6 6 6 6] 6} " +
		"{3 wrong_answer C is wrong [] 0}]"
	if got := fmt.Sprint(outcome.Final.Finalists); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnErrorOfOursFailsTheWholeFinal(t *testing.T) {
	outcome, _ := play(t, []float64{1, 1, 1, 1, 1}, []float64{2, 2})
	if outcome.Final != nil || !strings.Contains(outcome.Failure, "submission 2 in pass 3 of a final: the driver is gone") {
		t.Errorf("got %+v", outcome)
	}
}

func TestAWorkersReportHasTheListing(t *testing.T) {
	t.Parallel()
	toolkittest.Need(t)
	r, err := runner.New(t.Context(), runner.Config{Device: "cpu", Limits: runner.DefaultLimits()})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	j := matmulFinal(t, "starter.cu")
	got := outcomeOf(t, r, job.Job{Submission: 1, Entry: j.Finalists[0].Entry, Challenge: j.Challenge})
	if got.Report == nil || !strings.Contains(got.Report.PTX, ".entry matmul") {
		t.Errorf("got %+v with %+v", got, got.Report)
	}
}
