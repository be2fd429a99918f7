package contest

import (
	"context"
	"time"

	"github.com/warpcup/warpcup/internal/report"
)

// maxRecords is how many of a board's last records are listed.
const maxRecords = 100

// Record is a submission that was once the fastest on its board.
type Record struct {
	Contender
	UserName string
	Received time.Time
	Modelled bool
}

// Time words the time, labelled if it is modelled.
func (r Record) Time() string { return report.FormatTime(r.TimeUS, r.Modelled) }

// Records returns the submissions that each beat all before them on a board, oldest first. The query's page is ignored.
func (c *Contest) Records(ctx context.Context, q StandingsQuery) ([]Record, error) {
	v, err := c.viewOf(ctx, q.Caller)
	if err != nil {
		return nil, err
	}
	ch, err := v.visible.find(q.Challenge)
	if err != nil {
		return nil, err
	}
	_, at, err := v.choose(ctx, ch, q)
	if err != nil {
		return nil, err
	}
	var all []Step
	if err := v.withTally(ctx, at.board, at.roundID(), func(t *tally) { all = t.records(v.rules, v.sight(at, q.Unfiltered)) }); err != nil {
		return nil, err
	}
	all = all[max(0, len(all)-maxRecords):]
	users := make([]UserID, len(all))
	for i, step := range all {
		users[i] = step.User
	}
	names, err := c.store.Names(ctx, users...)
	records := make([]Record, len(all))
	for i, step := range all {
		records[i] = Record{step.Contender, names[step.User], step.Received, at.board.Device.Modelled()}
	}
	return records, err
}
