package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

// judgedEntry has judge's fields beside the submission's. Of those that both have, the report's are printed.
type judgedEntry struct {
	api.Details
	*report.Report
	// Inner hides the report within the details.
	Inner *struct{} `json:"report,omitempty"`
	URL   string    `json:"url"`
}

// unreportedEntry waits for its verdict, or is private.
type unreportedEntry struct {
	api.Details
	Findings [0]report.Finding `json:"findings"`
	URL      string            `json:"url"`
}

func (r *remote) printDetails(cmd *cobra.Command, client *api.Client, d api.Details) error {
	w, page := cmd.OutOrStdout(), client.Page(d.ID)
	switch {
	case r.asJSON && d.Report != nil:
		return printJSON(w, judgedEntry{Details: d, Report: d.Report, URL: page})
	case r.asJSON:
		return printJSON(w, unreportedEntry{Details: d, URL: page})
	case d.Report != nil:
		// A verdict is printed as it comes, and a server's could be any text.
		d.Report.Verdict = report.Verdict(printableLine(string(d.Report.Verdict)))
		printReport(w, d.Report)
		fmt.Fprintln(w)
	default:
		fmt.Fprintln(w, printableLine(d.Label+": "+d.File))
	}
	printKnownFacts(w, []report.Fact{
		{Label: "Submission", Value: fmt.Sprintf("%d, to %s by %s", d.ID, d.Challenge, d.User)},
		{Label: "Status", Value: cmp.Or(d.Status, d.Withheld)},
		{Label: "Time", Value: marked(d.Report == nil, timeOf(d.Submission))},
		{Label: "Round", Value: valueOf(d.Round)},
		{Label: "Rank", Value: rankOf(d)},
		{Label: "Marks", Value: joinMarks(marked(d.Test, "a test, which is never ranked"), d.Match, d.Remark)},
		{Label: "Disqualified", Value: valueOf(d.Disqualified)},
		{Label: "Note", Value: d.Note},
		{Label: "Page", Value: page},
	})
	notef(cmd, "%s", d.Unverified)
	return nil
}

func rankOf(d api.Details) string {
	if d.Best == nil || d.Best.Rank == nil {
		return ""
	}
	rank := fmt.Sprintf("%s of %d", rankText(d.Best.Place), d.Contestants)
	return rank + marked(d.Best.ID != d.ID, fmt.Sprintf(", with submission %d at %s", d.Best.ID, timeOf(d.Best.Submission)))
}

func rankText(p api.Place) string {
	return contest.Place{Rank: valueOf(p.Rank), TiedWith: p.TiedWith}.RankText()
}

func timeOf(s api.Submission) string {
	if s.TimeUS == nil {
		return ""
	}
	return report.FormatTime(*s.TimeUS, s.Modelled)
}

func marksOf(s api.Submission) string {
	return joinMarks(marked(s.Test, "test"), marked(s.Copy, "copy"), marked(s.Flagged, "flagged"), s.Remark)
}
