package store

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
)

// Challenges implements contest.Store.
func (s *Store) Challenges(ctx context.Context) ([]contest.Added, error) {
	rows, err := list[struct {
		JSON    []byte `db:"challenge_json"`
		Texts   []byte `db:"texts_json"`
		Removed bool   `db:"removed"`
	}](ctx, s.db, "challenges")
	if err != nil {
		return nil, err
	}
	added := make([]contest.Added, len(rows))
	for i, row := range rows {
		c := &challenge.Challenge{}
		added[i] = contest.Added{Challenge: c, Removed: row.Removed}
		if err := errors.Join(json.Unmarshal(row.JSON, c), json.Unmarshal(row.Texts, &c.Texts)); err != nil {
			return nil, err
		}
	}
	return added, nil
}

func (t tx) SaveChallenge(ctx context.Context, a contest.Added) error {
	challengeJSON, err1 := json.Marshal(a.Challenge)
	textsJSON, err2 := json.Marshal(a.Texts)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	return exec(ctx, t.db, "saveChallenge", a.Name, string(challengeJSON), string(textsJSON), a.Removed)
}
