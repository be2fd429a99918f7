package store

import (
	"context"
	"errors"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

type deviceColumns struct {
	Kind report.DeviceKind `db:"device_kind"`
	Name string            `db:"device_name"`
}

type pending struct {
	deviceColumns
	ID         job.ID         `db:"submission_id"`
	User       contest.UserID `db:"user_id"`
	Challenge  string         `db:"challenge"`
	ReceivedAt int64          `db:"received_at"`
	House      bool           `db:"house"`
	Losses     int            `db:"losses"`
	Cause      string         `db:"cause"`
}

func (r pending) value() contest.Pending {
	return contest.Pending{
		ID: r.ID, User: r.User, Challenge: r.Challenge, Received: moment(r.ReceivedAt), House: r.House,
		Device: report.Device(r.deviceColumns), Losses: r.Losses, Cause: r.Cause,
	}
}

// Pending implements contest.Store.
func (s *Store) Pending(ctx context.Context, state contest.State) ([]contest.Pending, error) {
	return listOf[pending](ctx, s.db, "pending", state == contest.SetAside)
}

// WaitingEntry implements contest.Store.
func (s *Store) WaitingEntry(ctx context.Context, id job.ID) (entry.Entry, error) {
	return getJSON[entry.Entry](ctx, s.db, "waitingEntry", id)
}

// Route implements contest.Store.
func (s *Store) Route(ctx context.Context, moved []contest.Pending) error {
	return s.write(ctx, func(t tx) error {
		for _, p := range moved {
			if err := exec(ctx, t.db, "route", p.ID, p.Device.Kind, p.Device.Name); err != nil {
				return err
			}
		}
		return nil
	})
}

// Untried implements contest.Store.
func (s *Store) Untried(ctx context.Context) ([]contest.Pending, error) {
	return listOf[pending](ctx, s.db, "untried")
}

type line struct {
	deviceColumns
	Waiting  int   `db:"waiting"`
	SetAside int   `db:"set_aside"`
	OldestAt int64 `db:"oldest_at"`
}

func (r line) value() contest.Line {
	l := contest.Line{Device: report.Device(r.deviceColumns), Waiting: r.Waiting, SetAside: r.SetAside}
	if r.Waiting > 0 {
		l.Oldest = moment(r.OldestAt)
	}
	return l
}

// Lines implements contest.Store.
func (s *Store) Lines(ctx context.Context) ([]contest.Line, error) {
	return listOf[line](ctx, s.db, "lines")
}

// Unsettled implements contest.Store.
func (s *Store) Unsettled(ctx context.Context, round contest.RoundID) (int, error) {
	return get[int](ctx, s.db, "unsettled", round)
}

// Fail implements contest.Store.
func (s *Store) Fail(ctx context.Context, id job.ID, more, limit contest.Setbacks, cause string) (all contest.Setbacks, err error) {
	err = s.write(ctx, func(t tx) error {
		all, err = get[contest.Setbacks](ctx, t.db, "fail", id, more.Failures, more.Losses, limit.Failures, limit.Losses, cause)
		return err
	})
	if errors.Is(err, contest.ErrNotFound) {
		return contest.Setbacks{}, nil
	}
	return all, err
}

// ForgetFailures implements contest.Store.
func (s *Store) ForgetFailures(ctx context.Context, limit contest.Setbacks) error {
	return s.write(ctx, func(t tx) error { return exec(ctx, t.db, "forgetFailures", limit.Losses) })
}

func (t tx) TakeUp(ctx context.Context, id job.ID, challenge string) (int, error) {
	return change(ctx, t.db, "takeUp", id, challenge)
}
