package contest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Final is one measurement of a challenge's leaders, in turns on one device. It is stored as JSON.
type Final struct {
	Challenge        string    `json:"challenge"`
	ChallengeVersion string    `json:"challenge_version"`
	At               time.Time `json:"at"`
	job.Measurements
	// Failed holds all that this final or an earlier one has rejected. They stay out.
	Failed  []job.Measured       `json:"failed,omitempty"`
	Nearest map[job.ID]Neighbour `json:"nearest,omitempty"`
}

func (f *Final) board() BoardKey {
	return BoardKey{f.Challenge, f.ChallengeVersion, f.Device, f.Protocol}
}

// of and failure return nil where there is no final.
func (f *Final) of(id job.ID) *job.Measured {
	if f == nil {
		return nil
	}
	return measuredOf(f.Finalists, id)
}

func (f *Final) failure(id job.ID) *job.Measured {
	if f == nil {
		return nil
	}
	return measuredOf(f.Failed, id)
}

func measuredOf(all []job.Measured, id job.ID) *job.Measured {
	if i := slices.IndexFunc(all, func(m job.Measured) bool { return m.Submission == id }); i >= 0 {
		return &all[i]
	}
	return nil
}

// HoldFinals measures the leaders of each round that has ended, until ctx ends.
// When an organiser's act brings in a new leader, all of that challenge's are measured anew.
func (l *Lead) HoldFinals(ctx context.Context) { l.onEachDevice(ctx, l.holdFinalsOn) }

func (l *Lead) holdFinalsOn(ctx context.Context, device report.Device) {
	// An entry that was received in time may be stored a moment after the close, with no revision.
	const lookAgain = time.Minute
	type look struct {
		revision, renewals int64
		at                 time.Time
	}
	settled, finals := map[RoundID]look{}, finals{l, map[string]int{}}
	l.everyTick(ctx, "a round's leaders could not be measured again", func() error {
		renewals := l.renewals.Load()
		v, err := l.viewOf(ctx, Operator(""))
		if err != nil {
			return err
		}
		var errs []error
		for _, r := range v.rules.rounds {
			last := settled[r.ID]
			unchanged := last.revision == v.rules.revision && last.renewals == renewals && time.Since(last.at) < lookAgain
			if r.phaseAt(v.now) != Ended || r.Device != device || unchanged {
				continue
			}
			if done, err := finals.holdAll(ctx, v, r); err != nil {
				errs = append(errs, fmt.Errorf("round %s: %w", r.Name, err))
			} else if done {
				settled[r.ID] = look{v.rules.revision, renewals, time.Now()}
			}
		}
		return errors.Join(errs...)
	})
}

// finals holds those of one device.
type finals struct {
	*Lead
	// losses counts the workers that were lost with each set of finalists.
	losses map[string]int
}

// holdAll reports whether nothing is left to do until something changes.
func (fs finals) holdAll(ctx context.Context, v *view, r Round) (bool, error) {
	if waiting, err := v.store.Unsettled(ctx, r.ID); err != nil || waiting > 0 {
		return false, err
	}
	fields, err := v.fields(ctx, r)
	if err != nil {
		return false, err
	}
	var errs []error
	for _, f := range fields {
		if !f.measured() && !f.rejudging() {
			errs = append(errs, fs.hold(ctx, v, r, f))
		}
	}
	return true, errors.Join(errs...)
}

func (fs finals) hold(ctx context.Context, v *view, r Round, f *field) error {
	key := fmt.Sprint(f.finalistIDs())
	if fs.losses[key] >= mostLosses {
		return fmt.Errorf("%s: %d workers were lost with the finalists %s; disqualify the one at fault, or restart the server",
			f.Name, mostLosses, key)
	}
	j := job.Job{Submission: job.Final, Challenge: f.challenge}
	for _, id := range f.finalistIDs() {
		e, err := v.store.Entry(ctx, id)
		if err != nil {
			return err
		}
		j.Finalists = append(j.Finalists, job.Finalist{Submission: id, Entry: e})
	}
	v.cfg.Log.Info("measuring a round's leaders again", "round", r.Name, "challenge", f.Name, "entries", len(j.Finalists))
	load := func(context.Context) (job.Job, error) { return j, nil }
	o, err := fs.await(ctx, job.Order{Device: r.Device, Suspect: fs.losses[key] > 0, Load: load})
	if err != nil {
		return err
	} else if o.Final == nil {
		fs.losses[key] += setbackOf(o).Losses
		return fmt.Errorf("%s: %s", f.Name, o.Failure)
	}
	final := Final{Challenge: f.Name, ChallengeVersion: o.ChallengeVersion, At: v.cfg.Now(), Measurements: *o.Final}
	if err := final.admit(f); err != nil {
		return err
	}
	if final.Nearest, err = v.neighbours(ctx, r, f, j.Finalists); err != nil {
		return err
	}
	return v.change(ctx, func(tx Tx) error {
		subject := fmt.Sprintf("%s in %s: %s", f.Name, r.Name, final.summary())
		return errors.Join(tx.SaveFinal(ctx, r.ID, final), tx.Audit(ctx, v.actBy("the server", "measure again", subject, "")))
	})
}

// admit checks that the worker measured what it was asked to, and notes the failures.
func (f *Final) admit(asked *field) error {
	if f.board() != asked.board.BoardKey || !slices.EqualFunc(f.Finalists, asked.finalistIDs(), func(m job.Measured, id job.ID) bool {
		return m.Submission == id && (m.Verdict.Rejects() || m.Verdict == report.Accepted && m.TimeUS > 0)
	}) {
		return fmt.Errorf("%s: the worker measured other entries, or for another board: %+v", f.Challenge, f.board())
	}
	if asked.final != nil {
		f.Failed = asked.final.Failed
	}
	for _, m := range f.Finalists {
		if m.Verdict.Rejects() {
			f.Failed = append(f.Failed, m)
		}
	}
	return nil
}

// summary keeps each final's times in the audit log, since a later final replaces it.
func (f *Final) summary() string {
	var times []string
	for _, m := range f.Finalists {
		outcome := m.Verdict.Title()
		if m.Verdict == report.Accepted {
			outcome = report.FormatTime(m.TimeUS, f.Device.Modelled())
		}
		times = append(times, fmt.Sprintf("submission %d %s", m.Submission, outcome))
	}
	return english.WordSeries(times, "and")
}

// MeasureAgain throws a round's finals away, the failures in them too, as after a disturbance.
func (c *Contest) MeasureAgain(ctx context.Context, caller Identity, name, reason string) (Round, error) {
	return c.editRound(ctx, caller, name, "discard finals", reason, func(v *view, tx Tx, r Round) (string, error) {
		if r.Winners != nil {
			return "", errPublished(r)
		} else if r.phaseAt(v.now) != Ended {
			return "", errNotEnded(r)
		}
		return r.Name, tx.DeleteFinals(ctx, r.ID)
	})
}

func errNotEnded(r Round) error {
	return Refusal(fmt.Sprintf("the round %s has not closed yet; it closes at %s, or an organiser may close it now", r.Name, r.When(r.Closes)))
}
