package contest

import (
	"context"
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Retry says how a job is tried again after a failure of ours.
type Retry struct {
	// FirstPause doubles with each failure.
	FirstPause time.Duration
	// Tries is the count of failures at which the submission is set aside.
	Tries int
}

// DefaultRetry keeps trying for about eight minutes.
var DefaultRetry = Retry{FirstPause: 2 * time.Second, Tries: 9}

// Progress notes how far a worker has come with a submission.
func (c *Contest) Progress(id job.ID, p report.Progress) { c.live.advance(id, p) }

// Record stores the outcome of a try. A second report on one submission changes nothing.
func (c *Contest) Record(ctx context.Context, id job.ID, o job.Outcome) (job.Receipt, error) {
	defer c.live.settle(id)
	switch r := o.Report; {
	case r == nil:
		return c.recordFailure(ctx, id, o.Failure)
	case r.Verdict == "" || r.Verdict == report.Accepted && (r.TimeUS == nil || *r.TimeUS <= 0):
		return c.recordFailure(ctx, id, "the worker's report lacks its verdict or its time")
	default:
		return job.Receipt{}, c.recordReport(ctx, id, *r)
	}
}

func (c *Contest) recordReport(ctx context.Context, id job.ID, r report.Report) error {
	recorded, err := c.store.Record(ctx, id, r, c.cfg.Now())
	if err != nil {
		return fmt.Errorf("recording the verdict of submission %d: %w", id, err)
	}
	if !recorded {
		return nil
	}
	c.cfg.Log.Info("verdict recorded", "submission", id, "verdict", r.Verdict, "device", r.Device.Name)
	if r.Flagged {
		c.cfg.Log.Warn("a time is below the device's floor; look at the entry", "submission", id)
	}
	return nil
}

func (c *Contest) recordFailure(ctx context.Context, id job.ID, cause string) (job.Receipt, error) {
	failures, err := c.store.Fail(ctx, id, c.cfg.Retry.Tries)
	switch {
	case err != nil:
		return job.Receipt{}, fmt.Errorf("recording a failure of submission %d: %w", id, err)
	case failures == 0:
		return job.Receipt{}, nil
	case failures >= c.cfg.Retry.Tries:
		c.cfg.Log.Error("submission set aside until the next start", "submission", id, "failures", failures, "cause", cause)
		return job.Receipt{}, nil
	}
	pause := c.cfg.Retry.FirstPause << (failures - 1)
	c.cfg.Log.Error("judging failed and will be tried again", "submission", id, "pause", pause, "cause", cause)
	return job.Receipt{RetryAfter: pause}, nil
}
