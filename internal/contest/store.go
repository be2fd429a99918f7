package contest

import (
	"context"
	"errors"
	"time"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// ErrNotFound is what a Store returns for one thing that it does not have.
var ErrNotFound = errors.New("not found")

// Store keeps a competition. Each method that writes is one durable transaction.
type Store interface {
	Check(context.Context) error
	// Transact runs work alone among all writers, and undoes it if it returns an error.
	Transact(ctx context.Context, work func(Tx) error) error

	Challenges(context.Context) ([]Added, error)

	Accounts
	Tokens
	Decisions
	Intake
	Results
	Outbox
}

// Accounts reads users. House kernels are none, except to Account.
type Accounts interface {
	Account(context.Context, Identity) (Account, error)
	Names(context.Context, ...UserID) (map[UserID]string, error)
	AccountOfUnix(context.Context, UnixAccount) (Account, error)
	// AccountsNamed ignores case.
	AccountsNamed(ctx context.Context, name string) ([]Account, error)
	// Accounts returns, by name, those whose name holds the text, or whose Discord id or Unix account it is.
	Accounts(ctx context.Context, text string, offset, limit int) ([]Account, error)
	CountAccounts(ctx context.Context, text string) (int, error)
	RoleHolders(context.Context) ([]Account, error)
	Marked(context.Context) (verified, banned []UserID, err error)
	Subjects(context.Context, Provider) ([]string, error)
}

// Tokens reads tokens.
type Tokens interface {
	Token(ctx context.Context, hash string) (Token, error)
	// Tokens returns a user's, newest first.
	Tokens(context.Context, UserID) ([]Token, error)
}

// Decisions reads what organisers have decided.
type Decisions interface {
	// Revision rises with each Tx.Revise.
	Revision(context.Context) (int64, error)
	Settings(context.Context) (Settings, error)
	Rounds(context.Context) ([]Round, error)
	// Finals returns the last of each of a round's challenges.
	Finals(context.Context, RoundID) ([]Final, error)
	// Rejudges returns the submissions to a challenge that an organiser wants judged afresh, oldest first.
	Rejudges(ctx context.Context, challenge string) ([]Pending, error)
	// Acts returns the newest first.
	Acts(ctx context.Context, offset, limit int) ([]Act, error)
	CountActs(context.Context) (int, error)
}

// Tx is one transaction, whose reads see its writes.
type Tx interface {
	Accounts
	Tokens
	Decisions

	// Claim finds or makes a user, and gives them the identity's name unless that is empty.
	Claim(ctx context.Context, who Identity, now time.Time) (Account, error)
	// SaveAccount writes all but the name and the identities.
	SaveAccount(context.Context, Account) error
	AddToken(ctx context.Context, t Token, hash string) (TokenID, error)
	UseToken(context.Context, TokenID) error
	DeleteToken(context.Context, TokenID) error

	Revise(context.Context) error
	Audit(context.Context, Act) error
	SaveSettings(context.Context, Settings) error
	// SaveChallenge replaces any of the same name.
	SaveChallenge(context.Context, Added) error
	// SaveRound adds a round whose ID is 0, and brings its fronts into step with its times and challenges.
	SaveRound(context.Context, Round) error
	DeleteRound(context.Context, RoundID) error
	SaveFinal(context.Context, RoundID, Final) error
	DeleteFinals(context.Context, RoundID) error
	// Disqualify sets the reason, where "" is none, and brings the user's fronts into step.
	Disqualify(ctx context.Context, s Submission, reason string) error
	RequestRejudge(context.Context, job.ID) error
	// RequestRejudges leaves out tests and what is disqualified, and returns the count.
	RequestRejudges(ctx context.Context, challenge string) (int, error)
	// TakeUp has a submission that is set aside, or all such to a challenge, wait again with no setbacks. It returns their count.
	TakeUp(ctx context.Context, id job.ID, challenge string) (int, error)
	Announce(context.Context, Notice) error
}

// Intake keeps submissions, and those that wait.
type Intake interface {
	// Add stores a waiting submission, and its user if new, unless admit returns
	// an error. No other submission of that user comes between admit and the
	// write. A key that is already stored is a duplicate, and admit is not asked.
	Add(ctx context.Context, s NewSubmission, admit func(Usage) error) (Receipt, error)
	// Submissions returns those that exist, in the order asked for.
	Submissions(ctx context.Context, ids ...job.ID) ([]Submission, error)
	Entry(context.Context, job.ID) (entry.Entry, error)
	// History returns a user's own, newest first, for one challenge or, with "", all.
	History(ctx context.Context, user UserID, challenge string, offset, limit int) ([]job.ID, error)
	CountHistory(ctx context.Context, user UserID, challenge string) (int, error)

	// Pending returns those that are Waiting, or those that are SetAside and not disqualified, oldest first.
	Pending(context.Context, State) ([]Pending, error)
	// WaitingEntry is Entry for a submission that is Waiting, and else ErrNotFound.
	WaitingEntry(context.Context, job.ID) (entry.Entry, error)
	// Route stores the device of each.
	Route(context.Context, []Pending) error
	Lines(context.Context) ([]Line, error)
	// Untried returns those that are Waiting and have not failed, oldest first, with only their user and device.
	Untried(context.Context) ([]Pending, error)
	// Unsettled counts a round's entries that wait for a verdict, or for one that an organiser asked for.
	Unsettled(context.Context, RoundID) (int, error)
	// Fail adds to a submission's setbacks, sets it aside at either limit, and returns the sum; zero if it has its verdict.
	Fail(ctx context.Context, id job.ID, more, limit Setbacks, cause string) (Setbacks, error)
	// ForgetFailures leaves set aside only what has reached the limit of losses.
	ForgetFailures(ctx context.Context, limit Setbacks) error
}

// Results keeps attempts, and the boards that follow from them. An attempt
// that a later one of its submission and board has replaced is never returned.
type Results interface {
	// Record appends an attempt and updates its user's fronts. An accepted report has a time, and is
	// stored as KeepTime returns it. For a submission that has an attempt with the report's BoardKey,
	// Record does nothing, unless an organiser has asked for another.
	Record(ctx context.Context, id job.ID, r report.Report, at time.Time) (Recorded, error)
	LastAttempt(context.Context) (AttemptID, error)
	Report(context.Context, AttemptID) (report.Report, error)
	// Attempts returns, in any order, those at the entries to a challenge on one device that were received in a span.
	// It leaves out tests, house kernels and what is disqualified.
	Attempts(ctx context.Context, challenge string, device report.Device, within Span) ([]Attempt, error)
	// ReplaceBoards marks all other boards of the key's challenge and device as
	// replaced, and the key's own as not. It reports whether that changed any, and then revises.
	ReplaceBoards(context.Context, BoardKey) (bool, error)
	// Boards returns a challenge's boards that hold a time, the last used first.
	Boards(ctx context.Context, challenge string) ([]Board, error)
	Devices(context.Context) ([]report.Device, error)
	// Steps returns those of every user's front on a board, within a round or with 0 of all time, that came after an attempt.
	Steps(ctx context.Context, board BoardID, round RoundID, after AttemptID) ([]Step, error)
}

// Recorded says what became of a report.
type Recorded struct {
	// New is false if nothing was stored.
	New, PersonalBest bool
	Before            Submission
}

// Outbox keeps what a front end has yet to say.
type Outbox interface {
	// Replies returns those that a front end still owes, oldest first.
	Replies(context.Context, Provider) ([]Reply, error)
	DeleteReply(context.Context, job.ID) error
	// Notices returns those since a time that are not yet announced, oldest first.
	Notices(ctx context.Context, since time.Time) ([]Notice, error)
	Announced(ctx context.Context, key string) error
}

// Span is the time from From up to, and without, Until.
type Span struct{ From, Until time.Time }

// Always holds every submission.
var Always = Span{Until: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)}

// Span returns that in which the round's entries are received.
func (r Round) Span() Span { return Span{r.Opens, r.Closes} }

// NewSubmission is a request that has passed intake.
type NewSubmission struct {
	From     Identity
	Key      string
	ReplyTo  string
	Entry    entry.Entry
	Test     bool
	Received time.Time
	Device   report.Device
	// Since is the start of the window that Usage.Recent covers.
	Since time.Time
}
