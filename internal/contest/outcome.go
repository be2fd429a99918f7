package contest

import (
	"context"
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// mostLosses is how many workers a job may take down before it is set aside.
const mostLosses = 3

// Setbacks counts the tries at a job that ended in a failure of ours, and apart from those the ones that cost a worker.
type Setbacks struct{ Failures, Losses int }

func setbackOf(o job.Outcome) Setbacks {
	if o.Lost {
		return Setbacks{Losses: 1}
	}
	return Setbacks{Failures: 1}
}

// Retry says how a job is tried again after a failure of ours.
type Retry struct {
	// FirstPause doubles with each failure.
	FirstPause time.Duration
	// Tries is the count of failures at which the submission is set aside.
	Tries int
}

// DefaultRetry keeps trying for about eight minutes.
var DefaultRetry = Retry{FirstPause: 2 * time.Second, Tries: 9}

func (r Retry) limit() Setbacks { return Setbacks{Failures: r.Tries, Losses: mostLosses} }

// pause returns the one that follows such setbacks, and whether a try follows it. Losses alone have taken time enough.
func (r Retry) pause(s Setbacks) (_ time.Duration, again bool) {
	if s.Failures >= r.Tries || s.Losses >= mostLosses {
		return 0, false
	} else if s.Failures == 0 {
		return 0, true
	}
	return r.FirstPause << (s.Failures - 1), true
}

// vetted turns a report that is not whole, or not for the board that was asked for, into a failure.
func vetted(o job.Outcome, device report.Device) job.Outcome {
	// It is a key in an index.
	const longestFingerprint = 256
	switch r := o.Report; {
	case r == nil:
	case !r.Verdict.Rejects() && (r.Verdict != report.Accepted || r.TimeUS == nil || *r.TimeUS <= 0):
		o.Report, o.Failure = nil, "the worker's report lacks its verdict or its time"
	case len(r.Fingerprint) > longestFingerprint:
		o.Report, o.Failure = nil, "the worker's report has a malformed fingerprint"
	case r.Device != device || r.Protocol != report.Protocol || r.ChallengeVersion != o.ChallengeVersion:
		o.Report, o.Failure = nil, fmt.Sprintf("the worker judged it for another board: %+v", KeyOf(r.Challenge, r))
	}
	return o
}

// settle stores the outcome of a try at a waiting submission.
func (l *Lead) settle(ctx context.Context, p Pending, o job.Outcome) (err error) {
	switch o = vetted(o, p.Device); {
	case o.Report != nil:
		if err = l.recordReport(ctx, p.ID, o); err == nil {
			l.letGo(p.ID)
			l.cfg.Observer.Judged(o.Report.Verdict, l.cfg.Now().Sub(p.Received))
		}
	case !o.Lost && o.ChallengeVersion != "" && !l.isPresent(p.Challenge, o.ChallengeVersion):
		// The job held the earlier version, whose fault the change may have mended.
		l.cfg.Log.Warn("judging failed and will be tried with the challenge's new version", "submission", p.ID, "cause", o.Failure)
		l.tryAgain(p, 0)
	default:
		err = l.recordFailure(ctx, p, o)
	}
	if err == nil {
		l.cfg.Observer.Tried(o)
		l.spread(Event{Submission: p.ID, Settled: true})
	}
	return err
}

func (l *Lead) tryAgain(p Pending, pause time.Duration) {
	time.AfterFunc(pause, func() {
		l.letGo(p.ID)
		l.lineUp(p)
	})
}

func (c *Contest) isPresent(challenge, version string) bool {
	ch := c.catalog.Load().known.Find(challenge)
	return ch != nil && ch.Version == version
}

// recordReport changes nothing for a submission that has a report under the same rules.
func (l *Lead) recordReport(ctx context.Context, id job.ID, o job.Outcome) error {
	r := o.Report
	recorded, err := l.store.Record(ctx, id, *r, l.cfg.Now())
	if err != nil {
		return fmt.Errorf("recording the verdict of submission %d: %w", id, err)
	} else if !recorded.New {
		return nil
	}
	s := recorded.Before
	l.cfg.Log.Info("verdict recorded", "submission", id, "verdict", r.Verdict, "device", r.Device.Name, "worker", o.Worker)
	if r.Flagged {
		l.cfg.Log.Warn("a time is below the device's floor; look at the entry", "submission", id)
	}
	if !l.isPresent(s.Challenge, r.ChallengeVersion) {
		l.stale.add(s.Challenge)
	}
	if recorded.PersonalBest && s.State != Judged {
		if err := l.noteLead(ctx, id); err != nil {
			l.cfg.Log.Error("a new leader may go unannounced", "submission", id, "error", err)
		}
	}
	if r.Verdict == report.Accepted || s.State == Judged {
		l.news.ring()
	}
	return nil
}

func (l *Lead) recordFailure(ctx context.Context, p Pending, o job.Outcome) error {
	const longestCause = 1000
	cause := fmt.Sprintf("%.*s", longestCause, o.Failure)
	all, err := l.store.Fail(ctx, p.ID, setbackOf(o), l.cfg.Retry.limit(), cause)
	if err != nil {
		return fmt.Errorf("recording a failure of submission %d: %w", p.ID, err)
	}
	log := l.cfg.Log.With("submission", p.ID, "worker", o.Worker, "failures", all.Failures, "losses", all.Losses, "cause", o.Failure)
	if pause, again := l.cfg.Retry.pause(all); again {
		log.Error("judging failed and will be tried again", "pause", pause)
		p.Losses = all.Losses
		l.tryAgain(p, pause)
		return nil
	}
	log.Error("submission set aside for an organiser, who may rejudge or disqualify it")
	l.letGo(p.ID)
	return nil
}
