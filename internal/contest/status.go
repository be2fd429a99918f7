package contest

import (
	"context"
	"fmt"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Status is what the author of a submission is told about it.
type Status struct {
	Submission
	// Place is about where it is in the queue, from 1, while it waits for its first try.
	Place int
	// Device is the model that it waits for, and NoWorker says that no worker has one.
	Device   report.Device
	NoWorker bool
	// Progress is nil unless a worker has the job.
	Progress *report.Progress

	// Report is nil until the submission is judged. A change of rules does not change it.
	Report *report.Report
	// Best is the author's standing on the board of an accepted entry, within its round if it has one, and that holds
	// Contestants users. It is nil for a test, during a freeze, and where the author has no standing left.
	Best        *Standing
	Contestants int
	Frozen      bool
	// TookLead says that it has put its author ahead of all others, which is announced.
	TookLead bool
	// Unverified tells an author who is not verified how to become so.
	Unverified string
	// Provisional says that the rules have changed, and that this board is not the one that will last, or not yet whole.
	Provisional bool
	// Note is that of the board, as in Standings.
	Note string
}

// Text words a status that has no report.
func (s Status) Text() string {
	switch {
	case s.State == SetAside:
		return "Judging failed several times. The fault is ours and not your entry's. " +
			"It is kept, and set aside for an organiser to look at."
	case s.Progress != nil:
		return progressText(*s.Progress)
	case s.Failures > 0:
		return "Judging failed. The fault is ours and not your entry's, and it will be tried again."
	case s.NoWorker:
		return fmt.Sprintf("Place %d in the queue. %s Your entry is kept.", s.Place, noWorkerFor(s.Device))
	}
	return fmt.Sprintf("Place %d in the queue.", s.Place)
}

func progressText(p report.Progress) string {
	switch {
	case p.Stage == "":
		return "Being judged."
	case p.Total > 0:
		return fmt.Sprintf("Being judged: %s, %d %%.", p.Stage, 100*p.Done/p.Total)
	}
	return fmt.Sprintf("Being judged: %s.", p.Stage)
}

// Status returns where a submission is now, to its author or an organiser.
func (c *Contest) Status(ctx context.Context, caller Identity, id job.ID) (Status, error) {
	v, err := c.viewOf(ctx, caller)
	if err != nil {
		return Status{}, err
	}
	// Read before the row, so that a job that ends in between is not shown as queued again.
	running := c.live.running(id)
	s, err := c.submission(ctx, id)
	if err != nil {
		return Status{}, err
	} else if !v.trustedWith(s.User) {
		return Status{}, noSubmission(id)
	}
	return v.status(ctx, v.dressed(s), running)
}

func (v *view) status(ctx context.Context, s Submission, running *report.Progress) (status Status, err error) {
	status = Status{Submission: s, Progress: running}
	if v.is(s.User) {
		status.Unverified = v.unverified()
	}
	switch {
	case s.State == SetAside:
		status.Progress = nil
	case s.State == Judged:
		status.Progress = nil
		err = v.addVerdict(ctx, &status)
	case s.State == Waiting && s.Failures == 0:
		status.Device = v.rules.deviceFor(s.Challenge, s.Received)
		status.NoWorker = !v.workers().serve(status.Device)
		status.Place, err = v.place(ctx, s, status.Device)
	}
	if err != nil {
		return Status{}, fmt.Errorf("reading the status of submission %d: %w", s.ID, err)
	}
	return status, nil
}

// scopeOf returns where a judged submission is ranked. Its board has no ID if the challenge is gone.
func (v *view) scopeOf(ctx context.Context, s Submission) (at scope, err error) {
	var boards []Board
	if ch := v.catalog.Load().known.Find(s.Challenge); ch != nil {
		boards, err = v.boards(ctx, ch)
	}
	return scope{boardOf(boards, s.Result.Board), v.roundOf(s)}, err
}

func (v *view) addVerdict(ctx context.Context, status *Status) error {
	r, err := v.store.Report(ctx, status.Result.Attempt)
	if err != nil {
		return err
	}
	if status.Report = &r; r.Verdict != report.Accepted || status.Test || status.House {
		return nil
	}
	at, err := v.scopeOf(ctx, status.Submission)
	if err != nil || at.board.ID == MainBoard {
		return err
	}
	seen := v.sight(at, false)
	status.Provisional, status.Frozen = at.board.Outdated || at.board.Filling, !seen.frozen.IsZero()
	if status.Note = v.notes(v.catalog.Load().known.Find(status.Challenge), at, seen); status.Frozen {
		return nil
	}
	if status.TookLead, err = v.tookLead(ctx, status.Submission, at); err != nil {
		return err
	}
	return v.addRank(ctx, status, at, seen)
}

func (v *view) addRank(ctx context.Context, status *Status, at scope, seen sight) error {
	r, best, err := v.ranking(ctx, at, seen)
	if i := r.indexOf(status.User); i >= 0 {
		best = &r.order[i]
	}
	if status.Contestants = len(r.order); err != nil || best == nil || best.User != status.User {
		return err
	}
	rows, err := v.rows(ctx, at.board.BoardKey, []ranked{*best})
	if err == nil {
		status.Best = &rows[0]
	}
	return err
}
