package contest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// scoreBand is what a tie in one challenge's times is worth in points.
const scoreBand = stats.BandPercent / 100

// OverallRule words how the overall standings come about.
func OverallRule() string {
	return fmt.Sprintf("Each challenge gives its best time ÷ your time in points, so at most 1. "+
		"Scores within %g share a rank, and whoever reached theirs first is listed first.", scoreBand)
}

// Total is a user's place overall.
type Total struct {
	Place
	User     UserID
	UserName string
	Score    float64
	// Points has those of each challenge, and 0 where the user has no time.
	Points []float64
	// last is the latest of the submissions that count.
	last job.ID
}

// OverallQuery chooses a page of the overall standings.
type OverallQuery struct {
	// Round is a round's name or number, or AllTime. The default is the open round that opened last, or else AllTime.
	Round  string
	Page   Page
	Caller Identity
	// Unfiltered is as in StandingsQuery.
	Unfiltered bool
}

// Overall is a page of the standings over several challenges. Its fields are like those of Standings.
type Overall struct {
	Round      *Round
	Challenges []string
	Device     report.Device
	// Note says that some of the boards are frozen, or is "".
	Note        string
	Page        Page
	Contestants int
	Rows        []Total
	Own         *Total
	Unverified  string
}

// totals is the one rule for the overall standings, given each challenge's ranking.
func totals(orders [][]ranked) []Total {
	most := 0
	for _, order := range orders {
		most = max(most, len(order))
	}
	all, index := make([]Total, 0, most), make(map[UserID]int, most)
	for i, order := range orders {
		if len(order) == 0 {
			continue
		}
		best := slices.MinFunc(order, func(a, b ranked) int { return cmp.Compare(a.TimeUS, b.TimeUS) }).TimeUS
		for _, r := range order {
			at, ok := index[r.User]
			if !ok {
				at, index[r.User] = len(all), len(all)
				all = append(all, Total{User: r.User, Points: make([]float64, len(orders))})
			}
			t := &all[at]
			t.Points[i], t.Score, t.last = best/r.TimeUS, t.Score+best/r.TimeUS, max(t.last, r.since)
		}
	}
	slices.SortFunc(all, func(a, b Total) int { return cmp.Compare(b.Score, a.Score) })
	for start, end := 0, 0; start < len(all); start = end {
		end = start + placeAmong(all[start:], func(t Total) bool { return t.Score < all[start].Score-scoreBand })
		tie := all[start:end]
		for i := range tie {
			tie[i].Place = Place{start + 1, len(tie) - 1}
		}
		slices.SortFunc(tie, func(a, b Total) int { return cmp.Compare(a.last, b.last) })
	}
	return all
}

// lastTotals remembers, for each way of asking, the totals of the rankings that were last asked for.
type lastTotals struct {
	mu sync.Mutex
	of map[totalsKey]rememberedTotals
}

type totalsKey struct {
	round              RoundID
	member, unfiltered bool
}

type rememberedTotals struct {
	rankings []*ranking
	totals   []Total
}

func (l *lastTotals) get(key totalsKey, rankings []*ranking) []Total {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Equal(l.of[key].rankings, rankings) {
		orders := make([][]ranked, len(rankings))
		for i, r := range rankings {
			orders[i] = r.order
		}
		l.of[key] = rememberedTotals{rankings, totals(orders)}
	}
	return l.of[key].totals
}

// Overall returns the standings by the sum of best time ÷ own time, over a round's challenges or all open ones.
func (c *Contest) Overall(ctx context.Context, q OverallQuery) (Overall, error) {
	v, err := c.viewOf(ctx, q.Caller)
	if err != nil {
		return Overall{}, err
	}
	o, err := v.overallOf(q.Round)
	if err != nil {
		return Overall{}, err
	}
	all, own, err := v.totals(ctx, &o, q.Unfiltered)
	if err != nil {
		return Overall{}, err
	}
	if o.Contestants = len(all); own.Score > 0 {
		at := placeAmong(all, func(t Total) bool { return t.Score < own.Score })
		all = slices.Concat(all[:at], []Total{own}, all[at:])
	}
	if i := slices.IndexFunc(all, func(t Total) bool { return v.is(t.User) }); i >= 0 {
		o.Own = new(all[i])
		o.Own.UserName = v.account.Name
	}
	o.Page = q.Page.within(len(all))
	o.Rows = slices.Clone(all[o.Page.start():o.Page.end()])
	return o, c.name(ctx, o.Rows)
}

func (v *view) overallOf(round string) (Overall, error) {
	o := Overall{Challenges: v.visible.open.Names(), Unverified: v.unverified()}
	switch round = strings.ToLower(strings.TrimSpace(round)); round {
	case AllTime:
	case "":
		if open := v.roundsWhere(func(r Round) bool { return r.during(v.now) }); open != nil {
			o.Round = &open[0]
		}
	default:
		r, err := findRound(v.rules.rounds, round)
		if err != nil {
			return o, err
		}
		o.Round = v.shown(r)
	}
	if o.Round != nil {
		o.Device = o.Round.Device
		o.Challenges = slices.DeleteFunc(o.Round.ChallengeNames(), func(name string) bool { return v.visible.known.Find(name) == nil })
	}
	return o, nil
}

// totals also returns the unranked total of a caller whom they leave out.
func (v *view) totals(ctx context.Context, o *Overall, unfiltered bool) (all []Total, own Total, err error) {
	own = Total{User: v.account.ID, Points: make([]float64, len(o.Challenges))}
	key, q := totalsKey{member: v.caller.Member, unfiltered: unfiltered && v.organiser}, StandingsQuery{Round: AllTime}
	if o.Round != nil {
		key.round, q.Round = o.Round.ID, o.Round.Name
	}
	rankings := make([]*ranking, len(o.Challenges))
	for i, name := range o.Challenges {
		_, at, err := v.choose(ctx, v.visible.known.Find(name), q)
		if err != nil {
			return nil, own, err
		}
		seen := v.sight(at, unfiltered)
		r, unlisted, err := v.ranking(ctx, at, seen)
		if err != nil {
			return nil, own, err
		}
		rankings[i], o.Device, o.Note = r, cmp.Or(o.Device, at.board.Device), cmp.Or(o.Note, v.freezeNote(seen.frozen))
		if unlisted != nil {
			own.Points[i] = min(1, cmp.Or(r.best.TimeUS, unlisted.TimeUS)/unlisted.TimeUS)
			own.Score += own.Points[i]
		}
	}
	return v.lastTotals.get(key, rankings), own, nil
}

func (c *Contest) name(ctx context.Context, rows []Total) error {
	users := make([]UserID, len(rows))
	for i, t := range rows {
		users[i] = t.User
	}
	names, err := c.store.Names(ctx, users...)
	for i, t := range rows {
		rows[i].UserName = names[t.User]
	}
	return err
}
