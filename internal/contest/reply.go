package contest

import (
	"context"
	"fmt"

	"github.com/warpcup/warpcup/internal/job"
)

// Reply is a verdict that a front end owes to a contestant.
type Reply struct {
	Submission job.ID
	// To is the request's ReplyTo.
	To string
}

// Replies returns what a front end had not delivered when it last stopped.
func (c *Contest) Replies(ctx context.Context, p Provider) ([]Reply, error) {
	replies, err := c.store.Replies(ctx, p)
	if err != nil {
		return nil, fmt.Errorf("listing undelivered verdicts: %w", err)
	}
	return replies, nil
}

// Replied notes that a submission's verdict is owed no more.
func (c *Contest) Replied(ctx context.Context, id job.ID) error {
	if err := c.store.DeleteReply(ctx, id); err != nil {
		return fmt.Errorf("noting the reply to submission %d: %w", id, err)
	}
	return nil
}
