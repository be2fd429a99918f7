package worker

import (
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// progressInterval spaces the updates within one stage.
const progressInterval = 250 * time.Millisecond

func try(ctx context.Context, lease job.Lease, judge Judge, free func()) (outcome job.Outcome) {
	stages := &stages{send: lease.Progress, spent: map[report.Stage]time.Duration{}}
	defer func() {
		if cause := recover(); cause != nil {
			outcome = job.Outcome{Failure: fmt.Sprintf("panic: %v\n%s", cause, debug.Stack())}
		}
		outcome.Stages = stages.end()
	}()
	lease.Progress(report.Progress{})
	j := lease.Job()
	if len(j.Finalists) > 0 {
		final, err := measureFinal(ctx, judge, j, stages.advance)
		if err != nil {
			return job.Outcome{Failure: err.Error()}
		}
		return job.Outcome{Final: final}
	}
	work := runner.Job{Entry: j.Entry, Challenge: j.Challenge, Listing: true, Profile: true}
	r, err := judge.Judge(ctx, work, func(p report.Progress) {
		if p.Stage == report.Replaying {
			free()
		}
		stages.advance(p)
	})
	if err != nil {
		return job.Outcome{Failure: err.Error()}
	}
	return job.Outcome{Report: &r}
}

// stages times a job's, and passes on the start of each and some of the steps within it.
type stages struct {
	send func(report.Progress)

	mu            sync.Mutex
	stage         report.Stage
	entered, sent time.Time
	spent         map[report.Stage]time.Duration
}

func (s *stages) advance(p report.Progress) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.Stage != s.stage || time.Since(s.sent) >= progressInterval {
		s.enter(p.Stage)
		s.sent = time.Now()
		s.send(p)
	}
}

func (s *stages) enter(stage report.Stage) {
	if s.stage != "" {
		s.spent[s.stage] += time.Since(s.entered)
	}
	s.stage, s.entered = stage, time.Now()
}

func (s *stages) end() map[report.Stage]time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.enter("")
	return maps.Clone(s.spent)
}
