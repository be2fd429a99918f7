// Package worker takes jobs, has them judged and hands the outcomes back. It
// knows nothing of users or the database.
package worker

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

const (
	// progressInterval spaces the updates within one stage.
	progressInterval = 250 * time.Millisecond
	// queuePause follows an error from the queue.
	queuePause = time.Second
)

// Queue hands out jobs.
type Queue interface {
	// Take waits for a job.
	Take(context.Context) (job.Lease, error)
}

// Judge turns an entry into a report. An error is a failure of ours.
type Judge interface {
	Judge(context.Context, runner.Job, func(report.Progress)) (report.Report, error)
	// Capacity is how many entries at once keep its device busy.
	Capacity() int
}

// Run keeps the judge busy until ctx ends. The jobs in hand then go back to the queue.
func Run(ctx context.Context, queue Queue, judge Judge, log *slog.Logger) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	hands := semaphore.NewWeighted(int64(judge.Capacity()))
	for hands.Acquire(ctx, 1) == nil {
		jobs.Go(func() {
			free := sync.OnceFunc(func() { hands.Release(1) })
			defer free()
			if err := serveOne(ctx, queue, judge, free); err != nil && ctx.Err() == nil {
				log.Error("the worker could not use the queue", "error", err)
				select {
				case <-ctx.Done():
				case <-time.After(queuePause):
				}
			}
		})
	}
}

// serveOne calls free if the job has done with the device before it has its outcome.
func serveOne(ctx context.Context, queue Queue, judge Judge, free func()) error {
	lease, err := queue.Take(ctx)
	if err != nil {
		return err
	}
	outcome := try(ctx, lease, judge, free)
	// A run that was cut short says nothing about the entry, whatever it returned.
	if err := ctx.Err(); err != nil {
		lease.Release()
		return err
	}
	return lease.Finish(context.WithoutCancel(ctx), outcome)
}

func try(ctx context.Context, lease job.Lease, judge Judge, free func()) (outcome job.Outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			outcome = job.Outcome{Failure: fmt.Sprintf("panic: %v\n%s", cause, debug.Stack())}
		}
	}()
	lease.Progress(report.Progress{})
	j := lease.Job()
	if len(j.Finalists) > 0 {
		final, err := measureFinal(ctx, judge, j, thinned(lease.Progress))
		if err != nil {
			return job.Outcome{Failure: err.Error()}
		}
		return job.Outcome{Final: final}
	}
	work := runner.Job{Entry: j.Entry, Challenge: j.Challenge, Listing: true, Profile: true}
	r, err := judge.Judge(ctx, work, thinned(func(p report.Progress) {
		if p.Stage == report.Replaying {
			free()
		}
		lease.Progress(p)
	}))
	if err != nil {
		return job.Outcome{Failure: err.Error()}
	}
	return job.Outcome{Report: &r}
}

// thinned passes on the start of every stage, and some of the steps within it.
func thinned(send func(report.Progress)) func(report.Progress) {
	var mu sync.Mutex
	var stage report.Stage
	var sent time.Time
	return func(p report.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if p.Stage != stage || time.Since(sent) >= progressInterval {
			stage, sent = p.Stage, time.Now()
			send(p)
		}
	}
}
