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

// upToDate gives a submission its result under the present rules, or else its latest.
func (v *view) upToDate(s Submission) Submission {
	if ch := v.catalog.Load().known.Find(s.Challenge); s.Result != nil && ch != nil && s.Result.Board.outdated(ch) {
		s.Result, s.Remark = &s.Results[len(s.Results)-1], "earlier rules"
		if present := s.resultWhere(func(r Result) bool { return !r.Board.outdated(ch) }); present != nil {
			s.Result, s.Remark = present, "judged again"
		}
	}
	return v.dressed(s)
}

// dressed says which round a submission counts in.
func (v *view) dressed(s Submission) Submission {
	if r := v.roundOf(s); r != nil {
		s.Round = r.Name
	}
	return s
}

func (v *view) roundOf(s Submission) *Round {
	r := v.rules.roundAt(s.Challenge, s.Received)
	if r == nil || s.Test || s.House || s.Result != nil && s.Result.Board.Device != r.Device {
		return nil
	}
	return r
}
