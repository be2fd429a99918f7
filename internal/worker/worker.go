// Package worker proves a device, takes jobs, has them judged and hands the
// outcomes back. It knows nothing of users or the database.
package worker

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// lastWords is how long a worker that is on its way out waits for the server.
const lastWords = 2 * time.Second

// Queue hands out jobs. Its calls outlast a server that is away. They end with job.Refusal or job.Unfit if it says so.
type Queue interface {
	// Announce tells the server of the worker's state, and returns a note for its operator.
	Announce(context.Context, job.Worker) (note string, _ error)
	// Take waits for a job.
	Take(context.Context) (job.Lease, error)
}

// Judge turns an entry into a report. An error is a failure of ours.
type Judge interface {
	Judge(context.Context, runner.Job, func(report.Progress)) (report.Report, error)
	// Capacity is how many entries at once keep its device busy.
	Capacity() int
}

// Worker serves one device.
type Worker struct {
	// Self is what the server is told, apart from the state and the proof.
	Self  job.Worker
	Queue Queue
	Judge Judge
	// Prove returns an error for a device that must not judge.
	Prove func(context.Context) (job.Proof, error)
	// Drain is how long the jobs in hand may go on once the worker is told to stop.
	Drain time.Duration
	Log   *slog.Logger

	// busy counts the jobs in hand, and active is when that last changed, in Unix nanoseconds.
	busy, active atomic.Int64
	stalls       stalls

	// proving is held during a proof, and guards proven, which is when the last good one began.
	proving sync.Mutex
	proven  time.Time
}

// Run proves the device and keeps it busy, until ctx ends or it must stand down, which is job.Unfit. What is unfinished then goes back.
func (w *Worker) Run(ctx context.Context) error {
	w.proven = time.Time{}
	if _, err := w.announce(ctx, job.Proving, job.Proof{}, ""); err != nil {
		return w.conclude(ctx, err)
	}
	if err := w.proveSince(ctx, time.Now()); err != nil {
		return w.conclude(ctx, err)
	}
	return w.conclude(ctx, w.work(ctx))
}

func (w *Worker) mark(jobs int64) {
	w.active.Store(time.Now().UnixNano())
	w.busy.Add(jobs)
}

func (w *Worker) announce(ctx context.Context, state job.WorkerState, proof job.Proof, cause string) (note string, _ error) {
	self := w.Self
	self.State, self.Proof, self.Cause = state, proof, cause
	return w.Queue.Announce(ctx, self)
}

// mention is announce where the answer does not matter.
func (w *Worker) mention(ctx context.Context, state job.WorkerState, cause string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWords)
	defer cancel()
	_, _ = w.announce(ctx, state, job.Proof{}, cause)
}

func (w *Worker) conclude(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Whatever was cut short, a worker that is told to stop has not failed.
	}
	if unfit, is := errors.AsType[job.Unfit](err); is {
		w.Log.Error("standing down", "slot", w.Self.Slot, "cause", unfit)
		w.mention(ctx, job.StoodDown, unfit.Error())
	}
	return err
}

// shift is one stretch of work.
type shift struct {
	*Worker
	// taking ends first, and judging when the jobs in hand must go back.
	taking, judging context.Context
	// abort ends both, with the cause that Run returns.
	abort func(error)
}

func (w *Worker) work(ctx context.Context) error {
	judging, stopJudging := context.WithCancelCause(context.WithoutCancel(ctx))
	taking, stopTaking := context.WithCancel(ctx)
	s := shift{w, taking, judging, func(cause error) {
		stopJudging(cause)
		stopTaking()
	}}
	defer s.abort(nil)
	w.mark(0)
	go w.stalls.watch(judging)

	var jobs sync.WaitGroup
	hands := semaphore.NewWeighted(int64(w.Judge.Capacity()))
	for hands.Acquire(taking, 1) == nil {
		jobs.Go(func() {
			free := sync.OnceFunc(func() { hands.Release(1) })
			defer free()
			s.serveOne(free)
		})
	}
	defer time.AfterFunc(w.Drain, func() { stopJudging(nil) }).Stop()
	if judging.Err() == nil && w.busy.Load() > 0 {
		w.Log.Info("stopping; the jobs in hand go back unless they end in time", "slot", w.Self.Slot, "drain", w.Drain)
		w.mention(ctx, job.Draining, "")
	}
	jobs.Wait()
	return context.Cause(judging)
}

// serveOne calls free if the job has done with the device before it has its outcome.
func (s shift) serveOne(free func()) {
	lease, err := s.Queue.Take(s.taking)
	if _, unfit := errors.AsType[job.Unfit](err); unfit {
		err = s.proveSince(s.taking, time.Now())
	}
	if lease == nil {
		if err != nil && s.taking.Err() == nil {
			s.abort(err)
		}
		return
	}
	s.mark(1)
	defer s.mark(-1)
	log := s.Log.With("slot", s.Self.Slot, "submission", lease.Job().Submission)
	outcome, counts := s.outcomeOf(lease, free)
	if !counts {
		lease.Release()
		log.Info("job handed back")
		return
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(s.judging))
	defer cancel()
	defer context.AfterFunc(s.judging, func() { time.AfterFunc(lastWords, cancel) })()
	if err := lease.Finish(ctx, outcome); err != nil {
		log.Warn("the outcome is not confirmed, and the job is judged again if need be", "cause", err)
	} else if outcome.Failure != "" {
		log.Error("judging failed", "cause", outcome.Failure)
	}
}

// outcomeOf reports whether the outcome says anything about the entry.
func (s shift) outcomeOf(lease job.Lease, free func()) (_ job.Outcome, counts bool) {
	ctx, cancel := context.WithCancel(s.judging)
	defer cancel()
	go func() {
		select {
		case <-lease.Void():
			cancel()
		case <-ctx.Done():
		}
	}()
	began := s.stalls.now()
	o := try(ctx, lease, s.Judge, free)
	accepted := o.Report != nil && o.Report.Verdict == report.Accepted
	switch {
	case ctx.Err() != nil, !accepted && s.stalls.since(began):
		return o, false
	case !faulted(o):
		return o, true
	case s.taking.Err() != nil:
		// There is no time for a proof, and the signal that stops the worker may have reached its children too.
		return o, false
	}
	// A verdict from a device that has gone bad would be the device's and not the entry's.
	err := s.proveSince(ctx, time.Now())
	if err == nil || ctx.Err() != nil {
		return o, err == nil
	}
	s.abort(err)
	return job.Outcome{Lost: true, Failure: "the device failed its proof after this job: " + err.Error()}, true
}

func faulted(o job.Outcome) bool {
	r := o.Report
	return o.Failure != "" || r != nil && !r.Device.Modelled() && (r.Verdict == report.RuntimeError || r.Verdict == report.TimeLimit)
}
