package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/report"
)

func printChallenges(cmd *cobra.Command, list api.Challenges) {
	const headings = "CHALLENGE|ROUND|CONTESTANTS|LEADER|TIME|YOUR RANK|YOUR TIME"
	printList(cmd.OutOrStdout(), headings, list.Challenges, func(c api.ChallengeSummary) []string {
		leader, own := valueOf(c.Leader), valueOf(c.Own)
		return []string{
			c.Name, valueOf(c.Round) + marked(c.Frozen, " (frozen)"), fmt.Sprint(c.Contestants), leader.User, timeOf(leader.Submission),
			marked(c.Own != nil, rankText(own.Place)), timeOf(own.Submission),
		}
	})
	notePage(cmd, list.Paging)
	notef(cmd, "%s", list.Unverified)
}

func printHeading(cmd *cobra.Command, subject string, round *string, device report.Device) {
	span := "all time"
	if round != nil {
		span = "round " + *round
	}
	fmt.Fprintln(cmd.OutOrStdout(), printableLine(subject+", "+span+marked(device.Name != "", ", on "+device.Name)))
}

// withOwn adds the caller's row to a page that lacks it.
func withOwn[Row any](rows []Row, own *Row, isOwn func(Row) bool) []Row {
	if own == nil || slices.ContainsFunc(rows, isOwn) {
		return rows
	}
	return append(rows, *own)
}

func printBoard(cmd *cobra.Command, s api.Standings) {
	printHeading(cmd, s.Challenge, s.Round, s.Board.Device)
	isOwn := func(row api.Standing) bool { return s.Own != nil && row.UserID == s.Own.UserID }
	rows := withOwn(s.Standings, s.Own, isOwn)
	rows = append(rows, mapped(s.House, func(kernel api.Submission) api.Standing { return api.Standing{Submission: kernel} })...)
	printList(cmd.OutOrStdout(), "RANK|USER|TIME|RATE|BASELINE|SUBMISSION|MARKS", rows, func(row api.Standing) []string {
		share := ""
		if row.Baseline != nil {
			share = row.Baseline.ShareText()
		}
		return []string{
			rankText(row.Place), row.User, timeOf(row.Submission), report.FormatRate(row.TFLOPS, row.GBs, row.Modelled), share, fmt.Sprint(row.ID),
			joinMarks(marked(isOwn(row), "you"), marked(row.House, "house kernel"), marksOf(row.Submission)),
		}
	})
	if s.BeatUS != nil {
		notef(cmd, "The time to beat is %s.", report.FormatTime(*s.BeatUS, s.Board.Modelled))
	}
	for _, b := range s.Boards {
		if b.ID != nil && *b.ID != valueOf(s.Board.ID) {
			notef(cmd, "--board %d has the times on %s%s.", *b.ID, b.Device.Name, marked(b.Outdated, ", under earlier rules"))
		}
	}
	noteRanking(cmd, s.Paging, s.Note, s.Unverified)
}

func printOverall(cmd *cobra.Command, o api.Overall) {
	printHeading(cmd, "Overall", o.Round, o.Device)
	isOwn := func(row api.Total) bool { return o.Own != nil && row.UserID == o.Own.UserID }
	headings := "RANK|USER|SCORE" + marked(o.Modelled, " (MODELLED)") + "|POINTS"
	printList(cmd.OutOrStdout(), headings, withOwn(o.Totals, o.Own, isOwn), func(row api.Total) []string {
		var points []string
		for i, p := range row.Points[:min(len(row.Points), len(o.Challenges))] {
			if p > 0 {
				points = append(points, fmt.Sprintf("%s %.3f", o.Challenges[i], p))
			}
		}
		return []string{rankText(row.Place), row.User + marked(isOwn(row), " (you)"), fmt.Sprintf("%.3f", row.Score), strings.Join(points, ", ")}
	})
	noteRanking(cmd, o.Paging, o.Note, o.Unverified)
}

func noteRanking(cmd *cobra.Command, p api.Paging, note, unverified string) {
	notef(cmd, "%s", marked(p.Total == 0, "Nobody is ranked yet."))
	notePage(cmd, p)
	notef(cmd, "%s", note)
	notef(cmd, "%s", unverified)
}
