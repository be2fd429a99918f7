package store

import (
	"context"
	"errors"
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
)

// span is a row of the table "spans".
type span struct {
	Round     contest.RoundID `db:"round_id"`
	Challenge string          `db:"challenge"`
	FromAt    int64           `db:"from_at"`
	UntilAt   int64           `db:"until_at"`
}

func spanOf(round contest.RoundID, challenge string, s contest.Span) span {
	return span{round, challenge, s.From.UnixMicro(), s.Until.UnixMicro()}
}

type round struct {
	ID    contest.RoundID         `db:"id"`
	Round document[contest.Round] `db:"round_json"`
}

func (r round) value() contest.Round {
	r.Round.V.ID = r.ID
	return r.Round.V
}

func (r reads) Rounds(ctx context.Context) ([]contest.Round, error) {
	return listOf[round](ctx, r.db, "rounds")
}

func (t tx) SaveRound(ctx context.Context, r contest.Round) (err error) {
	if r.ID == 0 {
		r.ID, err = get[contest.RoundID](ctx, t.db, "addRound", asJSON(r))
	} else {
		err = exec(ctx, t.db, "saveRound", r.ID, asJSON(r))
	}
	if err != nil {
		return err
	}
	var spans []span
	for _, name := range r.ChallengeNames() {
		spans = append(spans, spanOf(r.ID, name, r.Span()))
	}
	return t.setSpans(ctx, r.ID, spans)
}

// setSpans draws the fronts anew only for those that have changed.
func (t tx) setSpans(ctx context.Context, round contest.RoundID, wanted []span) error {
	held, err := list[span](ctx, t.db, "spansOfRound", round)
	if err != nil {
		return err
	}
	for _, s := range held {
		if !slices.Contains(wanted, s) {
			err = errors.Join(err, exec(ctx, t.db, "deleteSpan", round, s.Challenge), t.eraseRound(ctx, s))
		}
	}
	for _, s := range wanted {
		if !slices.Contains(held, s) {
			err = errors.Join(err, exec(ctx, t.db, "addSpan", round, s.Challenge, s.FromAt, s.UntilAt), t.drawRound(ctx, s))
		}
	}
	return err
}

func (t tx) DeleteRound(ctx context.Context, id contest.RoundID) error {
	return errors.Join(t.setSpans(ctx, id, nil), exec(ctx, t.db, "deleteRound", id))
}

func (r reads) Finals(ctx context.Context, round contest.RoundID) ([]contest.Final, error) {
	return listOf[document[contest.Final]](ctx, r.db, "finals", round)
}

func (t tx) SaveFinal(ctx context.Context, round contest.RoundID, f contest.Final) error {
	return exec(ctx, t.db, "saveFinal", round, f.Challenge, asJSON(f))
}

func (t tx) DeleteFinals(ctx context.Context, round contest.RoundID) error {
	return exec(ctx, t.db, "deleteFinals", round)
}
