package contest

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
