package contest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Place is where a user stands.
type Place struct {
	// Rank counts from 1. It is 0 in the row of an unverified caller, which nobody else is shown.
	Rank int
	// TiedWith counts the other users of that rank.
	TiedWith int
}

// RankText words the rank for a column: "3", "=3" if it is shared, or "–" for none.
func (p Place) RankText() string {
	switch {
	case p.Rank == 0:
		return "–"
	case p.TiedWith > 0:
		return "=" + strconv.Itoa(p.Rank)
	}
	return strconv.Itoa(p.Rank)
}

// Standing is a user's best submission and its rank.
type Standing struct {
	Place
	Submission
}

// StandingsQuery chooses a page of a board.
type StandingsQuery struct {
	// Challenge is a name as a person typed it.
	Challenge string
	Board     BoardID
	// Round is a round's name or number, or AllTime. The default is the open round that holds the challenge, or else AllTime.
	Round  string
	Page   Page
	Caller Identity
	// Unfiltered shows an organiser the unverified users too, and what a freeze hides.
	Unfiltered bool
}

// Standings is a page of a board.
type Standings struct {
	Challenge *challenge.Challenge
	Board     Board
	// Boards are all of the challenge's, the main one first.
	Boards []Board
	// Round is nil for all time. Rounds are those that hold the challenge, the last first.
	Round  *Round
	Rounds []Round
	// BeatUS is the round's time to beat, or 0.
	BeatUS float64
	// Frozen is zero, or the time from which entries are left out. Note words it.
	Frozen time.Time
	// Closed says that the challenge takes no more entries.
	Closed bool
	// Note says that the challenge is closed, or why the ranks may not last. It is mostly "".
	Note string

	// Page counts an unverified caller's own row, which is among Rows where its time puts it, and Contestants does not.
	Page        Page
	Contestants int
	Rows        []Standing
	// House holds the house kernels, fastest first, which have no rank. Each one's UserName is its name.
	House []Submission
	// BestUS is the fastest time, which in a tie need not be the first row's; 0 on an empty board.
	BestUS float64
	// Best is the submission of that time, or nil.
	Best *Submission
	// Own is the caller's standing, on whichever page; nil if they have none.
	Own *Standing
	// Unverified says how to get verified, to a caller who is known and is not.
	Unverified string
}

// BestTime words the fastest time, labelled if it is modelled.
func (s Standings) BestTime() string { return report.FormatTime(s.BestUS, s.Board.Device.Modelled()) }

// HasTie reports whether a row of the page shares its rank.
func (s Standings) HasTie() bool {
	return slices.ContainsFunc(s.Rows, func(row Standing) bool { return row.TiedWith > 0 })
}

// Standings returns each user's best on a board, in the order of their ranks.
func (c *Contest) Standings(ctx context.Context, q StandingsQuery) (Standings, error) {
	v, err := c.viewOf(ctx, q.Caller)
	if err != nil {
		return Standings{}, err
	}
	return v.standings(ctx, q)
}

// choose returns the challenge's boards, and the scope that the query asks for.
func (v *view) choose(ctx context.Context, ch *challenge.Challenge, q StandingsQuery) (boards []Board, s scope, err error) {
	if boards, err = v.boards(ctx, ch); err != nil {
		return nil, s, err
	}
	chosen := slices.IndexFunc(boards, func(b Board) bool { return q.Board == MainBoard || b.ID == q.Board })
	if chosen < 0 {
		return nil, s, Missing(fmt.Sprintf("%s has no board %d; ask for the challenge by its name alone", ch.Name, q.Board))
	}
	s.board = boards[chosen]
	switch name := strings.ToLower(strings.TrimSpace(q.Round)); name {
	case AllTime:
	case "":
		if r := v.rules.roundAt(ch.Name, v.now); r != nil && (q.Board == MainBoard || s.board.Device == r.Device) {
			s.round = r
		}
	default:
		if s.round, err = findRound(v.rules.rounds, name); err != nil {
			return nil, s, err
		} else if !s.round.holds(ch.Name) {
			return nil, s, Missing(fmt.Sprintf("the round %s does not hold %s", s.round.Name, ch.Name))
		}
	}
	if s.round != nil && s.board.Device != s.round.Device {
		s.board = boardOf(boards, shown(boards, ch, s.round.Device))
	}
	return boards, s, nil
}

