package discord

import (
	"context"
	"fmt"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

func (b *Bot) review(ctx context.Context, v view, caller contest.Identity) (message, error) {
	review, err := b.contest.Review(ctx, caller, v.round)
	if err != nil {
		return message{}, err
	}
	r := review.Round
	m := notice("Review of "+plain(r.Title, titleUnits), grey)
	m.embed.URL = b.page("/organiser/rounds/"+r.Name, nil)
	v = v.in(&r)
	if review.Waiting != "" {
		m.embed.Color, m.embed.Description = amber, plain(review.Waiting, noteUnits)
		m.addRow(v.button("Look again", true))
		return m, nil
	}
	all := []string{"/submission gives any source, and the site shows each beside its nearest match.", ""}
	for _, part := range review.Challenges {
		all = append(all, finalistLines(part)...)
	}
	if r.Winners != nil {
		all = append(append(all, "**Published winners**"), winnerLines(r.Winners)...)
	} else {
		all = append(append(all, "**Winners that /round publish would give**"), winnerLines(review.Winners)...)
	}
	m.addPage(v, all, clip(r.Device.Name, factUnits))
	return m, nil
}

func finalistLines(part contest.ChallengeReview) []string {
	all := []string{"**Finalists of** " + code(part.Name, nameUnits) + when(len(part.Finalists) == 0, ": none")}
	for _, f := range part.Finalists {
		all = append(all, dotted(
			fmt.Sprintf("`%2s` %s · id %d", f.RankText(), userName(f.UserName), f.ID),
			f.Result.Time()+" on the board",
			report.FormatTime(f.Measured.TimeUS, part.Board.Device.Modelled())+" in the final",
			nearest(f), when(f.Result.Flagged, "flagged"), when(f.Author.Organiser, "its author is an organiser"),
			when(f.Rank == 0, "it missed the time to beat in the final")))
	}
	for _, p := range part.PassedOver {
		all = append(all, dotted(fmt.Sprintf("Passed over: %s · id %d", userName(p.UserName), p.ID), p.Result.Time(), plain(p.Why, noteUnits)))
	}
	return append(all, "")
}

func nearest(f contest.Finalist) string {
	if f.Nearest == nil {
		return ""
	}
	whose := "by"
	if f.Nearest.House {
		whose = "the house kernel"
	}
	return fmt.Sprintf("%.0f %% like id %d, %s %s", 100*f.Likeness, f.Nearest.ID, whose, userName(f.Nearest.UserName))
}
