package contest

import (
	"context"
	"fmt"

	"github.com/warpcup/warpcup/internal/job"
)

// Dispatch puts waiting submissions on the queue, each user's oldest first, until
// ctx ends. Those of the last run and new ones take this one way.
func (c *Contest) Dispatch(ctx context.Context) {
	c.backlog.serve(ctx, func(id job.ID) {
		if err := c.enqueue(ctx, id); err != nil && ctx.Err() == nil {
			c.postpone(ctx, id, err)
		}
	})
}

// Pending is a submission that has no verdict, and its author.
type Pending struct {
	ID   job.ID
	User UserID
}

func (c *Contest) lineUp(p Pending) {
	if c.turns.admit(p.User, p.ID) {
		c.backlog.add(p.ID)
	}
}

// Taken notes that a worker has taken a job, which makes room for its user's next.
func (c *Contest) Taken(id job.ID) {
	if next, ok := c.turns.release(id); ok {
		c.backlog.add(next)
	}
}

// enqueue sends a submission off with the present version of its challenge.
func (c *Contest) enqueue(ctx context.Context, id job.ID) error {
	e, err := c.store.Entry(ctx, id)
	if err != nil {
		return fmt.Errorf("reading the entry: %w", err)
	}
	v, err := c.viewOf(ctx, Identity{})
	if err != nil {
		return err
	}
	ch := c.catalog.Load().known.Find(e.Options.Challenge)
	if ch == nil {
		return fmt.Errorf("the challenge %s is no longer in the catalog", e.Options.Challenge)
	}
	sent := *ch
	sent.Kin = v.visible.open.KinOf(ch)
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
