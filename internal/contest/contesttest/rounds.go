package contesttest

import (
	"cmp"
	"sync/atomic"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Clock is the system's, set forward.
type Clock struct{ ahead atomic.Int64 }

// Now returns its time.
func (c *Clock) Now() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }

// Advance sets it forward, or back.
func (c *Clock) Advance(d time.Duration) { c.ahead.Add(int64(d)) }

// Organiser may do all that organisers may, has no account, and is shown unverified users too.
var Organiser = contest.Identity{Name: "the test", Organiser: true, Member: true}

// Open returns the challenges that take entries, as an organiser sees them.
func (c *Competition) Open() challenge.Catalog {
	c.t.Helper()
	open, err := c.Challenges(c.t.Context(), Organiser, "")
	c.check(err)
	return open
}

// User returns the account of an identity, and makes it if need be.
func (c *Competition) User(who contest.Identity) contest.Account {
	c.t.Helper()
	me, err := c.Me(c.t.Context(), who)
	if c.check(err); me.ID == 0 {
		c.check(c.KeepSourcesPrivate(c.t.Context(), who, false))
		return c.User(who)
	}
	return me.Account
}

// Verified verifies an identity, and returns it.
func (c *Competition) Verified(who contest.Identity) contest.Identity {
	c.t.Helper()
	_, err := c.Verify(c.t.Context(), Organiser, c.User(who).ID, "")
	c.check(err)
	return who
}

// Token returns the secret of a new token.
func (c *Competition) Token(who contest.Identity, kind contest.TokenKind) string {
	c.t.Helper()
	secret, err := c.NewToken(c.t.Context(), who, kind, "a test's")
	c.check(err)
	return secret.Text
}

// OpenRound creates a round. By default it is "spring", and holds matmul for an hour from now.
func (c *Competition) OpenRound(spec contest.RoundSpec) contest.Round {
	c.t.Helper()
	spec.Name, spec.Challenges, spec.Closes = cmp.Or(spec.Name, "spring"), cmp.Or(spec.Challenges, "matmul"), cmp.Or(spec.Closes, "1h")
	r, err := c.CreateRound(c.t.Context(), Organiser, spec)
	c.check(err)
	return r
}

// HoldFinal takes the next job, which must be a final, and returns its finalists. Each gets the
// time that is given for it, where 0 rejects it, or else the one that it had.
func (c *Competition) HoldFinal(timesUS map[job.ID]float64) (finalists []job.ID) {
	c.t.Helper()
	lease := c.Take()
	if lease.Job().Submission != job.Final {
		c.t.Fatalf("submission %d came in place of a final", lease.Job().Submission)
	}
	final := job.Measurements{Device: c.Config.Device, Protocol: report.Protocol}
	for _, f := range lease.Job().Finalists {
		us, given := timesUS[f.Submission]
		if !given {
			d, err := c.Details(c.t.Context(), Organiser, f.Submission)
			c.check(err)
			us = d.Result.TimeUS
		}
		m := job.Measured{Submission: f.Submission, Verdict: report.WrongAnswer, Cause: "it races"}
		if us > 0 {
			m = job.Measured{Submission: f.Submission, Verdict: report.Accepted, PassesUS: []float64{us}, TimeUS: us}
		}
		final.Finalists, finalists = append(final.Finalists, m), append(finalists, f.Submission)
	}
	c.check(lease.Finish(c.t.Context(), job.Outcome{Final: &final}))
	return finalists
}

// AwaitReview returns a round's review once its winners are known.
func (c *Competition) AwaitReview(round string) (review contest.Review) {
	c.t.Helper()
	c.await(func() (bool, string) {
		var err error
		review, err = c.Review(c.t.Context(), Organiser, round)
		c.check(err)
		return review.Waiting == "", "the review still says: " + review.Waiting
	})
	return review
}
