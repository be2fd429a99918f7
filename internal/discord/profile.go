package discord

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	disgo "github.com/disgoorg/disgo/discord"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// The shares of a profile's embed.
const adviceUnits, countsUnits = 600, 1500

// profileOptions are those of /test, with a submission's number in place of a file.
var profileOptions = slices.Concat(options{
	disgo.ApplicationCommandOptionAttachment{Name: "kernel", Description: "A .cu or .ptx file, to test and profile it"},
	submissionOption(false),
}, entryCommandOptions[1:])

// profile answers for a submission that has been judged. With a file, the command is a test.
func (b *Bot) profile(ctx context.Context, c call) (_ message, err error) {
	id := c.submission()
	if id == 0 {
		if id, err = b.latestAccepted(ctx, c); err != nil {
			return message{}, err
		}
	}
	d, err := b.contest.Details(ctx, c.caller, id)
	switch {
	case err != nil:
		return message{}, err
	case d.Entry == nil:
		return message{}, contest.Refusal("a profile quotes its source. " + d.Withheld)
	case d.Report == nil:
		return statusMessage(d.Status), nil
	case d.Report.Profile == nil && d.Report.Verdict == report.Accepted:
		return message{}, contest.Refusal(fmt.Sprintf("submission %d has no profile; attach its file to /profile", id))
	}
	return b.profileMessage(d.Status, d.Own), nil
}

func (b *Bot) latestAccepted(ctx context.Context, c call) (job.ID, error) {
	const searched = 50
	h, err := b.contest.History(ctx, c.caller, c.text("challenge"), contest.Page{Number: 1, Size: searched})
	i := slices.IndexFunc(h.Rows, func(s contest.Submission) bool { return s.Result != nil && s.Result.Verdict == report.Accepted })
	if i < 0 {
		return 0, cmp.Or[error](err, contest.Refusal("none of your latest submissions is accepted; attach a file as kernel, or give an id"))
	}
	return h.Rows[i].ID, nil
}

// profileMessage is the verdict where the entry was not accepted.
func (b *Bot) profileMessage(s contest.Status, own bool) message {
	r := s.Report
	if r.Profile == nil {
		return b.verdictMessage(s, own)
	}
	advice := []string{"**What would help most**"}
	for i, a := range r.Profile.Advice {
		advice = append(advice, fmt.Sprintf("%d. %s", i+1, plain(a.Message, adviceUnits)))
	}
	m := notice("Profile", green, paragraphs(lines(subject(s.Submission), figures(s.Result)),
		lines(append(advice, plain(r.Profile.Closing(), noteUnits))...)))

	var counts strings.Builder
	table := tabwriter.NewWriter(&counts, 0, 0, 2, ' ', 0)
	for _, k := range r.Profile.Kernels {
		fmt.Fprintf(table, "%s\n%s\nOccupancy %s\n", k.Kernel, k.Text(), k.Occupancy.Text())
		// The requests are left out, so that a row fits a narrow window.
		fmt.Fprintln(table, "Line\tAccess\tSectors\tConflicts")
		for _, a := range k.Accesses {
			fmt.Fprintln(table, strings.Join(slices.Delete(a.Cells(), 2, 3), "\t"))
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush()
	m.quote("Sectors and bank conflicts, for each request", file{"profile.txt", counts.String()}, countsUnits)
	m.embed.URL = b.submissionURL(s.ID)
	m.setFooter(fmt.Sprintf("Submission %d", s.ID))
	return m
}
