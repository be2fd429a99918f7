package store

import (
	"context"
	"errors"
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

// Ahead implements contest.Store.
func (s *Store) Ahead(ctx context.Context, id job.ID) (int, error) {
	return get[int](ctx, s.reader, "ahead", id)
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
func (s *Store) Reopen(ctx context.Context) ([]job.ID, error) {
	ids, err := list[job.ID](ctx, s.writer, "reopen")
	slices.Sort(ids)
	return ids, err
}

// Replies implements contest.Store.
func (s *Store) Replies(ctx context.Context, p contest.Provider) ([]contest.Reply, error) {
	return list[contest.Reply](ctx, s.reader, "replies", p)
}

// DeleteReply implements contest.Store.
func (s *Store) DeleteReply(ctx context.Context, id job.ID) error {
	return exec(ctx, s.writer, "deleteReply", id)
}
