package discord

import (
	"fmt"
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

// maxFileUnits keeps an attachment under Discord's 10 MiB, and those of /submission under 25, at three bytes to a unit.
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
		m.setFooter(fmt.Sprintf("A verdict that takes over 15 minutes comes by direct message. /submission id:%d shows it at any time.", s.ID))
	}
	return m
}

// verdictMessage lays a report out for its author, or for another who may read it.
func (b *Bot) verdictMessage(s contest.Status, own bool) message {
	r, remarks := s.Report, remarksOn(s, own)
	m := notice(r.Verdict.Title(), red, subject(s.Submission), remarks)
	m.setFooter(fmt.Sprintf("Submission %d", s.ID))
	if r.Verdict == report.Accepted {
		m.embed.Color = green
		m.embed.URL = b.boardURL(s.Challenge, contest.MainBoard, s.Round)
	}

	findings := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		findings[i] = f.Text(r.File)
	}
	m.quote("", file{"findings.txt", strings.Join(findings, "\n")}, findingsUnits-length(remarks))
	m.quote("Compiler log", file{"compiler-log.txt", r.Log}, logUnits)
	m.quote("Kernel output", file{"kernel-output.txt", r.Output}, outputUnits)
	m.addMap(r.Map)

	facts := r.Facts()
	for _, f := range atMost(maxFacts, facts) {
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

// remarksOn words what the contest makes of a report. It takes its room from the findings.
func remarksOn(s contest.Status, own bool) string {
	var rank, match string
	if s.Best != nil && own {
		rank = rankLine(s)
	}
	if s.Result.Match != nil {
		match = "It " + plain(s.Result.Match.Text(), factUnits) + "."
	}
	return lines(
		strings.TrimSpace(rank+" "+plain(s.Note, noteUnits)),
		when(s.Round != "" && s.Result.Verdict == report.Accepted, "In the round "+code(s.Round, nameUnits)+"."),
		when(s.Test, "A test, so it is not ranked. Enter it with /submit."),
		when(s.Disqualified != "", "**Disqualified**: "+plain(s.Disqualified, reasonUnits)),
		match,
		when(s.Unverified != "" && s.Result.Verdict == report.Accepted && !s.Test, verifyAdvice))
}

func rankLine(s contest.Status) string {
	rank := fmt.Sprintf("**Rank %d of %d**%s", s.Best.Rank, s.Contestants, tieNote(s.Best.Place))
	switch {
	case s.Best.ID == s.ID && s.Provisional:
		return rank + "."
	case s.Best.ID == s.ID:
		return rank + ", a personal best."
	}
	return fmt.Sprintf("%s, with your best of %s (submission %d).", rank, s.Best.Result.Time(), s.Best.ID)
}

// tieNote returns " (tied with 2 others)", or "" for a rank that is not shared.
func tieNote(p contest.Place) string {
	if p.TiedWith == 0 {
		return ""
	}
	return " (tied with " + others(p.TiedWith) + ")"
}

func others(n int) string { return english.Plural(n, "other", "") }

func (b *Bot) bestMessage(s contest.Status) message {
	feat := fmt.Sprintf("is rank %d of %d%s", s.Best.Rank, s.Contestants, tieNote(s.Best.Place))
	return b.featMessage("Personal best", s.Submission, feat, nil)
}

// featMessage is public, so it holds figures and nothing from the entry. The round may be nil.
func (b *Bot) featMessage(title string, s contest.Submission, feat string, round *contest.Round) message {
	m := notice(title, green,
		fmt.Sprintf("%s %s on %s.", userName(s.UserName), feat, plain(s.Challenge, nameUnits)), figures(s.Result), roundLine(round))
	m.embed.URL = b.boardURL(s.Challenge, contest.MainBoard, s.Round)
	m.setFooter(clip(s.Result.Board.Device.Name, factUnits))
	return m
}

// pointerMessage stands in the channel for a verdict that could not be delivered in private.
func pointerMessage(s contest.Status) message {
	return notice(fmt.Sprintf("Submission %d", s.ID), grey,
		fmt.Sprintf("%s, there is news of your entry, and a direct message did not reach you. Run `/submission id:%d` to see it.",
			userName(s.UserName), s.ID))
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
