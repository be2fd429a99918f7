package contest

import (
	"context"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

// lookAgainTicks is how long a follower trusts that it would have heard of a change. Word from another server may be lost.
const lookAgainTicks = 10

// Follow calls show with a submission's status while it waits, and returns the
// status at which it is judged or set aside. An outcome is passed on at once,
// and any other change no sooner than pace after the last; far back in the
// queue, where every verdict moves everyone, less often still.
func (c *Contest) Follow(ctx context.Context, caller Identity, id job.ID, pace time.Duration, show func(Status)) (Status, error) {
	defer c.live.unwatch(id)
	shown := ""
	for {
		changed, settled := c.live.watch(id)
		status, err := c.Status(ctx, caller, id)
		if err != nil || status.State != Waiting {
			return status, err
		}
		if text := status.Text(); text != shown {
			show(status)
			shown = text
		}
		select {
		case <-time.After(pace * time.Duration(1+status.Place/10)):
		case <-settled:
		case <-ctx.Done():
		}
		select {
		case <-changed:
		case <-settled:
		case <-time.After(lookAgainTicks * c.cfg.Tick):
		case <-ctx.Done():
			return Status{}, ctx.Err()
		}
	}
}
