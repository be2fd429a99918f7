package contest

import (
	"context"
	"slices"
)

// Overview is a page of the challenges, each with the top of the board that it shows first.
type Overview struct {
	Page       Page
	Challenges []Standings
}

// Overview returns a page of the open challenges, with so many rows of each. Those of open rounds come first.
func (c *Contest) Overview(ctx context.Context, caller Identity, page Page, rows int) (Overview, error) {
	v, err := c.viewOf(ctx, caller)
	if err != nil {
		return Overview{}, err
	}
	var inRounds, practice []string
	for _, name := range v.visible.open.Names() {
		if v.rules.roundAt(name, v.now) != nil {
			inRounds = append(inRounds, name)
		} else {
			practice = append(practice, name)
		}
	}
	names := slices.Concat(inRounds, practice)
	o := Overview{Page: page.within(len(names))}
	for _, name := range names[o.Page.start():o.Page.end()] {
		s, err := v.standings(ctx, StandingsQuery{Challenge: name, Page: Page{Size: rows}})
		if err != nil {
			return Overview{}, err
		}
		o.Challenges = append(o.Challenges, s)
	}
	return o, nil
}
