package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/wait"
)

// DefaultRest is the time from standing down to the next proof.
const DefaultRest = time.Minute

// Crew is the workers of one process.
type Crew struct {
	Workers []*Worker
	// Idle ends the crew once none has had a job for so long; 0 is never.
	Idle time.Duration
	// Rest is how long one that has stood down waits before it tries again.
	Rest time.Duration
	// Stays keeps the crew going while all have stood down, which otherwise ends it with an error.
	Stays bool
}

// Run returns nil when ctx ends or the crew is idle.
func (c Crew) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	running, ctx := errgroup.WithContext(ctx)
	var resting atomic.Int64
	for _, w := range c.Workers {
		w.mark(0)
		running.Go(func() error {
			for {
				err := w.Run(ctx)
				if _, unfit := errors.AsType[job.Unfit](err); !unfit {
					return err
				} else if resting.Add(1) == int64(len(c.Workers)) && !c.Stays {
					return fmt.Errorf("no device is fit to judge; %s stands down since %w", w.Self.Slot, err)
				}
				if !wait.For(ctx, c.Rest) {
					return nil
				}
				resting.Add(-1)
			}
		})
	}
	if c.Idle > 0 {
		running.Go(func() error {
			c.awaitIdleness(ctx)
			stop()
			return nil
		})
	}
	return running.Wait()
}

func (c Crew) awaitIdleness(ctx context.Context) {
	active := func(w *Worker) bool { return w.busy.Load() > 0 || time.Since(time.Unix(0, w.active.Load())) < c.Idle }
	for slices.ContainsFunc(c.Workers, active) {
		if !wait.For(ctx, min(c.Idle/10, time.Second)) {
			return
		}
	}
	c.Workers[0].Log.Info("leaving, since no job has come", "for", c.Idle)
}
