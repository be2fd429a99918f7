package contest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// Standing is a user's best submission and its rank, from 1.
type Standing struct {
	Rank int
	// TiedWith counts the other users of that rank.
	TiedWith int
	Submission
}

// RankText words the rank for a column: "3", or "=3" if it is shared.
func (s Standing) RankText() string {
	if s.TiedWith > 0 {
		return "=" + strconv.Itoa(s.Rank)
	}
	return strconv.Itoa(s.Rank)
}

// StandingsQuery chooses a page of a board.
type StandingsQuery struct {
	// Challenge is a name as a person typed it.
	Challenge string
	Board     BoardID
	Page      Page
	// Caller is the zero value for an anonymous reader.
	Caller Identity
}

// Standings is a page of a board.
type Standings struct {
	Challenge *challenge.Challenge
	Board     Board
	// Boards are all of the challenge's, the main one first.
	Boards []Board
	// Closed says that the challenge takes no more entries.
	Closed bool
	// Note says that the challenge is closed, or why the ranks may not last. It is mostly "".
	Note string
	Page Page
	Rows []Standing
	// BestUS is the fastest time, which in a tie need not be the first row's; 0 on an empty board.
	BestUS float64
	// Own is the caller's standing, on whichever page; nil if they have none.
	Own *Standing
}

// BestTime words the fastest time, labelled if it is modelled.
func (s Standings) BestTime() string { return report.FormatTime(s.BestUS, s.Board.Device.Modelled()) }

// HasTie reports whether a row of the page shares its rank.
func (s Standings) HasTie() bool {
	return slices.ContainsFunc(s.Rows, func(row Standing) bool { return row.TiedWith > 0 })
}

// Standings returns each user's best on a board, in the order of their ranks.
func (c *Contest) Standings(ctx context.Context, q StandingsQuery) (Standings, error) {
	catalog := c.catalog.Load()
	ch, err := catalog.find(q.Challenge)
	if err != nil {
		return Standings{}, err
	}
	boards, err := c.boards(ctx, ch)
	if err != nil {
		return Standings{}, err
	}
	chosen := slices.IndexFunc(boards, func(b Board) bool { return q.Board == MainBoard || b.ID == q.Board })
	if chosen < 0 {
		return Standings{}, Refusal(fmt.Sprintf("%s has no board %d; ask for the challenge by its name alone", ch.Name, q.Board))
	}
	s := Standings{Challenge: ch, Board: boards[chosen], Boards: boards, Closed: catalog.closed(ch.Name)}
	s.Note = c.note(ch, s.Board, s.Closed)
	if err := c.fill(ctx, &s, q); err != nil {
		return Standings{}, fmt.Errorf("reading the standings of %s: %w", ch.Name, err)
	}
	return s, nil
}

func (c *Contest) fill(ctx context.Context, s *Standings, q StandingsQuery) error {
	order, err := c.ranking(ctx, s.Board.BoardKey)
	if err != nil {
		return err
	}
	if len(order) > 0 {
		s.BestUS = slices.MinFunc(order, func(a, b ranked) int { return fastestFirst(a.Contender, b.Contender) }).TimeUS
	}
	s.Page = q.Page.within(len(order))
	for _, r := range order[s.Page.start():s.Page.end()] {
		row, err := c.standing(ctx, s.Board.BoardKey, r)
		if err != nil {
			return err
		}
		s.Rows = append(s.Rows, *row)
	}
	caller, err := c.store.User(ctx, q.Caller)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err == nil {
		s.Own, err = c.standingOf(ctx, s.Board.BoardKey, order, caller)
	}
	return err
}

func (c *Contest) ranking(ctx context.Context, board BoardKey) ([]ranked, error) {
	contenders, err := c.store.Contenders(ctx, board)
	return rank(contenders), err
}

func (c *Contest) standingOf(ctx context.Context, board BoardKey, order []ranked, user UserID) (*Standing, error) {
	i := slices.IndexFunc(order, func(r ranked) bool { return r.User == user })
	if i < 0 {
		return nil, nil
	}
	return c.standing(ctx, board, order[i])
}

// standing gives the submission the result that it has on this board.
func (c *Contest) standing(ctx context.Context, board BoardKey, r ranked) (*Standing, error) {
	s, err := c.store.Submission(ctx, r.Submission)
	if err != nil {
		return nil, err
	}
	if s.Result.Board != board {
		results, err := c.store.Results(ctx, s.ID)
		if err != nil {
			return nil, err
		}
		s.Result = &results[slices.IndexFunc(results, func(r Result) bool { return r.Board == board })]
	}
	return &Standing{r.rank, r.tiedWith, s}, nil
}

// Overview is a page of the challenges, each with the top of its main board.
type Overview struct {
	Page       Page
	Challenges []Standings
}

// Overview returns a page of the open challenges, with so many rows of each.
func (c *Contest) Overview(ctx context.Context, caller Identity, page Page, rows int) (Overview, error) {
	open := c.catalog.Load().open
	o := Overview{Page: page.within(len(open))}
	for _, ch := range open[o.Page.start():o.Page.end()] {
		s, err := c.Standings(ctx, StandingsQuery{Challenge: ch.Name, Page: Page{Size: rows}, Caller: caller})
		if err != nil {
			return Overview{}, err
		}
		o.Challenges = append(o.Challenges, s)
	}
	return o, nil
}
