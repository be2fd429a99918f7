package store

import (
	"context"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

// Replies implements contest.Store.
func (s *Store) Replies(ctx context.Context, p contest.Provider) ([]contest.Reply, error) {
	return list[contest.Reply](ctx, s.db, "replies", p)
}

// DeleteReply implements contest.Store.
func (s *Store) DeleteReply(ctx context.Context, id job.ID) error {
	return s.write(ctx, func(t tx) error { return exec(ctx, t.db, "deleteReply", id) })
}

type notice struct {
	Key        string             `db:"key"`
	Kind       contest.NoticeKind `db:"kind"`
	HappenedAt int64              `db:"happened_at"`
	Round      contest.RoundID    `db:"round_id"`
	Submission job.ID             `db:"submission_id"`
}

func (r notice) value() contest.Notice {
	return contest.Notice{Key: r.Key, Kind: r.Kind, At: moment(r.HappenedAt), Round: r.Round, Submission: r.Submission}
}

func (t tx) Announce(ctx context.Context, n contest.Notice) error {
	return exec(ctx, t.db, "announce", n.Key, n.Kind, n.At.UnixMicro(), n.Round, n.Submission)
}

// Notices implements contest.Store.
func (s *Store) Notices(ctx context.Context, since time.Time) ([]contest.Notice, error) {
	return listOf[notice](ctx, s.db, "notices", since.UnixMicro())
}

// Announced implements contest.Store.
func (s *Store) Announced(ctx context.Context, key string) error {
	return s.write(ctx, func(t tx) error { return exec(ctx, t.db, "announced", key) })
}
