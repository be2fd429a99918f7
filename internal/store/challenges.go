package store

import (
	"context"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
)

type added struct {
	Challenge document[challenge.Challenge] `db:"challenge_json"`
	Texts     document[challenge.Texts]     `db:"texts_json"`
	Removed   bool                          `db:"removed"`
}

func (r added) value() contest.Added {
	c := r.Challenge.V
	c.Texts = r.Texts.V
	return contest.Added{Challenge: &c, Removed: r.Removed}
}

// Challenges implements contest.Store.
func (s *Store) Challenges(ctx context.Context) ([]contest.Added, error) {
	return listOf[added](ctx, s.db, "challenges")
}

func (t tx) SaveChallenge(ctx context.Context, a contest.Added) error {
	return exec(ctx, t.db, "saveChallenge", a.Name, asJSON(a.Challenge), asJSON(a.Texts), a.Removed)
}
