package worker_test

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/worker"
)

func taking(timesUS ...float64) func(context.Context) (job.Proof, error) {
	var proofs atomic.Int64
	return func(context.Context) (job.Proof, error) {
		return job.Proof{Kernel: "house", TimeUS: timesUS[min(int(proofs.Add(1)), len(timesUS))-1]}, nil
	}
}

func wantUnfit(t *testing.T, c *contesttest.Competition, err error, words string) {
	t.Helper()
	if unfit, ok := errors.AsType[job.Unfit](err); !ok || !strings.Contains(unfit.Error(), words) {
		t.Fatalf("got %v; want it to stand down with %q", err, words)
	}
	service, err := c.Service(t.Context(), contesttest.Organiser)
	if !slices.ContainsFunc(service.Workers, func(w job.Worker) bool { return w.State == job.StoodDown && strings.Contains(w.Cause, words) }) {
		t.Errorf("the workers are %+v, %v", service.Workers, err)
	}
}

func TestTheHouseKernelProvesADevice(t *testing.T) {
	for _, device := range []string{"cpu", "gpu"} {
		t.Run(device, func(t *testing.T) {
			r, err := runner.New(t.Context(), runner.Config{Device: device, Limits: runner.DefaultLimits()})
			if errors.Is(err, runner.ErrNoGPU) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			if err := r.Prepare(t.Context(), nil); err != nil && os.Getenv("CI") == "" {
				t.Skip(err)
			}
			prove, err1 := worker.HouseProof(r, r.Device().Device, contesttest.Start(t).Config.Catalog)
			first, err2 := prove(t.Context())
			again, err3 := prove(t.Context())
			if err := errors.Join(err1, err2, err3); err != nil || first.TimeUS <= 0 || first.Kernel != again.Kernel ||
				math.Abs(again.TimeUS/first.TimeUS-1) > contest.DefaultProofTolerance {
				t.Errorf("the proofs are %+v and %+v, %v", first, again, err)
			}
		})
	}
}

func TestAWrongAnswerToTheHouseKernelStandsADeviceDown(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	id := c.Enter(first)
	w := newWorker(c, judgeWith(func(context.Context) (report.Report, error) { return c.Report(report.WrongAnswer), nil }))
	w.Prove, _ = worker.HouseProof(w.Judge, c.Config.Device, c.Config.Catalog)
	wantUnfit(t, c, w.Run(t.Context()), "which is right, got the verdict wrong_answer")
	if got := c.Take().Job().Submission; got != id {
		t.Errorf("took %d", got)
	}
}

func TestATimeThatStaysOffStandsADeviceDown(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	run := func(timesUS ...float64) error {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		id := c.Enter(first)
		w := newWorker(c, judgeWith(func(context.Context) (report.Report, error) { return c.Accepted(100), nil }))
		w.Prove = taking(timesUS...)
		go func() {
			_, _ = c.Follow(ctx, contesttest.Organiser, id, 0, func(contest.Status) {})
			stop()
		}()
		return w.Run(ctx)
	}
	if err := errors.Join(run(250), run(255), run(300, 251)); err != nil {
		t.Fatal(err)
	}
	wantUnfit(t, c, run(260), "more than 3 % apart")
	wantUnfit(t, c, run(200), "forget-proofs")
	if err := errors.Join(c.ForgetProofs(t.Context(), contesttest.Organiser, ""), run(200)); err != nil {
		t.Error(err)
	}
}

func TestAVerdictFromADeviceThatHasGoneBadDoesNotCount(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	faulting := judgeWith(func(context.Context) (report.Report, error) { return c.Report(report.RuntimeError), nil })
	id := c.Enter(first)
	for range 2 {
		w := newWorker(c, faulting)
		w.Prove = taking(250, 500)
		wantUnfit(t, c, w.Run(t.Context()), "apart")
	}
	if s, err := c.Status(t.Context(), first, id); err != nil || s.State != contest.Waiting {
		t.Fatalf("the status is %+v, %v", s, err)
	}
	work(t, c, faulting)
	if s := settled(t, c, id); s.Label() != "Runtime error" {
		t.Errorf("on a sound device it is %q", s.Label())
	}
}

func TestAJobThatBreaksThreeDevicesIsSetAside(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	id := c.Enter(first)
	for range 3 {
		w := newWorker(c, judgeWith(func(context.Context) (report.Report, error) { return report.Report{}, errors.New("the driver is gone") }))
		w.Prove = taking(250, 500)
		wantUnfit(t, c, w.Run(t.Context()), "apart")
	}
	if s := settled(t, c, id); s.State != contest.SetAside || !strings.Contains(s.Text(), "The fault is ours") {
		t.Errorf("the status is %q", s.Text())
	}
}

func TestACrewEndsWhenIdleOrWhenAllHaveStoodDown(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	judge := judgeWith(func(context.Context) (report.Report, error) { return c.Accepted(100), nil })
	broken := func() *worker.Worker {
		w := newWorker(c, judge)
		w.Prove = func(context.Context) (job.Proof, error) { return job.Proof{}, errors.New("it is broken") }
		return w
	}
	crew := worker.Crew{Workers: []*worker.Worker{broken(), newWorker(c, judge)}, Idle: 100 * time.Millisecond, Rest: time.Hour}
	if err := crew.Run(t.Context()); err != nil {
		t.Errorf("with a sound device it ends with %v", err)
	}
	crew.Workers[1], crew.Idle = broken(), 0
	wantUnfit(t, c, crew.Run(t.Context()), "it is broken")
}

func TestADeviceThatHasRecoveredJudgesAgain(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	w, proofs := newWorker(c, judgeWith(func(context.Context) (report.Report, error) { return c.Accepted(100), nil })), 0
	w.Prove = func(context.Context) (job.Proof, error) {
		if proofs++; proofs == 1 {
			return job.Proof{}, errors.New("it is too hot")
		}
		return job.Proof{}, nil
	}
	running(t, worker.Crew{Workers: []*worker.Worker{w}, Stays: true}.Run)
	if s := settled(t, c, c.Enter(first)); s.Label() != "Accepted" {
		t.Errorf("it is %q", s.Label())
	}
}
