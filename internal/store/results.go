package store

import (
	"context"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

// Report implements contest.Store.
func (s *Store) Report(ctx context.Context, id contest.AttemptID) (report.Report, error) {
	return getJSON[report.Report](ctx, s.db, "report", id)
}

type attempt struct {
	step
	ChallengeVersion string `db:"challenge_version"`
	Protocol         int    `db:"protocol"`
	Copy             bool   `db:"copy"`
}

func (r attempt) value() contest.Attempt {
	return contest.Attempt{
		Contender: r.step.value().Contender, Received: moment(r.ReceivedAt), Copy: r.Copy,
		Rules: contest.Rules{ChallengeVersion: r.ChallengeVersion, Protocol: r.Protocol},
	}
}

// Attempts implements contest.Store.
func (s *Store) Attempts(ctx context.Context, challenge string, device report.Device, within contest.Span) ([]contest.Attempt, error) {
	return listOf[attempt](ctx, s.db, "attempts", challenge, device.Kind, device.Name, within.From.UnixMicro(), within.Until.UnixMicro())
}

// ReplaceBoards implements contest.Store.
func (s *Store) ReplaceBoards(ctx context.Context, k contest.BoardKey) (replaced bool, err error) {
	err = s.write(ctx, func(t tx) error {
		rows, err := change(ctx, t.db, "replaceBoards", k.Challenge, k.ChallengeVersion, k.Device.Kind, k.Device.Name, k.Protocol)
		if replaced = rows > 0; replaced {
			err = t.Revise(ctx)
		}
		return err
	})
	return replaced && err == nil, err
}

// LastAttempt implements contest.Store.
func (s *Store) LastAttempt(ctx context.Context) (contest.AttemptID, error) {
	return get[contest.AttemptID](ctx, s.db, "lastAttempt")
}

// Boards implements contest.Store.
func (s *Store) Boards(ctx context.Context, challenge string) ([]contest.Board, error) {
	rows, err := list[struct {
		ID       contest.BoardID `db:"id"`
		Replaced bool            `db:"replaced"`
		boardColumns
		contest.Stamp
	}](ctx, s.db, "boards", challenge)
	boards := make([]contest.Board, len(rows))
	for i, row := range rows {
		boards[i] = contest.Board{ID: row.ID, BoardKey: row.key(challenge), Replaced: row.Replaced, Stamp: row.Stamp}
	}
	return boards, err
}

// Devices implements contest.Store.
func (s *Store) Devices(ctx context.Context) ([]report.Device, error) {
	return list[report.Device](ctx, s.db, "devices")
}
