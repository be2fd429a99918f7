package discord

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"
)

// So many of each fit one description, at their longest.
const listedLines, listedWorkers, listedSetAside = 5, 10, 20

func (b *Bot) service(ctx context.Context, c call) (message, error) {
	s, err := b.contest.Service(ctx, c.caller)
	var queues, workers, aside []string
	for _, l := range atMost(listedLines, s.Lines) {
		queues = append(queues, lines("**"+plain(l.Title(), nameUnits)+"**", dotted(
			english.Plural(l.Workers, "worker", ""), fmt.Sprint(l.Waiting, " waiting"),
			when(l.Waiting > 0, "longest wait "+l.WaitText()), when(l.SetAside > 0, fmt.Sprint(l.SetAside, " set aside")))))
	}
	for _, w := range atMost(listedWorkers, s.Workers) {
		workers = append(workers, dotted(plain(w.Name+" "+w.Slot, nameUnits), plain(w.Device.Name, nameUnits), w.Label()))
	}
	for _, p := range atMost(listedSetAside, s.SetAside) {
		aside = append(aside, fmt.Sprint(p.ID))
	}
	colour := green
	if s.Trouble() != "" {
		colour = amber
	}
	m := notice("Status", colour, paragraphs(
		plain(s.Summary(), noteUnits), when(s.Paused != "", "Submissions are paused: "+plain(s.Paused, reasonUnits)), paragraphs(queues...),
		lines(lines(workers...), when(len(s.Workers) > listedWorkers, fmt.Sprint("and ", len(s.Workers)-listedWorkers, " more"))),
		when(aside != nil, "Set aside, for /organiser rejudge or disqualify: "+english.WordSeries(aside, "and"))))
	m.embed.URL = b.page("/status", nil)
	return m, err
}
