package store

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jmoiron/sqlx"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
)

// Add implements contest.Store.
func (s *Store) Add(ctx context.Context, n contest.NewSubmission, admit func(contest.Usage) error) (contest.Receipt, error) {
	entryJSON, err := json.Marshal(n.Entry)
	if err != nil {
		return contest.Receipt{}, err
	}
	var receipt contest.Receipt
	err = s.write(ctx, func(tx *sqlx.Tx) error {
		user, err := claimUser(ctx, tx, n.From, n.Received)
		if err != nil {
			return err
		}
		receipt.ID, err = get[job.ID](ctx, tx, "findRequest", user, n.From.Provider, n.Key)
		if !errors.Is(err, contest.ErrNotFound) {
			receipt.Duplicate = true
			return err
		}
		used, err := usage(ctx, tx, user, n.Since)
		if err != nil {
			return err
		}
		if err := admit(used); err != nil {
			return err
		}
		receipt.ID, err = insert(ctx, tx, user, n, string(entryJSON))
		return err
	})
	if err != nil {
		return contest.Receipt{}, err
	}
	return receipt, nil
}

func insert(ctx context.Context, tx *sqlx.Tx, user contest.UserID, n contest.NewSubmission, entryJSON string) (job.ID, error) {
	id, err := get[job.ID](ctx, tx, "addSubmission",
		user, n.From.Provider, n.Key, n.Entry.Options.Challenge, n.Entry.File, n.Received.UnixMicro())
	if err != nil {
		return 0, err
	}
	if err := exec(ctx, tx, "addEntry", id, entryJSON); err != nil {
		return 0, err
	}
	if n.ReplyTo != "" {
		if err := exec(ctx, tx, "addReply", id, n.From.Provider, n.ReplyTo); err != nil {
			return 0, err
		}
	}
	return id, exec(ctx, tx, "addPending", id, user)
}

// Entry implements contest.Store.
func (s *Store) Entry(ctx context.Context, id job.ID) (entry.Entry, error) {
	return getJSON[entry.Entry](ctx, s.reader, "entry", id)
}

// Submission implements contest.Store.
func (s *Store) Submission(ctx context.Context, id job.ID) (contest.Submission, error) {
	row, err := get[summary](ctx, s.reader, "submission", id)
	return row.submission(), err
}

// Submissions implements contest.Store.
func (s *Store) Submissions(ctx context.Context, user contest.UserID, challenge string, offset, limit int) ([]contest.Submission, error) {
	rows, err := list[summary](ctx, s.reader, "submissions", user, challenge, offset, limit)
	submissions := make([]contest.Submission, len(rows))
	for i, row := range rows {
		submissions[i] = row.submission()
	}
	return submissions, err
}

// CountSubmissions implements contest.Store.
func (s *Store) CountSubmissions(ctx context.Context, user contest.UserID, challenge string) (int, error) {
	return get[int](ctx, s.reader, "countSubmissions", user, challenge)
}
