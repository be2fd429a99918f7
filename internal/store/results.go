package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// attemptID numbers the rows of the table "attempts".
type attemptID int64

// Record implements contest.Store.
func (s *Store) Record(ctx context.Context, id job.ID, r report.Report, at time.Time) (bool, error) {
	var repeated bool
	err := s.write(ctx, func(tx *sqlx.Tx) (err error) {
		repeated, err = get[bool](ctx, tx, "attempted", id, r.ChallengeVersion, r.Device.Kind, r.Device.Name, r.Protocol)
		if err != nil || repeated {
			return err
		}
		if err := exec(ctx, tx, "deletePending", id); err != nil {
			return err
		}
		if r.Verdict == report.Accepted {
			return accept(ctx, tx, id, r, at)
		}
		_, err = addAttempt(ctx, tx, id, r, at, false)
		return err
	})
	return !repeated && err == nil, err
}

func accept(ctx context.Context, tx *sqlx.Tx, id job.ID, r report.Report, at time.Time) error {
	board, err := get[contest.BoardID](ctx, tx, "useBoard", id, r.ChallengeVersion, r.Device.Kind, r.Device.Name, r.Protocol, at.UnixMicro())
	if err != nil {
		return err
	}
	kept, err := getJSON[*report.Report](ctx, tx, "keptReport", board, r.Fingerprint)
	if err != nil && !errors.Is(err, contest.ErrNotFound) {
		return err
	}
	r, keep := contest.KeepTime(r, kept)
	best, err := contend(ctx, tx, board, id, *r.TimeUS)
	if err != nil {
		return err
	}
	attempt, err := addAttempt(ctx, tx, id, r, at, best)
	if err != nil || !keep {
		return err
	}
	return exec(ctx, tx, "keepTime", board, r.Fingerprint, attempt)
}

func addAttempt(ctx context.Context, tx *sqlx.Tx, id job.ID, r report.Report, at time.Time, best bool) (attemptID, error) {
	reportJSON, err := json.Marshal(r)
	if err != nil {
		return 0, err
	}
	var baselineName *string
	var baselineUS, baselineShare *float64
	if b := r.Baseline; b != nil {
		baselineName, baselineUS, baselineShare = &b.Name, &b.TimeUS, &b.Share
	}
	return get[attemptID](ctx, tx, "addAttempt", id, at.UnixMicro(), r.ChallengeVersion, r.Device.Kind, r.Device.Name, r.Protocol,
		r.Verdict, r.TimeUS, r.TFLOPS, baselineName, baselineUS, baselineShare, r.Flagged, best, string(reportJSON))
}

// Report implements contest.Store.
func (s *Store) Report(ctx context.Context, id job.ID) (report.Report, error) {
	return getJSON[report.Report](ctx, s.reader, "report", id)
}

// Results implements contest.Store.
func (s *Store) Results(ctx context.Context, id job.ID) ([]contest.Result, error) {
	rows, err := list[summary](ctx, s.reader, "results", id)
	results := make([]contest.Result, len(rows))
	for i, row := range rows {
		results[i] = *row.result()
	}
	return results, err
}

// Attempts implements contest.Store.
func (s *Store) Attempts(ctx context.Context, challenge string, device report.Device) ([]contest.Attempt, error) {
	return list[contest.Attempt](ctx, s.reader, "attempts", challenge, device.Kind, device.Name)
}

// ReplaceBoards implements contest.Store.
func (s *Store) ReplaceBoards(ctx context.Context, k contest.BoardKey) (bool, error) {
	return change(ctx, s.writer, "replaceBoards", k.Challenge, k.ChallengeVersion, k.Device.Kind, k.Device.Name, k.Protocol)
}

// Boards implements contest.Store.
func (s *Store) Boards(ctx context.Context, challenge string) ([]contest.Board, error) {
	rows, err := list[struct {
		ID       contest.BoardID `db:"id"`
		Replaced bool            `db:"replaced"`
		boardColumns
	}](ctx, s.reader, "boards", challenge)
	boards := make([]contest.Board, len(rows))
	for i, row := range rows {
		boards[i] = contest.Board{ID: row.ID, BoardKey: row.key(challenge), Replaced: row.Replaced}
	}
	return boards, err
}
