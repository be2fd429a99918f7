package contest

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

// Dispatch puts waiting submissions on the queue, oldest first, until ctx ends.
// Those of the last run and new ones take this one way.
func (c *Contest) Dispatch(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.backlog.filled:
		}
		for _, id := range c.backlog.drain() {
			err := c.enqueue(ctx, id)
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				c.postpone(ctx, id, err)
			}
		}
	}
}

func (c *Contest) enqueue(ctx context.Context, id job.ID) error {
	e, err := c.store.Entry(ctx, id)
	if err != nil {
		return fmt.Errorf("reading the entry: %w", err)
	}
	ch := c.cfg.Catalog.Find(e.Options.Challenge)
	if ch == nil {
		return fmt.Errorf("the challenge %s is no longer in the catalog", e.Options.Challenge)
	}
	return c.queue.Enqueue(ctx, job.Job{Submission: id, Entry: e, Challenge: ch})
}

// postpone treats a job that did not reach the queue like one that failed on a worker.
func (c *Contest) postpone(ctx context.Context, id job.ID, cause error) {
	receipt, err := c.Record(ctx, id, job.Outcome{Failure: cause.Error()})
	if err != nil {
		c.cfg.Log.Error("a submission could not be queued", "submission", id, "cause", cause, "error", err)
		receipt.RetryAfter = c.cfg.Retry.FirstPause
	}
	if receipt.RetryAfter > 0 {
		time.AfterFunc(receipt.RetryAfter, func() { c.backlog.add(id) })
	}
}

// backlog holds the submissions that are stored and not yet queued. Adding never blocks.
type backlog struct {
	filled chan struct{}
	mu     sync.Mutex
	ids    []job.ID
}

func newBacklog() *backlog { return &backlog{filled: make(chan struct{}, 1)} }

func (b *backlog) add(ids ...job.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ids = append(b.ids, ids...)
	select {
	case b.filled <- struct{}{}:
	default:
	}
}

func (b *backlog) drain() []job.ID {
	b.mu.Lock()
	defer b.mu.Unlock()
	ids := b.ids
	b.ids = nil
	return ids
}