func (v *view) standings(ctx context.Context, q StandingsQuery) (Standings, error) {
	ch, err := v.visible.find(q.Challenge)
	if err != nil {
		return Standings{}, err
	}
	boards, at, err := v.choose(ctx, ch, q)
	if err != nil {
		return Standings{}, err
	}
	seen := v.sight(at, q.Unfiltered)
	s := Standings{
		Challenge: ch, Board: at.board, Boards: boards, Closed: v.visible.closed(ch.Name), Frozen: seen.frozen, Unverified: v.unverified(),
		Round: v.shown(at.round), Rounds: v.roundsWhere(func(r Round) bool { return r.holds(ch.Name) }),
	}
	if at.round != nil {
		held, _ := at.round.challenge(ch.Name)
		s.BeatUS = held.BeatUS
	}
	s.Note = v.notes(ch, at, seen)
	if err := v.fill(ctx, &s, at, seen, q.Page); err != nil {
		return Standings{}, fmt.Errorf("reading the standings of %s: %w", ch.Name, err)
	}
	return s, nil
}

func (v *view) fill(ctx context.Context, s *Standings, at scope, seen sight, page Page) error {
	r, unlisted, err := v.ranking(ctx, at, seen)
	if err != nil {
		return err
	}
	s.BestUS, s.Contestants = r.best.TimeUS, len(r.order)
	order, own := r.order, r.indexOf(v.account.ID)
	if unlisted != nil {
		own = placeAmong(order, func(r ranked) bool { return r.TimeUS > unlisted.TimeUS })
		order = slices.Concat(order[:own], []ranked{*unlisted}, order[own:])
	}
	s.Page = page.within(len(order))
	wanted := slices.Clone(order[s.Page.start():s.Page.end()])
	listed := len(wanted)
	if own >= 0 {
		wanted = append(wanted, order[own])
	}
	if len(r.order) > 0 {
		wanted = append(wanted, ranked{Contender: r.best})
	}
	// House kernels are judged when the server starts, in a round or out of one.
	var marks []Step
	if err := v.withTally(ctx, at.board, 0, func(t *tally) { marks = t.houseBests() }); err != nil {
		return err
	}
	house := len(wanted)
	for _, step := range presentHouse(s.Challenge, marks) {
		wanted = append(wanted, ranked{Contender: step.Contender})
	}
	rows, err := v.rows(ctx, at.board.BoardKey, wanted)
	if err != nil {
		return err
	}
	if s.Rows = rows[:listed:listed]; own >= 0 {
		s.Own = &rows[listed]
	}
	if len(r.order) > 0 {
		s.Best = &rows[house-1].Submission
	}
	for _, row := range rows[house:] {
		s.House = append(s.House, row.Submission)
	}
	return nil
}

// placeAmong returns the index of the first item that comes after, or the length.
func placeAmong[T any](items []T, after func(T) bool) int {
	if i := slices.IndexFunc(items, after); i >= 0 {
		return i
	}
	return len(items)
}

// rows gives each submission the result that it has on the board.
func (v *view) rows(ctx context.Context, board BoardKey, order []ranked) ([]Standing, error) {
	ids := make([]job.ID, len(order))
	for i, r := range order {
		ids[i] = r.Submission
	}
	submissions, err := v.store.Submissions(ctx, ids...)
	rows := make([]Standing, len(submissions))
	for i, s := range submissions {
		s.Result = cmp.Or(s.resultWhere(func(r Result) bool { return r.Board == board }), s.Result)
		rows[i] = Standing{order[i].place(), v.dressed(s)}
	}
	return rows, err
}
