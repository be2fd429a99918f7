package contest

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// view is the competition as one caller may see it at one moment.
type view struct {
	*Contest
	rules  *rules
	now    time.Time
	caller Identity
	// account has the ID 0 for a caller who has none.
	account   Account
	organiser bool
	// visible lacks the challenges that are hidden from the caller.
	visible *catalog
}

func (c *Contest) viewOf(ctx context.Context, caller Identity) (_ *view, err error) {
	v := &view{Contest: c, caller: caller, now: c.cfg.Now()}
	if v.rules, err = c.presentRules(ctx); err != nil {
		return nil, err
	}
	v.visible = c.catalog.Load()
	if !v.anonymous() {
		if v.account, err = c.store.Account(ctx, caller); err != nil && !errors.Is(err, ErrNotFound) {
			return nil, fmt.Errorf("finding the user: %w", err)
		}
	}
	if v.organiser = (caller.Organiser || v.account.Organiser) && !caller.Public; !v.organiser {
		v.visible = v.visible.without(v.rules.hidden(v.now))
	}
	return v, nil
}

func (v *view) anonymous() bool { return v.caller.Subject == "" }

func (v *view) is(user UserID) bool { return user != 0 && v.account.ID == user }

// trustedWith reports whether the caller may see what is private to a user.
func (v *view) trustedWith(user UserID) bool { return v.organiser || v.is(user) && !v.caller.Public }

const errAnonymous = Unknown("sign in first")

func (c *Contest) signedIn(ctx context.Context, caller Identity) (*view, error) {
	if caller.Subject == "" {
		return nil, errAnonymous
	}
	return c.viewOf(ctx, caller)
}

func (c *Contest) organising(ctx context.Context, caller Identity) (*view, error) {
	return c.actingFor(ctx, caller, 0)
}

// actingFor lets a user and the organisers through.
func (c *Contest) actingFor(ctx context.Context, caller Identity, user UserID) (*view, error) {
	v, err := c.viewOf(ctx, caller)
	switch {
	case err != nil || v.trustedWith(user):
		return v, err
	case v.anonymous():
		return nil, errAnonymous
	}
	return nil, Forbidden("only an organiser may do that")
}
