package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// recording is one report on its way into the tables.
type recording struct {
	tx
	submission contest.Submission
	report     report.Report
	at         time.Time
	// replaces says that the submission has an attempt on this board already.
	replaces bool
	// best says that it has become its user's best.
	best bool
}

// Record implements contest.Store.
func (s *Store) Record(ctx context.Context, id job.ID, r report.Report, at time.Time) (recorded contest.Recorded, err error) {
	err = s.write(ctx, func(t tx) error {
		found, err := t.Submissions(ctx, id)
		if err != nil || len(found) == 0 {
			return err
		}
		rec := &recording{tx: t, submission: found[0], report: r, at: at}
		recorded.New, err = rec.write(ctx)
		recorded.Before, recorded.PersonalBest = found[0], rec.best
		return err
	})
	if err != nil {
		return contest.Recorded{}, err
	}
	return recorded, nil
}

func (r *recording) write(ctx context.Context) (bool, error) {
	s, p := r.submission, &r.report
	r.replaces = slices.ContainsFunc(s.Results, func(old contest.Result) bool { return old.Board == contest.KeyOf(s.Challenge, p) })
	if requested, err := r.takeRequest(ctx); err != nil || r.replaces && !requested {
		return false, err
	}
	err := exec(ctx, r.db, "deletePending", s.ID)
	switch {
	case err != nil:
	case p.Verdict == report.Accepted && !s.Test:
		err = r.accept(ctx)
	default:
		_, err = r.addAttempt(ctx)
	}
	if err == nil && r.replaces {
		err = r.redrawUser(ctx, s)
	}
	return true, err
}

// takeRequest reports whether an organiser asked for this attempt, and then forgets the time that was kept before they did.
func (r *recording) takeRequest(ctx context.Context) (bool, error) {
	if r.submission.State != contest.Judged {
		return false, nil
	}
	after, err := list[contest.AttemptID](ctx, r.db, "takeRejudge", r.submission.ID)
	if err != nil || len(after) == 0 || r.submission.Test {
		return len(after) > 0, err
	}
	p := &r.report
	return true, exec(ctx, r.db, "forgetTime",
		r.submission.Challenge, p.ChallengeVersion, p.Device.Kind, p.Device.Name, p.Protocol, p.Fingerprint, after[0])
}

func (r *recording) accept(ctx context.Context) error {
	s, p := r.submission, &r.report
	board, err := get[contest.BoardID](ctx, r.db, "useBoard",
		s.Challenge, p.ChallengeVersion, p.Device.Kind, p.Device.Name, p.Protocol, r.at.UnixMicro())
	if err != nil {
		return err
	}
	kept, err := getJSON[*report.Report](ctx, r.db, "keptReport", board, p.Fingerprint)
	if err != nil && !errors.Is(err, contest.ErrNotFound) {
		return err
	}
	var keep bool
	r.report, keep = contest.KeepTime(r.report, kept)
	next := step{Board: board, User: s.User, Submission: s.ID, ReceivedAt: s.Received.UnixMicro(), TimeUS: *p.TimeUS}
	rounds, best, err := r.fronts(ctx, next)
	if err != nil {
		return err
	}
	r.best = best
	if next.Attempt, err = r.addAttempt(ctx); err != nil {
		return err
	}
	for _, round := range rounds {
		err = errors.Join(err, r.extend(ctx, round, next))
	}
	if keep {
		err = errors.Join(err, exec(ctx, r.db, "keepTime", board, p.Fingerprint, next.Attempt))
	}
	return err
}

// fronts returns the rounds, 0 among them, in which the step extends its user's front, and whether it is their best in the narrowest.
func (r *recording) fronts(ctx context.Context, next step) (rounds []contest.RoundID, best bool, err error) {
	if r.replaces || r.submission.Disqualified != "" {
		return nil, false, nil
	}
	spans, err := r.spansOf(ctx, r.submission)
	if err != nil {
		return nil, false, err
	}
	for _, within := range spans {
		var onFront bool
		if onFront, best, err = r.isBest(ctx, within.Round, next); err != nil {
			return nil, false, err
		} else if onFront {
			rounds = append(rounds, within.Round)
		}
	}
	return rounds, best, nil
}

func (r *recording) addAttempt(ctx context.Context) (contest.AttemptID, error) {
	p := &r.report
	var baselineName, fingerprint *string
	var baselineUS, baselineShare, lowUS, highUS *float64
	if b := p.Baseline; b != nil {
		baselineName, baselineUS, baselineShare = &b.Name, &b.TimeUS, &b.Share
	}
	if p.IntervalUS != nil {
		lowUS, highUS = &p.IntervalUS[0], &p.IntervalUS[1]
	}
	if p.Verdict == report.Accepted && p.Fingerprint != "" {
		fingerprint = &p.Fingerprint
	}
	return get[contest.AttemptID](ctx, r.db, "addAttempt",
		r.submission.ID, r.at.UnixMicro(), p.ChallengeVersion, p.Device.Kind, p.Device.Name, p.Protocol, p.Verdict,
		p.TimeUS, lowUS, highUS, p.TFLOPS, p.GBs, baselineName, baselineUS, baselineShare, p.Flagged, r.best,
		fingerprint, r.submission.House, asJSON(p))
}
