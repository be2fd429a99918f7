package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// maxWait is within the time that servers and proxies give an answer.
	maxWait = 20 * time.Second
	// progressPace is the least time between two looks at one submission's progress.
	progressPace = 200 * time.Millisecond
)

// Submission is an entry that was taken in, as lists and boards show it.
type Submission struct {
	ID        job.ID         `json:"id"`
	User      string         `json:"user" doc:"The author's name, which is not unique, or the house kernel's."`
	UserID    contest.UserID `json:"user_id"`
	Challenge string         `json:"challenge"`
	File      string         `json:"file"`
	Received  time.Time      `json:"received"`
	Round     *string        `json:"round" doc:"The one that it counts in."`
	Test      bool           `json:"test" doc:"It is checked and timed, and never ranked."`
	House     bool           `json:"house"`

	State        contest.State   `json:"state" doc:"One of waiting, judged and set_aside, which waits for an organiser."`
	Verdict      *report.Verdict `json:"verdict" doc:"Null until it is judged."`
	Label        string          `json:"label" doc:"The verdict or the state, worded for a list."`
	Disqualified *string         `json:"disqualified" doc:"An organiser's reason."`
	Remark       string          `json:"remark,omitempty" doc:"Says that the rules have changed since its first verdict."`

	TimeUS     *float64         `json:"time_us" doc:"The median, in microseconds. Null unless it was accepted."`
	Modelled   bool             `json:"modelled" doc:"The time comes from a model of a GPU, and not from a clock."`
	Device     report.Device    `json:"device,omitzero"`
	IntervalUS *[2]float64      `json:"interval_us,omitempty" doc:"The time's 95 % confidence interval."`
	TFLOPS     float64          `json:"tflops,omitempty"`
	GBs        float64          `json:"gb_s,omitempty"`
	Baseline   *report.Baseline `json:"baseline,omitempty"`
	Flagged    bool             `json:"flagged" doc:"The time is below what the device can do."`
	Copy       bool             `json:"copy" doc:"It matches a house kernel or another user's earlier entry, and wins no prize."`
	Match      string           `json:"match,omitempty" doc:"Words what it matches."`
}

// Details is one submission, as far as the caller may see it.
type Details struct {
	Submission
	Status   string           `json:"status,omitempty" doc:"Where it is on its way, worded for a person, until it is judged."`
	Place    int              `json:"queue_place,omitempty" doc:"About where it is in the queue, from 1."`
	Progress *report.Progress `json:"progress,omitempty" doc:"There while it is being judged."`

	Report   *report.Report `json:"report,omitempty" doc:"As warpcup judge --json prints it."`
	Options  *entry.Options `json:"options,omitempty" doc:"Those given, and those of the file's comment."`
	Withheld string         `json:"withheld,omitempty" doc:"Why the report, the options and the source are private."`

	Best        *Standing `json:"best,omitempty" doc:"For an accepted entry, its author's row on the board. None for a test, or in a freeze."`
	Contestants int       `json:"contestants,omitempty" doc:"How many are ranked on that board."`
	Note        string    `json:"note,omitempty" doc:"Why there is no rank, or why it may not last."`
	Unverified  string    `json:"unverified,omitempty" doc:"How to get verified, for an author who is not."`
}

// SubmissionPath names a submission.
type SubmissionPath struct {
	ID job.ID `path:"id" minimum:"1"`
}

type detailsQuery struct {
	SubmissionPath
	Wait int    `query:"wait" minimum:"0" maximum:"20" doc:"Hold the answer for up to so many seconds while the submission waits."`
	Seen string `query:"seen" doc:"The status of the last answer. With wait, any other ends the wait too."`
}

func submissionOf(s contest.Submission) Submission {
	out := Submission{
		ID: s.ID, User: s.UserName, UserID: s.User, Challenge: s.Challenge, File: s.File, Received: s.Received.UTC(),
		Round: nullIfZero(s.Round), Test: s.Test, House: s.House,
		State: s.State, Label: s.Label(), Disqualified: nullIfZero(s.Disqualified), Remark: s.Remark,
	}
	if r := s.Result; r != nil {
		out.Verdict, out.TimeUS, out.Modelled, out.Device = &r.Verdict, nullIfZero(r.TimeUS), r.Board.Device.Modelled(), r.Board.Device
		out.IntervalUS, out.TFLOPS, out.GBs, out.Baseline, out.Flagged = r.IntervalUS, r.TFLOPS, r.GBs, r.Baseline, r.Flagged
		if out.Copy = r.Match != nil; out.Copy {
			out.Match = r.Match.Text()
		}
	}
	return out
}

func detailsOf(d contest.Details) Details {
	out := Details{
		Submission: submissionOf(d.Submission), Place: d.Place, Progress: d.Progress, Report: d.Report, Withheld: d.Withheld,
		Best: optional(d.Best, standingOf), Contestants: d.Contestants, Note: d.Note, Unverified: d.Unverified,
	}
	if d.State != contest.Judged {
		out.Status = d.Text()
	}
	if d.Entry != nil {
		out.Options = &d.Entry.Options
	}
	return out
}

func (s *server) routeSubmission() {
	route(s, anyone, huma.Operation{
		OperationID: "get-submission", Path: "/submissions/{id}", Summary: "A submission's progress, verdict and report",
	}, s.details)
	route(s, anyone, huma.Operation{
		OperationID: "get-source", Path: "/submissions/{id}/source", Summary: "A submission's source, as UTF-8",
		Responses: downloadOf("text/plain"), Errors: []int{http.StatusForbidden},
	}, func(ctx context.Context, c caller, in *SubmissionPath) (*download, error) {
		d, err := s.contest.Details(ctx, c.Identity, in.ID)
		if err != nil {
			return nil, err
		} else if d.Entry == nil {
			return nil, contest.Forbidden(d.Withheld)
		}
		return attachment("text/plain", d.File, []byte(d.Entry.Source)), nil
	})
}

func (s *server) details(ctx context.Context, c caller, in *detailsQuery) (*reply[Details], error) {
	if in.Wait > 0 {
		waiting, stop := context.WithTimeout(ctx, time.Duration(in.Wait)*time.Second)
		defer stop()
		// However the wait ends, the answer is what Details says after it.
		_, _ = s.contest.Follow(waiting, c.Identity, in.ID, progressPace, func(now contest.Status) {
			if in.Seen != "" && now.Text() != in.Seen {
				stop()
			}
		})
	}
	d, err := s.contest.Details(ctx, c.Identity, in.ID)
	return &reply[Details]{detailsOf(d)}, err
}
