package worker_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/worker"
)

func TestMain(m *testing.M) {
	runner.ServeIfChild()
	os.Exit(m.Run())
}

var first = contesttest.Identity("first")

// judgeWith stands in for the runner where a test needs it to fail on cue.
type judgeWith func(context.Context) (report.Report, error)

func (j judgeWith) Judge(ctx context.Context, _ runner.Job, _ func(report.Progress)) (report.Report, error) {
	return j(ctx)
}

func (judgeWith) Capacity() int { return 2 }

func newWorker(c *contesttest.Competition, judge worker.Judge) *worker.Worker {
	return &worker.Worker{
		Self: job.Worker{Device: c.Config.Device}, Queue: c.NewSeat(), Judge: judge, Prove: taking(250), Log: slog.New(slog.DiscardHandler),
	}
}

func running(t *testing.T, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := run(ctx); err != nil {
			t.Error(err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func work(t *testing.T, c *contesttest.Competition, judge worker.Judge) (stop func()) {
	return running(t, newWorker(c, judge).Run)
}

func settled(t *testing.T, c *contesttest.Competition, id job.ID) contest.Status {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	s, err := c.Follow(ctx, contesttest.Organiser, id, 0, func(contest.Status) {})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheRunnersReportReachesTheContest(t *testing.T) {
	t.Parallel()
	r, err := runner.New(t.Context(), runner.Config{Device: "cpu", Limits: runner.DefaultLimits()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	c := contesttest.Start(t, func(cfg *contest.Config) {
		cfg.Device = r.Device().Device
		matmul := cfg.Catalog.Find("matmul")
		if matmul.Ranked, err = matmul.Ranked.With("m=16"); err != nil {
			t.Fatal(err)
		}
	})
	work(t, c, r)

	request := contesttest.Request(first)
	request.File, request.Options = "matmul.ptx", entry.Options{Grid: "(64, 1)"}
	if request.Data, err = os.ReadFile("../../examples/matmul.ptx"); err != nil {
		t.Fatal(err)
	}
	receipt, err := c.Submit(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if s := settled(t, c, receipt.ID); s.Report == nil || s.Best == nil || s.Result.Board.Device != r.Device().Device {
		t.Errorf("the status is %+v with the report %+v", s, s.Report)
	}
}

func TestAnErrorOrAPanicIsTriedAgain(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	tries := 0
	stop := work(t, c, judgeWith(func(context.Context) (report.Report, error) {
		switch tries++; tries {
		case 1:
			return c.Report(report.RuntimeError), errors.New("the driver is gone")
		case 2:
			panic("a bug")
		}
		return c.Accepted(100), nil
	}))
	s := settled(t, c, c.Enter(first))
	stop()
	if s.Label() != "Accepted" || tries != 3 {
		t.Errorf("it is %q after %d tries", s.Label(), tries)
	}
}

func TestAsManyJobsAreInHandAsTheJudgeTakes(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	var both sync.WaitGroup
	both.Add(2)
	work(t, c, judgeWith(func(context.Context) (report.Report, error) {
		both.Done()
		both.Wait()
		return c.Accepted(100), nil
	}))
	for _, id := range []job.ID{c.Enter(first), c.Enter(first)} {
		if s := settled(t, c, id); s.Label() != "Accepted" {
			t.Errorf("submission %d is %q", id, s.Label())
		}
	}
}

// replayingJudge fails its first entries, and replays them until it has had another.
type replayingJudge struct {
	judgeWith
	c     *contesttest.Competition
	taken atomic.Int64
	next  chan struct{}
}

func (j *replayingJudge) Judge(ctx context.Context, _ runner.Job, progress func(report.Progress)) (report.Report, error) {
	if j.taken.Add(1) > int64(j.Capacity()) {
		close(j.next)
	}
	progress(report.Progress{Stage: report.Replaying})
	select {
	case <-j.next:
	case <-ctx.Done():
	}
	return j.c.Report(report.WrongAnswer), nil
}

func TestReplaysDoNotKeepTheNextJobWaiting(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	work(t, c, &replayingJudge{c: c, next: make(chan struct{})})
	for _, id := range []job.ID{c.Enter(first), c.Enter(first), c.Enter(first)} {
		if s := settled(t, c, id); s.Label() != "Wrong answer" {
			t.Errorf("submission %d is %q", id, s.Label())
		}
	}
}

func TestAStopGivesTheJobBackWithNoVerdict(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	started := make(chan struct{})
	stop := work(t, c, judgeWith(func(ctx context.Context) (report.Report, error) {
		close(started)
		<-ctx.Done()
		return c.Report(report.TimeLimit), nil
	}))
	id := c.Enter(first)
	<-started
	stop()
	if got := c.Take().Job().Submission; got != id {
		t.Fatalf("took %d, want %d", got, id)
	}
	if s, err := c.Status(t.Context(), contesttest.Organiser, id); err != nil || s.State != contest.Waiting || s.Failures != 0 {
		t.Errorf("the status is %+v, %v", s, err)
	}
}

func TestADrainFinishesTheJobInHandAndTakesNoOther(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	started, done := make(chan struct{}), make(chan struct{})
	w := newWorker(c, judgeWith(func(context.Context) (report.Report, error) {
		close(started)
		<-done
		return c.Accepted(100), nil
	}))
	w.Drain = time.Hour
	stop, inHand := running(t, w.Run), c.Enter(first)
	<-started
	go stop()
	c.AwaitWorker(func(w job.Worker) bool { return w.State == job.Draining })
	next := c.Enter(first)
	close(done)
	if s := settled(t, c, inHand); s.Label() != "Accepted" || c.Take().Job().Submission != next {
		t.Errorf("the job in hand is %q, or the next is gone", s.Label())
	}
}

func TestAFaultDuringADrainIsNoVerdict(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	started, done := make(chan struct{}), make(chan struct{})
	w := newWorker(c, judgeWith(func(context.Context) (report.Report, error) {
		close(started)
		<-done
		return c.Report(report.RuntimeError), nil
	}))
	w.Drain = time.Hour
	stop, id := running(t, w.Run), c.Enter(first)
	<-started
	go stop()
	c.AwaitWorker(func(w job.Worker) bool { return w.State == job.Draining })
	close(done)
	if got := c.Take().Job().Submission; got != id {
		t.Errorf("took %d", got)
	}
}
