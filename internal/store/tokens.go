package store

import (
	"context"

	"github.com/warpcup/warpcup/internal/contest"
)

type token struct {
	ID        contest.TokenID   `db:"id"`
	Kind      contest.TokenKind `db:"kind"`
	User      contest.UserID    `db:"user_id"`
	Label     string            `db:"label"`
	CreatedAt int64             `db:"created_at"`
	ExpiresAt int64             `db:"expires_at"`
	Uses      int               `db:"uses"`
}

func (r token) value() contest.Token {
	t := contest.Token{ID: r.ID, Kind: r.Kind, User: r.User, Label: r.Label, Created: moment(r.CreatedAt), Uses: r.Uses}
	if r.ExpiresAt != 0 {
		t.Expires = moment(r.ExpiresAt)
	}
	return t
}

func (r reads) Token(ctx context.Context, hash string) (contest.Token, error) {
	row, err := get[token](ctx, r.db, "token", hash)
	return row.value(), err
}

func (r reads) Tokens(ctx context.Context, user contest.UserID) ([]contest.Token, error) {
	return listOf[token](ctx, r.db, "tokens", user)
}

func (t tx) AddToken(ctx context.Context, n contest.Token, hash string) (contest.TokenID, error) {
	var expiresAt int64
	if !n.Expires.IsZero() {
		expiresAt = n.Expires.UnixMicro()
	}
	return get[contest.TokenID](ctx, t.db, "addToken", hash, n.Kind, n.User, n.Label, n.Created.UnixMicro(), expiresAt, n.Uses)
}

func (t tx) UseToken(ctx context.Context, id contest.TokenID) error {
	return exec(ctx, t.db, "useToken", id)
}

func (t tx) DeleteToken(ctx context.Context, id contest.TokenID) error {
	return exec(ctx, t.db, "deleteToken", id)
}
