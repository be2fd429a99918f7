package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

func (b *Bot) submissions(ctx context.Context, v view, caller contest.Identity) (message, error) {
	h, err := b.contest.History(ctx, caller, v.challenge, v.wanted())
	if err != nil {
		return message{}, err
	}
	var rows []string
	for _, s := range h.Rows {
		rows = append(rows, dotted(fmt.Sprintf("`%d` **%s**", s.ID, s.Label()), acceptedFigures(s), s.Remark, when(s.Test, "test")),
			dotted(subject(s), relative(s.Received)))
	}
	title := "Your submissions"
	if v.challenge = h.Challenge; v.challenge != "" {
		title += " to " + plain(v.challenge, maxTitle)
	}
	m := notice(title, grey, cmp.Or(lines(rows...), "None yet. Send a kernel with /submit."))
	m.addPaging(v, h.Page, english.Plural(h.Page.Total, "submission", ""))
	return m, nil
}

func acceptedFigures(s contest.Submission) string {
	if s.State != contest.Judged || s.Result.Verdict != report.Accepted {
		return ""
	}
	return figures(s.Result)
}

func (b *Bot) submission(ctx context.Context, c call) (message, error) {
	d, err := b.contest.Details(ctx, c.caller, c.submission())
	if err != nil {
		return message{}, err
	}
	var m message
	switch {
	case d.Entry == nil:
		// The file's name is as private as its text.
		m = notice(d.Label(), green, plain(d.Challenge, nameUnits), acceptedFigures(d.Submission), plain(d.Withheld, noteUnits))
	case d.Report == nil:
		m = statusMessage(d.Status)
	default:
		m = b.verdictMessage(d.Status, d.Own)
		full, err := json.MarshalIndent(d.Report, "", "  ")
		if err != nil {
			return message{}, err
		}
		// Cut short, it would not be JSON.
		if length(string(full)) <= maxFileUnits {
			m.files = append(m.files, file{"report.json", string(full)})
		} else {
			m.addField("report.json", "It is too large to attach; the site has it all.")
		}
	}
	if e := d.Entry; e != nil {
		m.files = append(m.files, file{fmt.Sprintf("submission-%d%s", d.ID, cmp.Or(when(e.Language == entry.CUDA, ".cu"), ".ptx")), e.Source})
	}
	m.embed.URL = b.submissionURL(d.ID)
	m.embed.Timestamp = &d.Received
	m.setFooter(dotted(fmt.Sprintf("Submission %d by %s", d.ID, clip(oneLine(d.UserName), nameUnits)), d.Remark))
	return m, nil
}
