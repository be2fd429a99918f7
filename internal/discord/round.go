package discord

import (
	"cmp"
	"context"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

// titleUnits holds a round's title or a prize, even if all of it is escaped.
const titleUnits = 2 * contest.MaxTitleLength

// round shows one round or, where the view names none, the list of them.
func (b *Bot) round(ctx context.Context, v view, caller contest.Identity) (message, error) {
	if v.round != "" {
		r, err := b.contest.Round(ctx, caller, v.round)
		if err != nil {
			return message{}, err
		}
		return b.roundMessage(plain(r.Title, titleUnits), v, r), nil
	}
	rounds, err := b.contest.Rounds(ctx, caller)
	if err != nil || len(rounds) == 0 {
		return notice("Rounds", grey, "None yet. Make one with /round create."), err
	}
	var all []string
	for _, r := range rounds {
		all = append(all, roundLine(&r))
	}
	m := notice("Rounds", grey)
	m.addPage(v, all, english.Plural(len(rounds), "round", ""))
	return m, nil
}

// roundMessage shows a round's winners once it has them, and until then its terms.
func (b *Bot) roundMessage(title string, v view, r contest.Round) message {
	m, all := notice(title, grey), []string{roundLine(&r), ""}
	if r.Winners != nil {
		m.embed.Color, all = green, append(all, winnerLines(r.Winners)...)
	} else {
		all = append(all, termLines(r)...)
	}
	m.embed.URL = b.page("/rounds/"+r.Name, nil)
	v = v.in(&r)
	m.addPage(v, all, clip(r.Device.Name, factUnits))
	m.addRow(v.to(overallList).button("Standings", true))
	return m
}

// roundLine says where a round is in its life. It is "" for nil.
func roundLine(r *contest.Round) string {
	if r == nil {
		return ""
	}
	name := "Round " + code(r.Name, nameUnits) + when(r.Title != r.Name, " ("+plain(r.Title, titleUnits)+")")
	switch r.Phase {
	case contest.Upcoming:
		return name + " opens " + relative(r.Opens) + "."
	case contest.Running:
		return name + " closes " + relative(r.Closes) + "."
	case contest.Ended:
		return name + " closed " + relative(r.Closes) + ", and its winners are yet to be published."
	}
	return name + " closed " + relative(r.Closes) + ", and its winners are published."
}

func termLines(r contest.Round) []string {
	all := []string{"Opens: " + r.When(r.Opens)}
	if !r.Freezes.IsZero() {
		all = append(all, "Ranks freeze: "+r.When(r.Freezes))
	}
	all = append(all, "Closes: "+r.When(r.Closes), "", "**Challenges**")
	for _, c := range r.Challenges {
		all = append(all, code(c.Name, nameUnits)+when(c.Hidden && r.Phase == contest.Upcoming, ", hidden until the round opens")+
			when(c.BeatUS > 0, ", to beat: "+report.FormatTime(c.BeatUS, r.Device.Modelled())))
	}
	if r.Concealed > 0 {
		all = append(all, english.Plural(r.Concealed, "hidden challenge", "")+", to be shown when the round opens")
	}
	if len(r.Prizes) > 0 {
		all = append(all, "", "**Prizes**, for verified contestants")
	}
	for _, p := range r.Prizes {
		all = append(all, placeText(p)+": "+cmp.Or(plain(p.Name, titleUnits), "the honour"))
	}
	return all
}

func placeText(p contest.Prize) string {
	return code(p.Category(), nameUnits) + " " + humanize.Ordinal(p.Place)
}

func winnerLines(w *contest.Winners) (all []string) {
	if len(w.Rows) == 0 {
		return []string{"Nobody: no verified user has an entry that can win."}
	}
	for _, row := range w.Rows {
		all = append(all, placeText(row.Prize)+": "+dotted(userName(row.UserName), w.Figure(row),
			when(row.Tied, "tied, and placed by who came first"), plain(row.Name, titleUnits)))
	}
	return all
}
