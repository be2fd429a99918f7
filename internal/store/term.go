package store

import (
	"context"
	"time"
)

// TakeLead makes holder the one server of a shared database that leads, for a term from now, unless another's term still runs.
func (s *Store) TakeLead(ctx context.Context, holder string, term time.Duration) (bool, error) {
	rows, err := change(ctx, s.db, "takeLead", holder, term.Seconds())
	return rows > 0, err
}

// Resign ends holder's term at once.
func (s *Store) Resign(ctx context.Context, holder string) error {
	return exec(ctx, s.db, "resign", holder)
}
