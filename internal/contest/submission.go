package contest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// State is where a submission is on its way.
type State string

// The states.
const (
	Waiting State = "waiting"
	Judged  State = "judged"
	// SetAside has met too many failures of ours, and waits for an organiser.
	SetAside State = "set_aside"
)

// Submission is an entry that was taken in, without its source.
type Submission struct {
	ID        job.ID
	User      UserID
	UserName  string
	Challenge string
	File      string
	Received  time.Time
	// Test says that it is checked and timed, and never ranked. House says that it is a house kernel, whose name UserName is.
	Test, House bool
	// Round names the one that it counts in, or is "".
	Round string
	// Disqualified is an organiser's reason, or "".
	Disqualified string
	State        State
	// Failures counts the tries that ended in a failure of ours.
	Failures int
	// Result is that of the first attempt, and nil before it. A board or a history puts the one that it shows here.
	Result *Result
	// Results holds one for each board that it was judged for, oldest first.
	Results []Result
	// Remark says, in a history, that the rules have changed since the submission's verdict.
	Remark string
}

// Result is the part of a report that lists and boards show.
type Result struct {
	Attempt AttemptID
	Board   BoardKey
	Verdict report.Verdict
	// TimeUS and the rates are 0 unless the entry was accepted.
	TimeUS float64
	// IntervalUS is the 95 % confidence interval of the time, or nil for a single sample.
	IntervalUS *[2]float64
	TFLOPS     float64
	GBs        float64
	Baseline   *report.Baseline
	Flagged    bool
	// PersonalBest says that it was its user's best on the board, within its round if it has one, when it was recorded.
	PersonalBest bool
	// Match is nil unless it has the machine code and plan of a house kernel, or of another user's earlier entry.
	Match *Match
}

// Match marks an entry that can win no prize.
type Match struct {
	// House is the house kernel's name, or "" for a user's entry, whose author and number may be private.
	House string
}

// Text words the mark.
func (m *Match) Text() string {
	if m.House != "" {
		return "matches the house kernel " + m.House + ", and wins no prize"
	}
	return "matches another user's earlier entry, and wins no prize"
}

func noSubmission(id job.ID) error {
	return Missing(fmt.Sprintf("there is no submission %d, or none that you may see", id))
}

func (c *Contest) submission(ctx context.Context, id job.ID) (Submission, error) {
	found, err := c.store.Submissions(ctx, id)
	switch {
	case err != nil:
		return Submission{}, fmt.Errorf("reading submission %d: %w", id, err)
	case len(found) == 0:
		return Submission{}, noSubmission(id)
	}
	return found[0], nil
}

// upToDate gives a submission its result under the present rules, or else its latest.
func (v *view) upToDate(s Submission) Submission {
	if ch := v.catalog.Load().known.Find(s.Challenge); s.Result != nil && ch != nil && s.Result.Board.outdated(ch) {
		s.Result, s.Remark = &s.Results[len(s.Results)-1], "earlier rules"
		if present := s.resultWhere(func(r Result) bool { return !r.Board.outdated(ch) }); present != nil {
			s.Result, s.Remark = present, "judged again"
		}
	}
	return v.dressed(s)
}

// dressed says which round a submission counts in.
func (v *view) dressed(s Submission) Submission {
	if r := v.roundOf(s); r != nil {
		s.Round = r.Name
	}
	return s
}

func (v *view) roundOf(s Submission) *Round {
	r := v.rules.roundAt(s.Challenge, s.Received)
	if r == nil || s.Test || s.House || s.Result != nil && s.Result.Board.Device != r.Device {
		return nil
	}
	return r
}

func (s Submission) resultWhere(wanted func(Result) bool) *Result {
	if i := slices.IndexFunc(s.Results, wanted); i >= 0 {
		return &s.Results[i]
	}
	return nil
}

// Label words the verdict, or else the state, for a list.
func (s Submission) Label() string {
	switch {
	case s.Disqualified != "":
		return "Disqualified"
	case s.State == Judged:
		return s.Result.Verdict.Title()
	case s.State == SetAside:
		return "Set aside by a fault of ours"
	case s.Failures > 0:
		return "Delayed by a fault of ours"
	}
	return "Waiting"
}

// Time words the time, labelled if it is modelled.
func (r *Result) Time() string { return report.FormatTime(r.TimeUS, r.Board.Device.Modelled()) }

// Rate words the rate, labelled if it is modelled.
func (r *Result) Rate() string { return report.FormatRate(r.TFLOPS, r.GBs, r.Board.Device.Modelled()) }

// Spread words the interval as "± 0.06 %", or returns "" where there is none.
func (r *Result) Spread() string {
	if r.IntervalUS == nil {
		return ""
	}
	return fmt.Sprintf("± %.2f %%", 50*(r.IntervalUS[1]-r.IntervalUS[0])/r.TimeUS)
}
