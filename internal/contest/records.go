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
	r, _, err := v.ranking(ctx, at, v.sight(at, q.Unfiltered))
	if err != nil {
		return nil, err
	}
	var steps []ranked
	for _, step := range r.record[max(0, len(r.record)-MaxRecords):] {
		steps = append(steps, ranked{Contender: step.Contender})
	}
	rows, err := v.rows(ctx, at.board.BoardKey, steps)
	records := make([]Submission, len(rows))
	for i, row := range rows {
		records[i] = row.Submission
	}
	return records, err
}
