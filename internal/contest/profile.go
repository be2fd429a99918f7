package contest

import (
	"context"
	"time"
)

// Profile is a user's page.
type Profile struct {
	ID       UserID
	Name     string
	Joined   time.Time
	Verified bool
	// Account is nil unless the caller is the user or an organiser.
	Account *Account
	// Bests are their places on the boards of all time, one for each challenge that they have a time in.
	Bests []Best
	Wins  []Win
}

// Best is a user's place on one board.
type Best struct {
	Standing
	Title       string
	Contestants int
	// BestUS is the board's fastest time.
	BestUS float64
	Frozen bool
}

// Win is a prize in a round.
type Win struct {
	Round Round
	Winner
}

// Profile returns the page of a user who is verified, or whom the caller may see anyway.
func (c *Contest) Profile(ctx context.Context, caller Identity, user UserID) (Profile, error) {
	v, err := c.viewOf(ctx, caller)
	if err != nil {
		return Profile{}, err
	}
	if !v.sees(user) {
		return Profile{}, noUser(user)
	}
	a, err := accountOf(ctx, c.store, user)
	if err != nil {
		return Profile{}, err
	}
	p := Profile{ID: a.ID, Name: a.Name, Joined: a.Created, Verified: a.Verified()}
	if v.trustedWith(user) {
		p.Account = &a
	}
	for _, r := range v.roundsWhere(func(r Round) bool { return r.Winners != nil }) {
		for _, w := range r.Winners.Rows {
			if w.User == user {
				p.Wins = append(p.Wins, Win{r, w})
			}
		}
	}
	// The boards are the caller's, with the user's row as the own one.
	theirs := *v
	theirs.account = a
	for _, ch := range v.visible.open {
		s, err := theirs.standings(ctx, StandingsQuery{Challenge: ch.Name, Round: AllTime})
		if err != nil {
			return Profile{}, err
		}
		if s.Own != nil {
			p.Bests = append(p.Bests, Best{*s.Own, ch.Title, s.Contestants, s.BestUS, !s.Frozen.IsZero()})
		}
	}
	return p, nil
}

func (v *view) sees(user UserID) bool {
	return v.trustedWith(user) || v.rules.shows(user, sight{unverified: v.caller.Member})
}
