package discord

import (
	"fmt"
	"net/url"
	"strings"

	disgo "github.com/disgoorg/disgo/discord"
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/report"
)

// The shares of a verdict's embed. Together with the labels they stay under
// 4096 units for the description and 6000 for the whole.
const (
	fileUnits     = 110
	nameUnits     = 60
	findingsUnits = 1800
	logUnits      = 1000
	outputUnits   = 600
	maxFacts      = 10
	factUnits     = 180
)

// maxFileUnits keeps three attachments and a map under Discord's 10 MiB, at three bytes to a unit.
const maxFileUnits = 1 << 20

// subject names a submission: "`matmul.cu` · matmul".
func subject(s contest.Submission) string {
	return code(s.File, fileUnits) + " · " + plain(s.Challenge, nameUnits)
}

func statusMessage(s contest.Status) message {
	colour := grey
	if s.Failures > 0 {
		colour = amber
	}
	m := notice(fmt.Sprintf("Submission %d", s.ID), colour, subject(s.Submission), s.Text())
	if s.Progress == nil {
		m.setFooter("A verdict that takes over 15 minutes comes by direct message.")
	}
	return m
}

func (b *Bot) verdictMessage(s contest.Status) message {
	r := s.Report
	m := notice(r.Verdict.Title(), red, subject(s.Submission))
	m.setFooter(fmt.Sprintf("Submission %d", s.ID))
	if r.Verdict == report.Accepted {
		m.embed.Color = green
		m.embed.URL = b.boardURL(s.Challenge, contest.MainBoard)
	}
	if s.Best != nil {
		m.embed.Description += "\n" + strings.TrimSpace(rankLine(s)+" "+s.Note)
	}

	findings := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		findings[i] = f.Text(r.File)
	}
	m.quote("", file{"findings.txt", strings.Join(findings, "\n")}, findingsUnits)
	m.quote("Compiler log", file{"compiler-log.txt", r.Log}, logUnits)
	m.quote("Kernel output", file{"kernel-output.txt", r.Output}, outputUnits)
	m.addMap(r.Map)

	facts := r.Facts()
	for _, f := range facts[:min(len(facts), maxFacts)] {
		m.embed.Fields = append(m.embed.Fields, disgo.EmbedField{Name: f.Label, Value: plain(f.Value, factUnits), Inline: new(true)})
	}
	return m
}

// addMap shows the map of a wrong output as a picture. The findings say all without it.
func (m *message) addMap(output *report.Map) {
	const name = "map.png"
	if picture, err := plot.Map(output); err == nil {
		m.embed.Image = &disgo.EmbedResource{URL: "attachment://" + name}
		m.files = append(m.files, file{name, string(picture)})
	}
}

// quote shows the start of a text, and attaches the whole if that is more.
func (m *message) quote(heading string, f file, limit int) {
	if strings.TrimSpace(printable(f.text)) == "" {
		return
	}
	if heading != "" {
		m.embed.Description += "\n**" + heading + "**"
	}
	m.embed.Description += "\n" + codeBlock(f.text, limit)
	if !fitsBlock(f.text, limit) {
		m.embed.Description += "\nThe rest is in " + f.name + "."
		m.files = append(m.files, file{f.name, clip(f.text, maxFileUnits)})
	}
}

func rankLine(s contest.Status) string {
	rank := fmt.Sprintf("**Rank %d of %d**%s", s.Best.Rank, s.Contestants, tieNote(s.Best))
	switch {
	case s.Best.ID == s.ID && s.Provisional:
		return rank + "."
	case s.Best.ID == s.ID:
		return rank + ", a personal best."
	}
	return fmt.Sprintf("%s, with your best of %s (submission %d).", rank, s.Best.Result.Time(), s.Best.ID)
}

// tieNote returns " (tied with 2 others)", or "" for a rank that is not shared.
func tieNote(s *contest.Standing) string {
	if s.TiedWith == 0 {
		return ""
	}
	return " (tied with " + others(s.TiedWith) + ")"
}

func others(n int) string { return english.Plural(n, "other", "") }

// announcement is public, so it holds figures and nothing from the entry.
func (b *Bot) announcement(s contest.Status) message {
	m := notice("Personal best", green,
		fmt.Sprintf("%s is rank %d of %d%s on %s.",
			userName(s.UserName), s.Best.Rank, s.Contestants, tieNote(s.Best), plain(s.Challenge, nameUnits)),
		figures(s.Result))
	m.embed.URL = b.boardURL(s.Challenge, contest.MainBoard)
	m.setFooter(clip(s.Result.Board.Device.Name, factUnits))
	return m
}

// pointerMessage stands in the channel for a verdict that could not be delivered in private.
func pointerMessage(s contest.Status) message {
	return notice(fmt.Sprintf("Submission %d", s.ID), grey,
		fmt.Sprintf("%s, there is news of your entry, and a direct message did not reach you. Run /submissions to see it.", userName(s.UserName)))
}

// figures words an accepted result in one line.
func figures(r *contest.Result) string {
	parts := []string{r.Time()}
	if r.Rate() != "" {
		parts = append(parts, r.Rate())
	}
	if r.Baseline != nil {
		parts = append(parts, plain(r.Baseline.ShareText(), nameUnits))
	}
	if r.Flagged {
		parts = append(parts, "flagged")
	}
	return strings.Join(parts, " · ")
}

// boardURL returns a board's page on the web site, or "" if there is no site.
func (b *Bot) boardURL(challenge string, board contest.BoardID) string {
	if b.cfg.SiteURL == "" {
		return ""
	}
	page := strings.TrimSuffix(b.cfg.SiteURL, "/") + "/challenges/" + url.PathEscape(challenge)
	if board != contest.MainBoard {
		page += fmt.Sprintf("?board=%d", board)
	}
	return page
}
