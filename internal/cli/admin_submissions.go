package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

var adminSubmissions = []adminAction{
	{"board CHALLENGE", "List a board with the unverified users too, and past any freeze", "board matmul --round spring", "round list",
		(*admin).board},
	{"submissions USER", "List a user's submissions, newest first", "submissions first --challenge matmul", "challenge list",
		(*admin).submissions},
	{"submission ID", "Show a submission's report and source", "submission 42", "", (*admin).showSubmission},
	{"disqualify ID", "Take a submission off every board; its author is shown the reason", "disqualify 42 --reason 'copied from a blog'",
		"reason", onSubmission((*admin).Disqualify, "is disqualified")},
	{"reinstate ID", "Put a disqualified submission back", "reinstate 42 --reason 'the blog is theirs'", "reason",
		onSubmission((*admin).Reinstate, "is reinstated")},
	{"rejudge ID|CHALLENGE", "Judge and time afresh one submission, or all to a challenge", "rejudge 42 --reason 'the GPU was shared'",
		"reason", (*admin).rejudge},
}

func submissionNumber(text string) (job.ID, error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(text), "#"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a submission's number; warpcup admin submissions USER lists them", text)
	}
	return job.ID(id), nil
}

func onSubmission(act func(*admin, context.Context, contest.Identity, job.ID, string) error, outcome string) adminWork {
	return func(a *admin, ctx context.Context, args []string) error {
		id, err := submissionNumber(args[0])
		if err != nil {
			return err
		}
		s, err := a.Status(ctx, a.caller, id)
		if err == nil {
			err = act(a, ctx, a.caller, id, a.reason)
		}
		return a.confirm(err, "Submission %d to %s by %s %s.", id, s.Challenge, authorOf(s.Submission), outcome)
	}
}

func (a *admin) rejudge(ctx context.Context, args []string) error {
	outcome := "will be judged again" + marked(!a.serverMayRun(), " once the server is started")
	if _, err := submissionNumber(args[0]); err == nil {
		return onSubmission((*admin).RejudgeSubmission, outcome)(a, ctx, args)
	}
	count, err := a.RejudgeChallenge(ctx, a.caller, args[0], a.reason)
	return a.confirm(err, "%s %s.", submissionCount(count), outcome)
}

func authorOf(s contest.Submission) string {
	if s.House {
		return "the house kernel " + s.UserName
	}
	return contest.Account{ID: s.User, Name: s.UserName}.String()
}

// submissionMarks words all that keeps a submission from counting, or that calls for a look.
func submissionMarks(s contest.Submission) string {
	marks := joinMarks(marked(s.Test, "a test"), marked(s.Disqualified != "", "disqualified: "+s.Disqualified), s.Remark)
	if r := s.Result; r != nil {
		marks = joinMarks(marks, marked(r.Flagged, "flagged: faster than the device should allow"))
		if r.Match != nil {
			marks = joinMarks(marks, r.Match.Text())
		}
	}
	return marks
}

func acceptedTime(s contest.Submission) string {
	if s.Result == nil || s.Result.TimeUS == 0 {
		return ""
	}
	return s.Result.Time()
}

func (a *admin) board(ctx context.Context, args []string) error {
	query := contest.StandingsQuery{Challenge: args[0], Round: a.round, Page: a.page, Caller: a.caller, Unfiltered: true}
	board, err := a.Standings(ctx, query)
	if err != nil {
		return err
	}
	span := "of all time"
	if board.Round != nil {
		span = "in the round " + board.Round.Name
	}
	a.note("The board of %s %s%s.", board.Challenge.Name, span, marked(board.Board.Title() != "", ", on "+board.Board.Title()))
	cells := func(s contest.Standing) []string {
		return []string{s.RankText(), authorOf(s.Submission), fmt.Sprint(s.ID), acceptedTime(s.Submission), submissionMarks(s.Submission)}
	}
	list := adminList[contest.Standing, adminStanding]{"standings", "RANK|USER|ENTRY|TIME|NOTES", cells, adminStandingOf}
	return list.print(a, board.Page, board.Rows)
}

func (a *admin) submissions(ctx context.Context, args []string) error {
	user, err := a.holder(ctx, args)
	if err != nil {
		return err
	}
	history, err := a.HistoryOf(ctx, a.caller, user, a.challenge, a.page)
	if err != nil {
		return err
	}
	const headings = "ID|RECEIVED (UTC)|CHALLENGE|ROUND|FILE|VERDICT|TIME|NOTES"
	cells := func(s contest.Submission) []string {
		return []string{fmt.Sprint(s.ID), inUTC(s.Received), s.Challenge, s.Round, s.File, s.Label(), acceptedTime(s), submissionMarks(s)}
	}
	list := adminList[contest.Submission, adminSubmission]{"submissions", headings, cells, adminSubmissionOf}
	return list.print(a, history.Page, history.Rows)
}

func (a *admin) showSubmission(ctx context.Context, args []string) error {
	id, err := submissionNumber(args[0])
	if err != nil {
		return err
	}
	d, err := a.Details(ctx, a.caller, id)
	if err != nil {
		return err
	}
	a.say("Submission %d to %s by %s", id, d.Challenge, authorOf(d.Submission))
	a.say("%s", joinMarks("Received "+inUTC(d.Received)+" UTC", marked(d.Round != "", "in the round "+d.Round), submissionMarks(d.Submission)))
	a.say("")
	if d.Report != nil {
		printReport(a.out, d.Report)
	} else {
		a.say("%s: %s", d.Label(), d.File)
	}
	if d.State == contest.SetAside {
		service, err := a.Service(ctx, a.caller)
		if err != nil {
			return err
		} else if i := slices.IndexFunc(service.SetAside, func(p contest.Pending) bool { return p.ID == id }); i >= 0 {
			a.say("Its last failure: %s", service.SetAside[i].Cause)
		}
	}
	a.say("")
	for i, line := range sourceLines(d.Entry.Source) {
		a.say("%4d  %s", i+1, line)
	}
	return nil
}
