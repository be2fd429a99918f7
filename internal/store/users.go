package store

import (
	"context"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/warpcup/warpcup/internal/contest"
)

// User implements contest.Store.
func (s *Store) User(ctx context.Context, who contest.Identity) (contest.UserID, error) {
	return get[contest.UserID](ctx, s.reader, "findUser", who.Provider, who.Subject)
}

// claimUser finds or makes the user, and writes their row so that the
// transaction holds it under any isolation level.
func claimUser(ctx context.Context, tx *sqlx.Tx, who contest.Identity, now time.Time) (contest.UserID, error) {
	user, err := get[contest.UserID](ctx, tx, "findUser", who.Provider, who.Subject)
	if err == nil {
		return user, exec(ctx, tx, "renameUser", user, who.Name)
	}
	if !errors.Is(err, contest.ErrNotFound) {
		return 0, err
	}
	if user, err = get[contest.UserID](ctx, tx, "addUser", who.Name, now.UnixMicro()); err != nil {
		return 0, err
	}
	return user, exec(ctx, tx, "addIdentity", who.Provider, who.Subject, user)
}

func usage(ctx context.Context, tx *sqlx.Tx, user contest.UserID, since time.Time) (contest.Usage, error) {
	row, err := get[struct {
		Waiting  int   `db:"waiting"`
		Recent   int   `db:"recent"`
		OldestAt int64 `db:"oldest_at"`
	}](ctx, tx, "usage", user, since.UnixMicro())
	return contest.Usage{Waiting: row.Waiting, Recent: row.Recent, Oldest: time.UnixMicro(row.OldestAt)}, err
}
