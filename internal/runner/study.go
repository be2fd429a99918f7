package runner

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
)

// Study measures many entries of one user's own. They share a judging child for as long as the problem stays
// the same and none of them spoils it, so one costs its samples and no more. It is safe for concurrent use.
type Study struct {
	*Runner
	// turn is held by whoever talks to the child, which is nil while there is none.
	turn  *semaphore.Weighted
	child *child
	// leaving counts the earlier children that still hold memory.
	leaving sync.WaitGroup
	// wary says that an entry has brought a GPU's context down, so that the others are tried on the CPU device first.
	wary atomic.Bool
	// loops has the executable of each challenge's serial loop.
	loops map[string][]byte
}

// NewStudy returns a study, which the caller ends before it closes the runner.
func (r *Runner) NewStudy() *Study {
	return &Study{Runner: r, turn: semaphore.NewWeighted(1), loops: map[string][]byte{}}
}

// Width is how many calls at once keep the compilers and the device busy, and leave the timer a core.
func (s *Study) Width() int {
	if s.info.Kind == report.CPU {
		return 2
	}
	return max(2, runtime.GOMAXPROCS(0)-2)
}

// End ends the child. The study can go on with another.
func (s *Study) End() {
	if c := s.child; c != nil {
		s.turns.retire(c)
		s.leaving.Go(func() { <-c.exited })
		s.child = nil
	}
}

// use gives work a child that is ready for the problem.
func (s *Study) use(ctx context.Context, problem *problemRequest, work func(*child) error) (err error) {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.turn.Release(1)
	if s.child == nil || s.child.problem != problem.key() {
		// A small problem need not wait for the last child's memory.
		if s.End(); problem.Challenge.BufferBytes(problem.Problem) > s.info.MemoryBytes/64 {
			s.leaving.Wait()
		}
		if s.child, err = s.takeJudge(ctx, problem); err != nil {
			return err
		}
	}
	s.child.gaveUp, s.child.goesOn = false, false
	if err = work(s.child); err != nil && !s.child.goesOn {
		s.End()
	}
	return err
}

// Compile fills the job's Build ahead of Measure, which tells of whatever goes wrong.
func (s *Study) Compile(ctx context.Context, job Job) {
	job.Entry = job.Entry.Defined()
	_, _ = (&attempt{Runner: s.Runner, Job: job, progress: orIgnore(nil)}).build(ctx)
}

// Measure is Judge with no baseline, and no explanation of a failure on a GPU. A problem that is too large is device.ErrNoRoom.
func (s *Study) Measure(ctx context.Context, job Job, effort judge.Effort) (report.Report, error) {
	job.effort = &effort
	a, err := s.newAttempt(job, nil)
	if err != nil {
		return report.Report{}, err
	}
	if err = a.Entry.CheckShape(a.problem.Problem.Size); err == nil {
		err = a.prepare(ctx)
	}
	if err == nil {
		err = s.launch(ctx, a)
	}
	return a.conclude(ctx, err)
}

// launch foresees a fault outside its turn, where the study is wary or has become so in the meantime.
func (s *Study) launch(ctx context.Context, a *attempt) error {
	wary, measured := s.wary.Load(), false
	if wary {
		if err := a.foresee(ctx); err != nil {
			return err
		}
	}
	err := s.use(ctx, a.problem, func(c *child) error {
		if measured = wary || !s.wary.Load(); !measured {
			return nil
		}
		timed, err := a.measure(ctx, c)
		if err == nil {
			a.accept(timed, baseline{})
		} else if r, ok := errors.AsType[*report.Rejection](err); ok && r.Verdict == report.RuntimeError && s.info.Kind == report.GPU {
			s.wary.Store(true)
		}
		return err
	})
	if err == nil && !measured {
		return s.launch(ctx, a)
	}
	return err
}

// Vendor is Measure for a routine of cuBLAS, held to a tolerance of its own, or for a plain copy.
// The job needs no entry. Where the device lacks the library, the error is device.ErrNoLibrary.
func (s *Study) Vendor(ctx context.Context, job Job, vendor challenge.Baseline, tolerance float64, effort judge.Effort,
) (report.Report, error) {
	job.effort = &effort
	a, err := s.newAttempt(job, nil)
	if err != nil {
		return report.Report{}, err
	}
	installed := true
	err = s.use(ctx, a.problem, func(c *child) error {
		answer, err := s.turns.time(ctx, c, request{Vendor: &vendorRequest{vendor, tolerance, effort, job.Data}}, s.watch(nil), func() {})
		if installed = answer.Done == nil; answer.Timed != nil {
			a.accept(answer.Timed, baseline{})
		}
		return err
	})
	if !installed {
		return report.Report{}, device.ErrNoLibrary
	}
	// A copy does none of the task's operations.
	if us := a.report.TimeUS; us != nil && vendor.Library == challenge.PlainCopy {
		a.report.TFLOPS, a.report.GBs = 0, a.problem.Problem.Bytes / *us / 1e3
	}
	return a.conclude(ctx, err)
}

// Explain returns the whole judge's report on a job that Measure has found wrong on a GPU, where that is quick, and else the one given.
func (s *Study) Explain(ctx context.Context, job Job, failed report.Report) (report.Report, error) {
	const quickBytes = 256 << 20
	problem, err := s.problemOf(job.Challenge, job.Size, false)
	ran := failed.Verdict == report.WrongAnswer || failed.Verdict == report.RuntimeError
	if err != nil || !ran || s.info.Kind != report.GPU || job.Challenge.BufferBytes(problem.Problem) > quickBytes {
		return failed, ctx.Err()
	}
	job.Challenge = new(*job.Challenge)
	job.Challenge.Baseline = nil
	again, err := s.Judge(ctx, job, nil)
	if err != nil || again.Verdict == report.Accepted {
		return failed, ctx.Err()
	}
	return again, nil
}
