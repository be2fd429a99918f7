package contest

import (
	"context"
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/entry"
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
		ch, err := entry.FindChallenge(c.cfg.Catalog, challenge)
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
	return h, nil
}
