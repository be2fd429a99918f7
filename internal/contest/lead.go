package contest

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Queue hands orders to workers. It keeps nothing beyond the term of its Lead.
type Queue interface {
	// Enqueue does not block. withdraw reports whether it came before any worker.
	Enqueue(job.Order) (withdraw func() bool)
}

// Lead is the work that one server at a time does: it gives out the jobs and records their outcomes.
// All that it has to do follows from the store, so the next one needs nothing from it.
type Lead struct {
	*Contest
	queue Queue
	again *tries
	// stale hears of the challenges that may have entries to judge again, and unhoused of those whose house kernels may be unjudged.
	stale, unhoused backlogs
	// renewals rises whenever a challenge is found to have no such entry left.
	renewals atomic.Int64

	mu sync.Mutex
	// held are the waiting submissions that are on the queue, with a worker, or pausing before another try.
	held map[job.ID]holding
}

// Lead starts a term, with an empty queue. Every submission with no verdict waits again, unless it has killed workers.
func (c *Contest) Lead(ctx context.Context, queue Queue) (*Lead, error) {
	l := &Lead{Contest: c, queue: queue, again: newTries(), held: map[job.ID]holding{}}
	if err := c.noteStart(ctx); err != nil {
		return nil, fmt.Errorf("noting the start: %w", err)
	}
	if err := c.store.ForgetFailures(ctx, c.cfg.Retry.limit()); err != nil {
		return nil, fmt.Errorf("taking up what was set aside: %w", err)
	}
	c.live.forgetProgress()
	waiting, err := l.sweep(ctx)
	if err != nil {
		return nil, err
	} else if waiting > 0 {
		c.cfg.Log.Info("submissions from before wait again", "count", waiting)
	}
	c.lead.Store(l)
	return l, nil
}

// Resign ends the term, once its tasks have returned and its queue is closed.
func (l *Lead) Resign() {
	l.lead.CompareAndSwap(l, nil)
	l.live.forgetProgress()
}

// Leads reports whether this server gives out the jobs.
func (c *Contest) Leads() bool { return c.lead.Load() != nil }

// onEachDevice runs work for each device model that the competition counts times on, from when it has a worker until it is out of use.
func (l *Lead) onEachDevice(ctx context.Context, work func(context.Context, report.Device)) {
	var running sync.WaitGroup
	defer running.Wait()
	stops := map[report.Device]context.CancelFunc{}
	l.everyTick(ctx, "the devices in use could not be looked up", func() error {
		r, err := l.presentRules(ctx)
		if err != nil {
			return err
		}
		used := r.devicesInUse()
		for device, stop := range stops {
			if !slices.Contains(used, device) {
				stop()
				delete(stops, device)
			}
		}
		for _, device := range used {
			if stops[device] == nil && device != (report.Device{}) && l.workers().serve(device) {
				ctx, stop := context.WithCancel(ctx)
				stops[device] = stop
				running.Go(func() { work(ctx, device) })
			}
		}
		return nil
	})
}

// await has one try made at a job that no new submission made, and returns its outcome. The order's own Settle may be nil.
// Such jobs have no owner, and so take one turn among them.
func (l *Lead) await(ctx context.Context, order job.Order) (job.Outcome, error) {
	outcome, settle := make(chan job.Outcome, 1), order.Settle
	order.Settle = func(ctx context.Context, o job.Outcome) error {
		if o = vetted(o, order.Device); settle != nil {
			if err := settle(ctx, o); err != nil {
				return err
			}
		}
		l.cfg.Observer.Tried(o)
		outcome <- o
		return nil
	}
	defer l.queue.Enqueue(order)()
	select {
	case <-ctx.Done():
		return job.Outcome{}, ctx.Err()
	case o := <-outcome:
		return o, nil
	}
}
