package store

import (
	"context"
	"slices"

	"github.com/jmoiron/sqlx"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

// Contenders implements contest.Store.
func (s *Store) Contenders(ctx context.Context, k contest.BoardKey) ([]contest.Contender, error) {
	return list[contest.Contender](ctx, s.reader, "contenders", k.Challenge, k.ChallengeVersion, k.Device.Kind, k.Device.Name, k.Protocol)
}

// contend adds a submission to its user's contenders and prunes them. It reports whether the submission is their best.
func contend(ctx context.Context, tx *sqlx.Tx, board contest.BoardID, id job.ID, timeUS float64) (bool, error) {
	user, err := get[contest.UserID](ctx, tx, "addContender", board, id, timeUS)
	if err != nil {
		return false, err
	}
	own, err := list[contest.Contender](ctx, tx, "ownContenders", board, user)
	if err != nil {
		return false, err
	}
	kept := contest.Prune(own)
	for _, c := range own {
		if slices.Contains(kept, c) {
			continue
		}
		if err := exec(ctx, tx, "deleteContender", board, user, c.Submission); err != nil {
			return false, err
		}
	}
	return kept[0].Submission == id, nil
}
