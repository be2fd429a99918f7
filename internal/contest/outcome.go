package contest

import (
	"context"
	"errors"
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

// pause returns the one that follows so many failures, or 0 if no try does.
func (r Retry) pause(failures int) time.Duration {
	if failures >= r.Tries {
		return 0
	}
	return r.FirstPause << (failures - 1)
}

// DefaultRetry keeps trying for about eight minutes.
var DefaultRetry = Retry{FirstPause: 2 * time.Second, Tries: 9}

// Progress notes how far a worker has come with a submission.
func (c *Contest) Progress(id job.ID, p report.Progress) { c.live.advance(id, p) }

// Record stores the outcome of a try. A second report on one submission under the same rules changes nothing.
func (c *Contest) Record(ctx context.Context, id job.ID, o job.Outcome) (job.Receipt, error) {
	defer c.live.settle(id)
	if id == job.Final {
		c.again.settle(id, o)
		return job.Receipt{}, nil
	}
	// The word that it was taken may have been lost.
	c.Taken(id)
	if r := o.Report; r != nil && (r.Verdict == "" || r.Verdict == report.Accepted && (r.TimeUS == nil || *r.TimeUS <= 0)) {
		o.Report, o.Failure = nil, "the worker's report lacks its verdict or its time"
	}
	s, err := c.submission(ctx, id)
	if _, missing := errors.AsType[Missing](err); missing {
		return job.Receipt{}, nil
	} else if err != nil {
		return job.Receipt{}, err
	}
	switch {
	case o.Report != nil:
		return job.Receipt{}, c.recordReport(ctx, s, o)
	case c.again.settle(id, o):
		return job.Receipt{}, nil
	case s.State == Waiting && o.ChallengeVersion != "" && !c.isPresent(s.Challenge, o.ChallengeVersion):
		// The job holds the earlier version, whose fault the change may have mended.
		c.cfg.Log.Warn("judging failed and will be tried with the challenge's new version", "submission", id, "cause", o.Failure)
		c.backlog.add(id)
		return job.Receipt{}, nil
	}
	return c.recordFailure(ctx, id, o.Failure)
}

func (c *Contest) isPresent(challenge, version string) bool {
	ch := c.catalog.Load().known.Find(challenge)
	return ch != nil && ch.Version == version
}

func (c *Contest) recordReport(ctx context.Context, s Submission, o job.Outcome) error {
	r := o.Report
	recorded, err := c.store.Record(ctx, s.ID, *r, c.cfg.Now())
	if err != nil {
		return fmt.Errorf("recording the verdict of submission %d: %w", s.ID, err)
	}
	c.again.settle(s.ID, o)
	if !recorded {
		return nil
	}
	c.cfg.Log.Info("verdict recorded", "submission", s.ID, "verdict", r.Verdict, "device", r.Device.Name)
	if r.Flagged {
		c.cfg.Log.Warn("a time is below the device's floor; look at the entry", "submission", s.ID)
	}
	if !c.isPresent(s.Challenge, r.ChallengeVersion) {
		c.stale.add(s.Challenge)
	}
	if r.Verdict == report.Accepted && s.State != Judged {
		if err := c.noteLead(ctx, s.ID); err != nil {
			c.cfg.Log.Error("a new leader may go unannounced", "submission", s.ID, "error", err)
		}
	}
	if r.Verdict == report.Accepted || s.State == Judged {
		c.news.ring()
	}
	return nil
}

func (c *Contest) recordFailure(ctx context.Context, id job.ID, cause string) (job.Receipt, error) {
	failures, err := c.store.Fail(ctx, id, c.cfg.Retry.Tries)
	if err != nil {
		return job.Receipt{}, fmt.Errorf("recording a failure of submission %d: %w", id, err)
	}
	if failures == 0 {
		return job.Receipt{}, nil
	}
	pause := c.cfg.Retry.pause(failures)
	if pause == 0 {
		c.cfg.Log.Error("submission set aside until the next start", "submission", id, "failures", failures, "cause", cause)
	} else {
		c.cfg.Log.Error("judging failed and will be tried again", "submission", id, "pause", pause, "cause", cause)
	}
	return job.Receipt{RetryAfter: pause}, nil
}
