package contest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// rules are all that decides who sees what, at one revision of the store. They are never changed.
type rules struct {
	Settings
	revision int64
	// rounds are in the order of their opening.
	rounds           []Round
	verified, banned map[UserID]bool
}

// presentRules asks the store each time, since another process may have changed them.
func (c *Contest) presentRules(ctx context.Context) (*rules, error) {
	revision, err := c.store.Revision(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the rules: %w", err)
	}
	if known := c.rules.Load(); known != nil && known.revision >= revision {
		return known, nil
	}
	c.loading.Lock()
	defer c.loading.Unlock()
	if known := c.rules.Load(); known != nil && known.revision >= revision {
		return known, nil
	}
	settings, err1 := c.store.Settings(ctx)
	rounds, err2 := c.store.Rounds(ctx)
	verified, banned, err3 := c.store.Marked(ctx)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, fmt.Errorf("reading the rules: %w", err)
	}
	if known := c.rules.Load(); known == nil || known.CatalogRevision != settings.CatalogRevision {
		if err := c.loadCatalog(ctx); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(rounds, func(a, b Round) int { return a.Opens.Compare(b.Opens) })
	r := &rules{Settings: settings, revision: revision, rounds: rounds, verified: setOf(verified), banned: setOf(banned)}
	c.rules.Store(r)
	return r, nil
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// change is a transaction that may alter the rules, or a board.
func (c *Contest) change(ctx context.Context, work func(Tx) error) error {
	err := c.store.Transact(ctx, func(tx Tx) error {
		if err := tx.Revise(ctx); err != nil {
			return err
		}
		return work(tx)
	})
	if err == nil {
		c.news.ring()
	}
	return err
}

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
