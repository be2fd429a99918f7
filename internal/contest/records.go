package contest

import "context"

// MaxRecords is how many of a board's last records are listed.
const MaxRecords = 100

// Records returns the submissions that each beat all before them on a board, oldest first. The query's page is ignored.
func (c *Contest) Records(ctx context.Context, q StandingsQuery) ([]Submission, error) {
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
	var all []Contender
	if err := v.withTally(ctx, at.board, at.roundID(), func(t *tally) { all = t.records(v.rules, v.sight(at, q.Unfiltered)) }); err != nil {
		return nil, err
	}
	var steps []ranked
	for _, c := range all[max(0, len(all)-MaxRecords):] {
		steps = append(steps, ranked{Contender: c})
	}
	rows, err := v.rows(ctx, at.board.BoardKey, steps)
	records := make([]Submission, len(rows))
	for i, row := range rows {
		records[i] = row.Submission
	}
	return records, err
}
