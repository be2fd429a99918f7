package discord

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	summaryUnits = 110
	// maxListedRounds leaves the list of challenges its room.
	maxListedRounds = 2
)

func (b *Bot) challenges(ctx context.Context, v view, caller contest.Identity) (message, error) {
	o, err := b.contest.Overview(ctx, caller, v.wanted(), 1)
	if err != nil {
		return message{}, err
	}
	rounds, err := b.contest.Rounds(ctx, caller)
	if err != nil {
		return message{}, err
	}
	var parts []string
	for _, s := range o.Challenges {
		lead := leadLine(s)
		if s.Own != nil {
			lead += fmt.Sprintf(" You are rank %d of %d%s.", s.Own.Rank, s.Contestants, tieNote(s.Own.Place))
		}
		lead += when(s.Board.Outdated, " Being judged again.") + when(!s.Frozen.IsZero(), " Frozen.")
		name := code(s.Challenge.Name, nameUnits) + when(s.Round != nil, " (in a round)")
		parts = append(parts, lines(name+" "+plain(s.Challenge.Summary, summaryUnits), lead))
	}
	parts = append(parts, "/challenge has each statement, and /show each leaderboard. Enter with /submit.")
	m := notice("Challenges", grey, paragraphs(parts...))
	m.embed.URL = b.cfg.SiteURL
	if next := nextRounds(rounds); next != "" {
		m.addField("Rounds", next)
	}
	m.addPaging(v, o.Page, english.Plural(o.Page.Total, "challenge", ""))
	m.addRow(v.to(overallList).button("Overall standings", true))
	return m, nil
}

// nextRounds words the first that are open, or yet to open.
func nextRounds(lastFirst []contest.Round) string {
	var next []string
	for _, r := range slices.Backward(lastFirst) {
		if r.Phase == contest.Running || r.Phase == contest.Upcoming {
			next = append(next, roundLine(&r))
		}
	}
	return lines(atMost(maxListedRounds, next)...)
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

func (b *Bot) challenge(ctx context.Context, c call) (message, error) {
	if c.text("name") == "" {
		return b.render(ctx, c.firstPage(challengesList), c.caller)
	}
	ch, err := b.contest.Challenge(ctx, c.caller, c.text("name"))
	if err != nil {
		return message{}, err
	}
	statement, whole := statementStart(ch.Statement)
	m := notice(plain(cmp.Or(ch.Title, ch.Name), maxTitle), grey, paragraphs(statement, when(!whole, "The whole is in statement.md.")))
	m.embed.URL = b.boardURL(ch.Name, contest.MainBoard, "")
	if !whole {
		m.files = append(m.files, file{"statement.md", clip(ch.Statement, maxFileUnits)})
	}
	if ch.Starter != "" {
		m.files = append(m.files, file{ch.Name + ".cu", clip(ch.Starter, maxFileUnits)})
	}
	settings, err := b.contest.Settings(ctx)
	m.addField("Ranked here at", code(ch.RankedOn(settings.Device.Kind).String(), factUnits))
	m.setFooter("Try a file with /test, and enter it with /submit. /help has an example.")
	return m, err
}
