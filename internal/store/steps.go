package store

import (
	"context"
	"errors"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

// step is a row of the table "steps", or one that may become it. Each query fills what it needs.
type step struct {
	Board      contest.BoardID   `db:"board_id"`
	User       contest.UserID    `db:"user_id"`
	Submission job.ID            `db:"submission_id"`
	Attempt    contest.AttemptID `db:"attempt_id"`
	ReceivedAt int64             `db:"received_at"`
	TimeUS     float64           `db:"time_us"`
	House      string            `db:"house"`
}

func (r step) value() contest.Step {
	return contest.Step{
		Contender: contest.Contender{User: r.User, Submission: r.Submission, TimeUS: r.TimeUS},
		Attempt:   r.Attempt, Received: moment(r.ReceivedAt), House: r.House,
	}
}

// Steps implements contest.Store.
func (s *Store) Steps(ctx context.Context, board contest.BoardID, round contest.RoundID, after contest.AttemptID) ([]contest.Step, error) {
	return listOf[step](ctx, s.db, "steps", board, round, after)
}

// spansOf returns where a submission is ranked: in all time, and then in its round if it has one.
func (t tx) spansOf(ctx context.Context, s contest.Submission) ([]span, error) {
	spans := []span{spanOf(0, s.Challenge, contest.Always)}
	if s.House {
		return spans, nil
	}
	round, err := list[span](ctx, t.db, "spanAt", s.Challenge, s.Received.UnixMicro())
	return append(spans, round...), err
}

// isBest reports whether a step that is yet to be added will be its user's best.
func (t tx) isBest(ctx context.Context, round contest.RoundID, next step) (onFront, best bool, err error) {
	own, err := listOf[step](ctx, t.db, "ownSteps", next.Board, round, next.User)
	var front contest.Front
	for _, s := range append(own, next.value()) {
		front = front.With(s)
	}
	for _, s := range front {
		best = s.Submission == next.Submission
		onFront = onFront || best
	}
	return onFront, best, err
}

// extend adds a step that belongs on its user's front.
func (t tx) extend(ctx context.Context, round contest.RoundID, s step) error {
	return errors.Join(
		exec(ctx, t.db, "deleteBeatenSteps", s.Board, round, s.User, s.Submission, s.TimeUS),
		t.addStep(ctx, s.Board, round, s.value()),
		exec(ctx, t.db, "countStep", s.Board))
}

func (t tx) addStep(ctx context.Context, board contest.BoardID, round contest.RoundID, s contest.Step) error {
	return exec(ctx, t.db, "addStep", board, round, s.User, s.Submission, s.Attempt, s.Received.UnixMicro(), s.TimeUS)
}

// redrawUser writes anew the fronts on which a submission may lie.
func (t tx) redrawUser(ctx context.Context, s contest.Submission) error {
	accepted, err1 := list[step](ctx, t.db, "acceptedOfUser", s.Challenge, s.User)
	spans, err2 := t.spansOf(ctx, s)
	err := errors.Join(err1, err2)
	for _, within := range spans {
		err = errors.Join(err, exec(ctx, t.db, "deleteUserSteps", s.Challenge, within.Round, s.User), t.draw(ctx, within, accepted))
	}
	return err
}

func (t tx) eraseRound(ctx context.Context, s span) error {
	return errors.Join(exec(ctx, t.db, "deleteRoundSteps", s.Challenge, s.Round), exec(ctx, t.db, "newGeneration", s.Challenge))
}

func (t tx) drawRound(ctx context.Context, s span) error {
	accepted, err := list[step](ctx, t.db, "acceptedWithin", s.Challenge, s.FromAt, s.UntilAt)
	return errors.Join(err, t.draw(ctx, s, accepted))
}

// draw writes the fronts of those accepted submissions that lie in the span.
func (t tx) draw(ctx context.Context, within span, accepted []step) error {
	type owner struct {
		board contest.BoardID
		user  contest.UserID
	}
	fronts := map[owner]contest.Front{}
	for _, s := range accepted {
		if of := (owner{s.Board, s.User}); s.ReceivedAt >= within.FromAt && s.ReceivedAt < within.UntilAt {
			fronts[of] = fronts[of].With(s.value())
		}
	}
	for of, front := range fronts {
		for _, s := range front {
			if err := t.addStep(ctx, of.board, within.Round, s); err != nil {
				return err
			}
		}
	}
	return exec(ctx, t.db, "newGeneration", within.Challenge)
}
