package contest

import (
	"context"
	"fmt"

	"github.com/warpcup/warpcup/internal/job"
)

// Dispatch puts waiting submissions on the queue, oldest first, until ctx ends.
// Those of the last run and new ones take this one way.
func (c *Contest) Dispatch(ctx context.Context) {
	c.backlog.serve(ctx, func(id job.ID) {
		if err := c.enqueue(ctx, id); err != nil && ctx.Err() == nil {
			c.postpone(ctx, id, err)
		}
	})
}

// enqueue sends a submission off with the present version of its challenge.
func (c *Contest) enqueue(ctx context.Context, id job.ID) error {
	e, err := c.store.Entry(ctx, id)
	if err != nil {
		return fmt.Errorf("reading the entry: %w", err)
	}
	catalog := c.catalog.Load()
	ch := catalog.known.Find(e.Options.Challenge)
	if ch == nil {
		return fmt.Errorf("the challenge %s is no longer in the catalog", e.Options.Challenge)
	}
	sent := *ch
	sent.Kin = catalog.open.KinOf(ch)
	return c.queue.Enqueue(ctx, job.Job{Submission: id, Entry: e, Challenge: &sent})
}

// postpone treats a job that did not reach the queue like one that failed on a worker.
func (c *Contest) postpone(ctx context.Context, id job.ID, cause error) {
	receipt, err := c.Record(ctx, id, job.Outcome{Failure: cause.Error()})
	if err != nil {
		c.cfg.Log.Error("a submission could not be queued", "submission", id, "cause", cause, "error", err)
		receipt.RetryAfter = c.cfg.Retry.FirstPause
	}
	if receipt.RetryAfter > 0 {
		c.backlog.addAfter(receipt.RetryAfter, id)
	}
}
