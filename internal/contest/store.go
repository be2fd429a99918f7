package contest

import (
	"context"
	"errors"
	"time"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// ErrNotFound is what a Store returns for a user or submission that it does not have.
var ErrNotFound = errors.New("not found")

// Store keeps a competition. Each method that writes is one durable transaction.
type Store interface {
	Check(context.Context) error
	User(context.Context, Identity) (UserID, error)

	Challenges(context.Context) ([]Added, error)
	// SaveChallenge replaces any of the same name.
	SaveChallenge(context.Context, Added) error

	// Add stores a waiting submission, and its user if new, unless admit returns
	// an error. No other submission of that user comes between admit and the
	// write. A key that is already stored is a duplicate, and admit is not asked.
	Add(ctx context.Context, s NewSubmission, admit func(Usage) error) (Receipt, error)
	Submission(context.Context, job.ID) (Submission, error)
	Entry(context.Context, job.ID) (entry.Entry, error)
	// Submissions returns a user's own, newest first, for one challenge or, with "", all.
	Submissions(ctx context.Context, user UserID, challenge string, offset, limit int) ([]Submission, error)
	CountSubmissions(ctx context.Context, user UserID, challenge string) (int, error)

	// Ahead counts the earlier submissions that wait for their first try.
	Ahead(context.Context, job.ID) (int, error)
	// Fail counts a failure of ours, and returns the count; 0 if the submission does not wait.
	Fail(ctx context.Context, id job.ID, setAsideAt int) (int, error)
	// Reopen forgets all failures, and returns the submissions with no verdict, oldest first.
	Reopen(context.Context) ([]job.ID, error)

	// Record appends an attempt and updates its user's contenders. An accepted report
	// has a time, and is stored as KeepTime returns it. For a submission that has an
	// attempt with the report's BoardKey, Record does nothing and returns false.
	Record(ctx context.Context, id job.ID, r report.Report, at time.Time) (bool, error)
	// Report returns that of the submission's first attempt.
	Report(context.Context, job.ID) (report.Report, error)
	// Results returns those of all its attempts, oldest first.
	Results(context.Context, job.ID) ([]Result, error)
	// Attempts returns all at a challenge on one device, in any order.
	Attempts(ctx context.Context, challenge string, device report.Device) ([]Attempt, error)
	// ReplaceBoards marks all other boards of the key's challenge and device as
	// replaced, and the key's own as not. It reports whether that changed any.
	ReplaceBoards(context.Context, BoardKey) (bool, error)
	// Boards returns a challenge's boards that hold a time, the last used first.
	Boards(ctx context.Context, challenge string) ([]Board, error)
	// Contenders returns at least those of a board that Prune keeps, in any order.
	Contenders(context.Context, BoardKey) ([]Contender, error)

	// Replies returns those that a front end still owes, oldest first.
	Replies(context.Context, Provider) ([]Reply, error)
	DeleteReply(context.Context, job.ID) error
}

// NewSubmission is a request that has passed intake.
type NewSubmission struct {
	From     Identity
	Key      string
	ReplyTo  string
	Entry    entry.Entry
	Received time.Time
	// Since is the start of the window that Usage.Recent covers.
	Since time.Time
}
