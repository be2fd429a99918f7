package runner

import (
	"context"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// WithRoomOfAGPU lets Replay take problems that the CPU device could not judge.
func (r *Runner) WithRoomOfAGPU() *Runner {
	r.info.MemoryBytes = 80 << 30
	return r
}

// Replay compiles the job's entry, and goes on as if a GPU had just rejected it.
func (r *Runner) Replay(ctx context.Context, job Job, rejection *report.Rejection, progress func(report.Progress)) (report.Report, error) {
	a, err := r.newAttempt(job, progress)
	if err != nil {
		return report.Report{}, err
	}
	if err = a.prepare(ctx); err != nil {
		return report.Report{}, err
	}
	a.report.Reject(rejection)
	err = a.replay(ctx)
	return a.report, err
}

// Recorder compiles the job's entry, and returns what calls its host function at a size.
func (r *Runner) Recorder(ctx context.Context, job Job) (func(challenge.Size) error, error) {
	a, err := r.newAttempt(job, nil)
	if err == nil {
		a.built, err = a.build(ctx)
	}
	f, _ := job.Entry.HostFunction()
	return func(size challenge.Size) error {
		problem, err := job.Challenge.At(size)
		if err != nil {
			return err
		}
		return a.record(ctx, f, &trial{Problem: problem})
	}, err
}
