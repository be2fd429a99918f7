package contest

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/job"
)

func (c *Contest) editUser(ctx context.Context, caller Identity, user UserID, action, reason string, edit func(*Account)) (Account, error) {
	var a Account
	err := c.organise(ctx, caller, action, reason, func(_ *view, tx Tx) (_ string, err error) {
		if a, err = accountOf(ctx, tx, user); err != nil {
			return "", err
		}
		edit(&a)
		return a.String(), tx.SaveAccount(ctx, a)
	})
	return a, err
}

// Ban refuses a user's entries and takes them off every board. It also ends their being an organiser.
func (c *Contest) Ban(ctx context.Context, caller Identity, user UserID, reason string) (Account, error) {
	return c.editUser(ctx, caller, user, "ban", reason, func(a *Account) { a.Banned, a.Organiser = true, false })
}

// Unban brings a user back, with their times.
func (c *Contest) Unban(ctx context.Context, caller Identity, user UserID, reason string) (Account, error) {
	return c.editUser(ctx, caller, user, "unban", reason, func(a *Account) { a.Banned = false })
}

// Appoint makes a user an organiser in every front end.
func (c *Contest) Appoint(ctx context.Context, caller Identity, user UserID, reason string) (Account, error) {
	return c.editUser(ctx, caller, user, "appoint", orNone(reason), func(a *Account) { a.Organiser = true })
}

// Dismiss undoes Appoint.
func (c *Contest) Dismiss(ctx context.Context, caller Identity, user UserID, reason string) (Account, error) {
	return c.editUser(ctx, caller, user, "dismiss", orNone(reason), func(a *Account) { a.Organiser = false })
}

// Disqualify takes one submission off every board, where its author's next best takes its place. They are shown the reason.
func (c *Contest) Disqualify(ctx context.Context, caller Identity, id job.ID, reason string) error {
	return c.editSubmission(ctx, caller, id, "disqualify", reason, func(_ *view, tx Tx, s Submission) error {
		why, err := reasonFor(reason)
		return errors.Join(err, tx.Disqualify(ctx, s, why))
	})
}

// Reinstate undoes Disqualify.
func (c *Contest) Reinstate(ctx context.Context, caller Identity, id job.ID, reason string) error {
	return c.editSubmission(ctx, caller, id, "reinstate", reason, func(_ *view, tx Tx, s Submission) error {
		if s.Disqualified == "" {
			return Refusal(fmt.Sprintf("submission %d is not disqualified", id))
		}
		return tx.Disqualify(ctx, s, "")
	})
}

// RejudgeSubmission has one submission judged and timed afresh. Its old result stands until the new one replaces it.
// One that is set aside waits again.
func (c *Contest) RejudgeSubmission(ctx context.Context, caller Identity, id job.ID, reason string) error {
	return c.editSubmission(ctx, caller, id, "rejudge", reason, func(v *view, tx Tx, s Submission) error {
		if s.State == SetAside {
			_, err := tx.TakeUp(ctx, id, "")
			return err
		} else if s.State != Judged {
			return Refusal(fmt.Sprintf("submission %d has no verdict yet", id))
		}
		if err := v.visible.takesEntries(s.Challenge); err != nil {
			return err
		}
		return tx.RequestRejudge(ctx, id)
	})
}

// RejudgeChallenge is RejudgeSubmission for all of a challenge's entries that are judged, rejected ones too, or set aside.
// It returns their count.
func (c *Contest) RejudgeChallenge(ctx context.Context, caller Identity, name, reason string) (count int, err error) {
	err = c.organise(ctx, caller, "rejudge", reason, func(v *view, tx Tx) (string, error) {
		ch, err := v.visible.find(name)
		if err != nil {
			return "", err
		}
		if err := v.visible.takesEntries(ch.Name); err != nil {
			return "", err
		}
		judged, err1 := tx.RequestRejudges(ctx, ch.Name)
		aside, err2 := tx.TakeUp(ctx, 0, ch.Name)
		count = judged + aside
		return ch.Name + ", " + english.Plural(count, "submission", ""), errors.Join(err1, err2)
	})
	return count, err
}

func (c *Contest) editSubmission(
	ctx context.Context, caller Identity, id job.ID, action, reason string, edit func(*view, Tx, Submission) error,
) error {
	return c.organise(ctx, caller, action, reason, func(v *view, tx Tx) (string, error) {
		s, err := c.submission(ctx, id)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("submission %d to %s by %s (#%d)", id, s.Challenge, s.UserName, s.User), edit(v, tx, s)
	})
}
