package contest

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	h := History{Page: page.within(0)}
	if challenge != "" {
		ch, err := c.catalog.Load().find(challenge)
		if err != nil {
			return History{}, err
		}
		h.Challenge = ch.Name
	}
	user, err := c.store.User(ctx, caller)
	if errors.Is(err, ErrNotFound) {
		return h, nil
	}
	if err != nil {
		return History{}, fmt.Errorf("finding the user: %w", err)
	}
	total, err := c.store.CountSubmissions(ctx, user, h.Challenge)
	if err != nil {
		return History{}, fmt.Errorf("counting submissions: %w", err)
	}
	h.Page = page.within(total)
	if h.Rows, err = c.store.Submissions(ctx, user, h.Challenge, h.Page.start(), h.Page.Size); err != nil {
		return History{}, fmt.Errorf("listing submissions: %w", err)
	}
	for i := range h.Rows {
		if err := c.bringUpToDate(ctx, &h.Rows[i]); err != nil {
			return History{}, fmt.Errorf("reading the results of submission %d: %w", h.Rows[i].ID, err)
		}
	}
	return h, nil
}

// bringUpToDate gives a submission its result under the present rules, or else its latest.
func (c *Contest) bringUpToDate(ctx context.Context, s *Submission) error {
	ch := c.catalog.Load().known.Find(s.Challenge)
	if s.Result == nil || ch == nil || !s.Result.Board.outdated(ch) {
		return nil
	}
	results, err := c.store.Results(ctx, s.ID)
	if err != nil {
		return err
	}
	s.Result, s.Remark = &results[len(results)-1], "earlier rules"
	if i := slices.IndexFunc(results, func(r Result) bool { return !r.Board.outdated(ch) }); i >= 0 {
		s.Result, s.Remark = &results[i], "judged again"
	}
	return nil
}
