// Package job is what passes between a contest, its queue and its workers.
// The structs with tags travel as JSON.
package job

import (
	"context"
	"errors"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

// Format rises with any change to what travels, a challenge and a report included, that an earlier release would misread.
const Format = 1

// ID is the number of a submission.
type ID int64

// Job is one submission with all that is needed to judge it.
type Job struct {
	Submission ID                   `json:"submission"`
	Entry      entry.Entry          `json:"entry"`
	Challenge  *challenge.Challenge `json:"challenge"`
	// Finalists take the place of the entry, where the submission is Final.
	Finalists []Finalist `json:"finalists,omitempty"`
}

// Outcome is how one try at a job ended: with a report, or with a failure of ours.
type Outcome struct {
	Report *report.Report `json:"report,omitempty"`
	// Final takes the report's place for a job with finalists.
	Final *Measurements `json:"final,omitempty"`
	// Failure is for organisers. A contestant never sees it.
	Failure string `json:"failure,omitempty"`
	// Lost says of a failure that the worker, or its device, did not outlive the job.
	Lost bool `json:"lost,omitempty"`
	// Stages holds the time that the job spent in each.
	Stages map[report.Stage]time.Duration `json:"stages_ns,omitempty"`

	// ChallengeVersion is that of the job, and Worker names who had it. The queue fills them in.
	ChallengeVersion string `json:"-"`
	Worker           string `json:"-"`
}

// Order asks the queue for one try at a job.
type Order struct {
	Device report.Device
	// Owner's orders go in the order of their coming, and take turns with those of other owners.
	Owner int64
	// Suspect says that a worker was lost with it. No process gets two at once, so that a killer takes no other job down twice.
	Suspect bool
	// Load makes the job, once a worker is ready for it. Any error but ErrObsolete is settled as a failure.
	Load func(context.Context) (Job, error)
	// Progress may be nil. It gets nil when the job goes back untried.
	Progress func(*report.Progress)
	// Settle ends the order, unless it returns an error.
	Settle func(context.Context, Outcome) error
}

// ErrObsolete ends an order that needs no try any more.
var ErrObsolete = errors.New("the job is no longer wanted")

// ErrVoid says that a lease has run out or is of an earlier leader, so that its outcome does not count.
var ErrVoid = errors.New("the job has been taken back")

// Lease is a job that no other worker gets until Finish or Release is called, as long as its worker is heard from.
type Lease interface {
	Job() Job
	// Void is closed if the job is taken back.
	Void() <-chan struct{}
	// Progress may be lost on the way.
	Progress(report.Progress)
	// Finish keeps trying until the outcome is recorded, the lease is void or the context ends.
	Finish(context.Context, Outcome) error
	// Release gives the job back untried.
	Release()
}
