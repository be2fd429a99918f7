package contest

import (
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// UserID is the competition's own number for a user.
type UserID int64

// Provider is a front end that vouches for its users.
type Provider string

// Identity is a user as one provider knows them.
type Identity struct {
	Provider Provider
	Subject  string
	// Name is the user's own text, and may change.
	Name string
}

// State is where a submission is on its way.
type State string

// The states.
const (
	Waiting State = "waiting"
	Judged  State = "judged"
	// SetAside has met too many failures of ours, and waits for the server's next start.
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
	State     State
	// Failures counts the tries that ended in a failure of ours.
	Failures int
	// Result is that of the first attempt, and nil before it. A board or a history puts the one that it shows here.
	Result *Result
	// Remark says, in a history, that the rules have changed since the submission's verdict.
	Remark string
}

// Result is the part of a report that lists and boards show.
type Result struct {
	Board   BoardKey
	Verdict report.Verdict
	// TimeUS and the rates are 0 unless the entry was accepted.
	TimeUS   float64
	TFLOPS   float64
	GBs      float64
	Baseline *report.Baseline
	Flagged  bool
	// PersonalBest says that it was its user's best on the board when it was recorded.
	PersonalBest bool
}

// Label words the verdict, or else the state, for a list.
func (s Submission) Label() string {
	switch {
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
