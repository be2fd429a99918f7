package store

import (
	"context"
	"encoding/json"

	"github.com/warpcup/warpcup/internal/contest"
)

// Challenges implements contest.Store.
func (s *Store) Challenges(ctx context.Context) ([]contest.Added, error) {
	rows, err := list[struct {
		JSON    []byte `db:"challenge_json"`
		Removed bool   `db:"removed"`
	}](ctx, s.reader, "challenges")
	if err != nil {
		return nil, err
	}
	added := make([]contest.Added, len(rows))
	for i, row := range rows {
		added[i].Removed = row.Removed
		if err := json.Unmarshal(row.JSON, &added[i].Challenge); err != nil {
			return nil, err
		}
	}
	return added, nil
}

// SaveChallenge implements contest.Store.
func (s *Store) SaveChallenge(ctx context.Context, a contest.Added) error {
	challengeJSON, err := json.Marshal(a.Challenge)
	if err != nil {
		return err
	}
	return exec(ctx, s.writer, "saveChallenge", a.Name, string(challengeJSON), a.Removed)
}
