package discord

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	disgo "github.com/disgoorg/disgo/discord"
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	noteUnits = 500
	maxHouse  = 3

	verifyAdvice = "To be on the online leaderboard and win prizes, you must be verified: run /verify."
)

func (b *Bot) show(ctx context.Context, c call) (message, error) {
	l := challengesList
	switch {
	case c.text("challenge") != "":
		l = standingsList
	case c.text("round") != "":
		l = overallList
	}
	return b.render(ctx, c.firstPage(l), c.caller)
}

func (b *Bot) standings(ctx context.Context, v view, caller contest.Identity) (message, error) {
	q := contest.StandingsQuery{Challenge: v.challenge, Board: v.board, Round: v.round, Page: v.wanted(), Caller: caller}
	s, err := b.contest.Standings(ctx, q)
	if err != nil {
		return message{}, err
	}
	var beat, rule string
	if s.BeatUS > 0 {
		beat = "The time to beat is " + report.FormatTime(s.BeatUS, s.Board.Device.Modelled()) + "."
	}
	if s.HasTie() {
		rule = contest.TieRule()
	}
	rows := rankedLines(s.Rows, func(row contest.Standing) string {
		return fmt.Sprintf("%s · %s · id %d", userName(row.UserName), figures(row.Result), row.ID)
	})
	m := notice(plain(cmp.Or(s.Challenge.Title, s.Challenge.Name), maxTitle), grey, paragraphs(
		plain(s.Challenge.Summary, factUnits), lines(roundLine(s.Round), beat, plain(s.Note, noteUnits)),
		rows, houseLine(s.House), rule, ownLine(s, caller)))
	m.embed.URL = b.boardURL(s.Challenge.Name, v.board, v.round)

	v = v.in(s.Round)
	v.challenge, v.board = s.Challenge.Name, s.Board.ID
	m.addPaging(v, s.Page, boardFooter(s.Contestants, s.Board.Title()))
	m.addRow(otherRounds(v, s.Rounds))
	m.addRow(otherBoards(v, s.Boards))
	return m, nil
}

func boardFooter(contestants int, device string) string {
	return english.Plural(contestants, "contestant", "") + " · " + clip(cmp.Or(device, "no device yet"), factUnits)
}

// rankedLines puts each row's rank before its text, in a column.
func rankedLines[Row interface{ RankText() string }](rows []Row, text func(Row) string) string {
	width := 2
	for _, row := range rows {
		width = max(width, length(row.RankText()))
	}
	var all []string
	for _, row := range rows {
		all = append(all, fmt.Sprintf("`%*s` %s", width, row.RankText(), text(row)))
	}
	return lines(all...)
}

func houseLine(house []contest.Submission) string {
	var marks []string
	for _, s := range atMost(maxHouse, house) {
		marks = append(marks, code(s.UserName, nameUnits)+" "+s.Result.Time())
	}
	return when(marks != nil, "House kernels, unranked: "+strings.Join(marks, ", "))
}

func ownLine(s contest.Standings, caller contest.Identity) string {
	switch {
	case s.Closed && s.Own == nil:
		return ""
	case len(s.Rows) == 0:
		return "No time is on this board yet." + when(s.Frozen.IsZero() && takesEntries(s.Round), " Be the first with /submit.")
	case s.Own == nil:
		return userName(caller.Name) + ", you have no time on this board yet."
	}
	return yourRank(caller, s.Own.Place, s.Contestants, s.Own.Result.Time(), s.Unverified)
}

func takesEntries(r *contest.Round) bool { return r == nil || r.Phase == contest.Running }

func yourRank(caller contest.Identity, p contest.Place, contestants int, figure, unverified string) string {
	own := fmt.Sprintf("%s, you are rank %d of %d with %s%s.", userName(caller.Name), p.Rank, contestants, figure, tieNote(p))
	return lines(own, when(unverified != "", verifyAdvice))
}

// otherRounds leads to the same list of all time, and of the last rounds that have begun.
func otherRounds(v view, rounds []contest.Round) (buttons []disgo.InteractiveComponent) {
	v.page = 1
	if v.round != contest.AllTime {
		buttons = v.in(nil).button("All time", true)
	}
	for _, r := range rounds {
		if other := v.in(&r); other != v && r.Phase != contest.Upcoming && len(buttons) < maxRowButtons {
			buttons = append(buttons, other.button(r.Name, true)...)
		}
	}
	return buttons
}

// otherBoards leads to the times of other devices and earlier rules.
func otherBoards(v view, boards []contest.Board) (buttons []disgo.InteractiveComponent) {
	for _, board := range boards {
		if board.ID != v.board && len(buttons) < maxRowButtons {
			other := v.in(nil)
			other.page, other.board = 1, board.ID
			buttons = append(buttons, other.button(board.Label(), true)...)
		}
	}
	return buttons
}

func (b *Bot) overall(ctx context.Context, v view, caller contest.Identity) (message, error) {
	o, err := b.contest.Overall(ctx, contest.OverallQuery{Round: v.round, Page: v.wanted(), Caller: caller})
	if err != nil {
		return message{}, err
	}
	rounds, err := b.contest.Rounds(ctx, caller)
	if err != nil {
		return message{}, err
	}
	points := func(t contest.Total) string {
		return (&contest.Winners{Device: o.Device}).Figure(contest.Winner{Score: t.Score})
	}
	rows := rankedLines(o.Rows, func(t contest.Total) string {
		entered := slices.DeleteFunc(slices.Clone(t.Points), func(p float64) bool { return p == 0 })
		return fmt.Sprintf("%s · %s in %s", userName(t.UserName), points(t), english.Plural(len(entered), "challenge", ""))
	})
	var own string
	if o.Own != nil {
		own = yourRank(caller, o.Own.Place, o.Contestants, points(*o.Own), o.Unverified)
	}
	m := notice("Overall standings"+when(o.Round == nil, " of all time"), grey,
		paragraphs(lines(roundLine(o.Round), plain(o.Note, noteUnits)), cmp.Or(rows, "Nobody has a time yet."), contest.OverallRule(), own))
	v = v.in(o.Round)
	m.embed.URL = b.page("/standings", inRound(v.round))
	m.addPaging(v, o.Page, boardFooter(o.Contestants, o.Device.Name))
	m.addRow(otherRounds(v, rounds))
	if o.Round != nil {
		m.addRow(v.to(roundList).button(cmp.Or(when(o.Round.Winners != nil, "Winners"), "Challenges and prizes"), true))
	}
	return m, nil
}
