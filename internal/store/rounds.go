package store

import (
	"context"
	"encoding/json"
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

func (r reads) Rounds(ctx context.Context) ([]contest.Round, error) {
	rows, err := list[struct {
		ID   contest.RoundID `db:"id"`
		JSON []byte          `db:"round_json"`
	}](ctx, r.db, "rounds")
	rounds := make([]contest.Round, len(rows))
	for i, row := range rows {
		rounds[i].ID = row.ID
		err = errors.Join(err, json.Unmarshal(row.JSON, &rounds[i]))
	}
	return rounds, err
}

func (t tx) SaveRound(ctx context.Context, r contest.Round) error {
	text, err := json.Marshal(r)
	switch {
	case err != nil:
	case r.ID == 0:
		r.ID, err = get[contest.RoundID](ctx, t.db, "addRound", string(text))
	default:
		err = exec(ctx, t.db, "saveRound", r.ID, string(text))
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
	rows, err := list[[]byte](ctx, r.db, "finals", round)
	finals := make([]contest.Final, len(rows))
	for i, row := range rows {
		err = errors.Join(err, json.Unmarshal(row, &finals[i]))
	}
	return finals, err
}

func (t tx) SaveFinal(ctx context.Context, round contest.RoundID, f contest.Final) error {
	text, err := json.Marshal(f)
	if err != nil {
		return err
	}
	return exec(ctx, t.db, "saveFinal", round, f.Challenge, string(text))
}

func (t tx) DeleteFinals(ctx context.Context, round contest.RoundID) error {
	return exec(ctx, t.db, "deleteFinals", round)
}
