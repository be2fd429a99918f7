package contest

import (
	"context"
	"fmt"
)

// History is a page of one user's submissions, newest first.
type History struct {
	// Challenge is "" for all of them.
	Challenge string
	Page      Page
	Rows      []Submission
}

// History returns the caller's own submissions to a challenge, or with "" to all.
func (c *Contest) History(ctx context.Context, caller Identity, challenge string, page Page) (History, error) {
	v, err := c.signedIn(ctx, caller)
	if err != nil {
		return History{}, err
	}
	return v.history(ctx, v.account.ID, challenge, page)
}

// HistoryOf is History for any user, to an organiser.
func (c *Contest) HistoryOf(ctx context.Context, caller Identity, user UserID, challenge string, page Page) (History, error) {
	v, err := c.actingFor(ctx, caller, user)
	if err != nil {
		return History{}, err
	}
	return v.history(ctx, user, challenge, page)
}

func (v *view) history(ctx context.Context, user UserID, challenge string, page Page) (h History, err error) {
	if challenge != "" {
		ch, err := v.visible.find(challenge)
		if err != nil {
			return History{}, err
		}
		h.Challenge = ch.Name
	}
	total, err := v.store.CountHistory(ctx, user, h.Challenge)
	if err != nil {
		return History{}, fmt.Errorf("counting submissions: %w", err)
	}
	h.Page = page.within(total)
	ids, err := v.store.History(ctx, user, h.Challenge, h.Page.start(), h.Page.Size)
	if err == nil {
		h.Rows, err = v.store.Submissions(ctx, ids...)
	}
	if err != nil {
		return History{}, fmt.Errorf("listing submissions: %w", err)
	}
	for i, s := range h.Rows {
		h.Rows[i] = v.upToDate(s)
	}
	return h, nil
}
