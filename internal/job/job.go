// Package job is what crosses the queue between a contest and its workers.
// Its structs travel as JSON, so fields may be added but never changed.
package job

import (
	"context"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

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
	// Failure is for the organiser's log. A contestant never sees it.
	Failure string `json:"failure,omitempty"`
	// ChallengeVersion is that of the job. The queue fills it in.
	ChallengeVersion string `json:"challenge_version,omitempty"`
}

// Receipt says that an outcome is in the database, and what becomes of the job.
type Receipt struct {
	// RetryAfter is the pause before the next try; 0 takes the job off the queue.
	RetryAfter time.Duration `json:"retry_after_ns,omitempty"`
}

// Lease is a job that no other worker gets until Finish or Release is called.
type Lease interface {
	Job() Job
	// Progress may be lost on the way.
	Progress(report.Progress)
	// Finish returns once the outcome is recorded. If it fails, the job is handed out again.
	Finish(context.Context, Outcome) error
	// Release gives the job back untried.
	Release()
}
