package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

// Ahead implements contest.Store.
func (s *Store) Ahead(ctx context.Context, id job.ID) (map[contest.UserID]int, error) {
	rows, err := list[struct {
		User  contest.UserID `db:"user_id"`
		Count int            `db:"count"`
	}](ctx, s.reader, "ahead", id)
	ahead := map[contest.UserID]int{}
	for _, row := range rows {
		ahead[row.User] = row.Count
	}
	return ahead, err
}

// Unsettled implements contest.Store.
func (s *Store) Unsettled(ctx context.Context, round contest.RoundID) (int, error) {
	return get[int](ctx, s.reader, "unsettled", round)
}

// Fail implements contest.Store.
func (s *Store) Fail(ctx context.Context, id job.ID, setAsideAt int) (int, error) {
	failures, err := get[int](ctx, s.writer, "fail", id, setAsideAt)
	if errors.Is(err, contest.ErrNotFound) {
		return 0, nil
	}
	return failures, err
}

// Reopen implements contest.Store.
func (s *Store) Reopen(ctx context.Context) ([]contest.Pending, error) {
	all, err := list[contest.Pending](ctx, s.writer, "reopen")
	slices.SortFunc(all, func(a, b contest.Pending) int { return cmp.Compare(a.ID, b.ID) })
	return all, err
}
