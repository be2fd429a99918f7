package discord

import (
	"cmp"
	"context"
	"fmt"

	disgo "github.com/disgoorg/disgo/discord"
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

const summaryUnits = 110

func (b *Bot) challenges(ctx context.Context, v view, caller contest.Identity) (message, error) {
	o, err := b.contest.Overview(ctx, caller, v.wanted(), 1)
	if err != nil {
		return message{}, err
	}
	var lines []string
	for _, s := range o.Challenges {
		lead := leadLine(s)
		if s.Own != nil {
			lead += fmt.Sprintf(" You are rank %d of %d%s.", s.Own.Rank, s.Page.Total, tieNote(s.Own))
		}
		if s.Board.Outdated {
			lead += " Being judged again."
		}
		lines = append(lines, code(s.Challenge.Name, nameUnits)+" "+plain(s.Challenge.Summary, summaryUnits), lead, "")
	}
	m := notice("Challenges", grey, append(lines, "Give /show a challenge to see its leaderboard, and enter with /submit.")...)
	m.embed.URL = b.cfg.SiteURL
	m.addPaging(v, o.Page, english.Plural(o.Page.Total, "challenge", ""))
	return m, nil
}

// leadLine words the top of a board's first page.
func leadLine(s contest.Standings) string {
	if len(s.Rows) == 0 {
		return "No time yet."
	}
	top := s.Rows[0]
	if top.TiedWith > 0 {
		return fmt.Sprintf("%s and %s share the lead; the fastest time is %s.", userName(top.UserName), others(top.TiedWith), s.BestTime())
	}
	return fmt.Sprintf("%s leads with %s.", userName(top.UserName), s.BestTime())
}

func (b *Bot) standings(ctx context.Context, v view, caller contest.Identity) (message, error) {
	s, err := b.contest.Standings(ctx, contest.StandingsQuery{Challenge: v.challenge, Board: v.board, Page: v.wanted(), Caller: caller})
	if err != nil {
		return message{}, err
	}
	lines := []string{plain(s.Challenge.Summary, factUnits), ""}
	if s.Note != "" {
		lines = append(lines, s.Note, "")
	}
	lines = append(lines, boardLines(s)...)
	switch {
	case s.Closed && s.Own == nil:
	case len(s.Rows) == 0:
		lines = append(lines, "No time is on this board yet. Be the first with /submit.")
	case s.Own == nil:
		lines = append(lines, "", userName(caller.Name)+", you have no time on this board yet.")
	default:
		own := fmt.Sprintf("%s, you are rank %d of %d with %s%s.",
			userName(caller.Name), s.Own.Rank, s.Page.Total, s.Own.Result.Time(), tieNote(s.Own))
		lines = append(lines, "", own)
	}
	m := notice(cmp.Or(plain(s.Challenge.Title, maxTitle), s.Challenge.Name), grey, lines...)
	m.embed.URL = b.boardURL(s.Challenge.Name, v.board)

	v.challenge, v.board = s.Challenge.Name, s.Board.ID
	device := clip(cmp.Or(s.Board.Title(), "no device yet"), factUnits)
	m.addPaging(v, s.Page, english.Plural(s.Page.Total, "contestant", "")+" · "+device)
	m.addRow(otherBoards(v, s.Boards))
	return m, nil
}

func boardLines(s contest.Standings) []string {
	width := 2
	for _, row := range s.Rows {
		width = max(width, len(row.RankText()))
	}
	var lines []string
	for _, row := range s.Rows {
		lines = append(lines, fmt.Sprintf("`%*s` %s · %s", width, row.RankText(), userName(row.UserName), figures(row.Result)))
	}
	if s.HasTie() {
		lines = append(lines, "", contest.TieRule())
	}
	return lines
}

// otherBoards leads to the times of other devices and earlier rules.
func otherBoards(v view, boards []contest.Board) []disgo.InteractiveComponent {
	var buttons []disgo.InteractiveComponent
	for _, board := range boards {
		if board.ID != v.board && len(buttons) < maxRowButtons {
			other := v
			other.page, other.board = 1, board.ID
			buttons = append(buttons, other.button(cmp.Or(board.Title(), "Present rules"), true)...)
		}
	}
	return buttons
}

func (b *Bot) submissions(ctx context.Context, v view, caller contest.Identity) (message, error) {
	h, err := b.contest.History(ctx, caller, v.challenge, v.wanted())
	if err != nil {
		return message{}, err
	}
	var lines []string
	for _, s := range h.Rows {
		line := fmt.Sprintf("`%d` **%s**", s.ID, s.Label())
		if s.State == contest.Judged && s.Result.Verdict == report.Accepted {
			line += " · " + figures(s.Result)
		}
		if s.Remark != "" {
			line += " · " + s.Remark
		}
		lines = append(lines, line, fmt.Sprintf("%s · <t:%d:R>", subject(s), s.Received.Unix()))
	}
	if len(lines) == 0 {
		lines = []string{"None yet. Send a kernel with /submit."}
	}
	title := "Your submissions"
	if v.challenge = h.Challenge; v.challenge != "" {
		title += " to " + v.challenge
	}
	m := notice(title, grey, lines...)
	m.addPaging(v, h.Page, english.Plural(h.Page.Total, "submission", ""))
	return m, nil
}
