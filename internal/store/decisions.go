package store

import (
	"context"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

func (r reads) Revision(ctx context.Context) (int64, error) { return get[int64](ctx, r.db, "revision") }

func (t tx) Revise(ctx context.Context) error { return exec(ctx, t.db, "revise") }

func (r reads) Settings(ctx context.Context) (contest.Settings, error) {
	return getJSON[contest.Settings](ctx, r.db, "settings")
}

func (t tx) SaveSettings(ctx context.Context, s contest.Settings) error {
	return exec(ctx, t.db, "saveSettings", asJSON(s))
}

type act struct {
	ActedAt                        int64 `db:"acted_at"`
	Actor, Action, Subject, Reason string
}

func (r act) value() contest.Act {
	return contest.Act{At: moment(r.ActedAt), By: r.Actor, Action: r.Action, Subject: r.Subject, Reason: r.Reason}
}

func (r reads) Acts(ctx context.Context, offset, limit int) ([]contest.Act, error) {
	return listOf[act](ctx, r.db, "acts", offset, limit)
}

func (r reads) CountActs(ctx context.Context) (int, error) { return get[int](ctx, r.db, "countActs") }

func (t tx) Audit(ctx context.Context, a contest.Act) error {
	return exec(ctx, t.db, "audit", a.At.UnixMicro(), a.By, a.Action, a.Subject, a.Reason)
}

func (t tx) Disqualify(ctx context.Context, s contest.Submission, reason string) error {
	if err := exec(ctx, t.db, "disqualify", s.ID, reason); err != nil {
		return err
	}
	return t.redrawUser(ctx, s)
}

func (r reads) Rejudges(ctx context.Context, challenge string) ([]contest.Pending, error) {
	return listOf[pending](ctx, r.db, "rejudges", challenge)
}

func (t tx) RequestRejudge(ctx context.Context, id job.ID) error {
	return exec(ctx, t.db, "requestRejudge", id)
}

func (t tx) RequestRejudges(ctx context.Context, challenge string) (int, error) {
	return change(ctx, t.db, "requestRejudges", challenge)
}
