package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
)

// Add implements contest.Store.
func (s *Store) Add(ctx context.Context, n contest.NewSubmission, admit func(contest.Usage) error) (contest.Receipt, error) {
	// A large entry is packed before the other writers are kept waiting.
	entryJSON, err := json.Marshal(n.Entry)
	if err != nil {
		return contest.Receipt{}, err
	}
	var receipt contest.Receipt
	err = s.writeForUser(ctx, func(t tx) error {
		user, err := t.Claim(ctx, n.From, n.Received)
		if err != nil {
			return err
		}
		receipt.User = user.ID
		receipt.ID, err = get[job.ID](ctx, t.db, "findRequest", user.ID, n.From.Provider, n.Key)
		if !errors.Is(err, contest.ErrNotFound) {
			receipt.Duplicate = true
			return err
		}
		used, err := t.usage(ctx, user.ID, n.Since)
		if err != nil {
			return err
		}
		if err := admit(used); err != nil {
			return err
		}
		receipt.ID, err = t.insert(ctx, user.ID, n, string(entryJSON))
		return err
	})
	if err != nil {
		return contest.Receipt{}, err
	}
	return receipt, nil
}

func (t tx) insert(ctx context.Context, user contest.UserID, n contest.NewSubmission, entryJSON string) (job.ID, error) {
	id, err := get[job.ID](ctx, t.db, "addSubmission",
		user, n.From.Provider, n.Key, n.Entry.Options.Challenge, n.Entry.File, n.Received.UnixMicro(), n.Test)
	if err != nil {
		return 0, err
	}
	if err := exec(ctx, t.db, "addEntry", id, entryJSON); err != nil {
		return 0, err
	}
	if n.ReplyTo != "" {
		if err := exec(ctx, t.db, "addReply", id, n.From.Provider, n.ReplyTo); err != nil {
			return 0, err
		}
	}
	return id, exec(ctx, t.db, "addPending", id, user, n.Device.Kind, n.Device.Name)
}

// Entry implements contest.Store.
func (s *Store) Entry(ctx context.Context, id job.ID) (entry.Entry, error) {
	return getJSON[entry.Entry](ctx, s.db, "entry", id)
}

func (r reads) Submissions(ctx context.Context, ids ...job.ID) ([]contest.Submission, error) {
	var rows []result
	var err error
	// Most calls are for one, which needs no set.
	if len(ids) == 1 {
		rows, err = list[result](ctx, r.db, "submission", ids[0])
	} else {
		rows, err = listIn[result](ctx, r.db, "submissions", ids)
	}
	slices.SortFunc(rows, func(a, b result) int { return cmp.Compare(a.Attempt.V, b.Attempt.V) })
	found := map[job.ID]contest.Submission{}
	for _, row := range rows {
		found[row.ID] = row.after(found[row.ID].Results)
	}
	var submissions []contest.Submission
	for _, id := range ids {
		if s, ok := found[id]; ok {
			submissions = append(submissions, s)
		}
	}
	return submissions, err
}

// History implements contest.Store.
func (s *Store) History(ctx context.Context, user contest.UserID, challenge string, offset, limit int) ([]job.ID, error) {
	return list[job.ID](ctx, s.db, "history", user, challenge, offset, limit)
}

// CountHistory implements contest.Store.
func (s *Store) CountHistory(ctx context.Context, user contest.UserID, challenge string) (int, error) {
	return get[int](ctx, s.db, "countHistory", user, challenge)
}
