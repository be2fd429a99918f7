package contest

import (
	"context"
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Status is what the author of a submission is told about it.
type Status struct {
	Submission
	// Place counts from 1 while the submission waits for its first try.
	Place int
	// NoDevice says that nothing takes jobs from the queue.
	NoDevice bool
	// Progress is nil unless a worker has the job.
	Progress *report.Progress

	// Report is nil until the submission is judged. Judging it again does not change it.
	Report *report.Report
	// Best is the author's standing on the board of an accepted entry, which holds Contestants users.
	Best        *Standing
	Contestants int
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
			"It is kept, and will be judged when an organiser restarts the server."
	case s.Progress != nil:
		return progressText(*s.Progress)
	case s.Failures > 0:
		return "Judging failed. The fault is ours and not your entry's, and it will be tried again."
	case s.NoDevice:
		return fmt.Sprintf("Place %d in the queue. The server has no device to judge on at present; your entry is kept.", s.Place)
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

// Status returns where a submission is now.
func (c *Contest) Status(ctx context.Context, id job.ID) (Status, error) {
	// Read before the row, so that a job that ends in between is not shown as queued again.
	status := Status{Progress: c.live.running(id), NoDevice: c.cfg.Device == report.Device{}}
	var err error
	if status.Submission, err = c.store.Submission(ctx, id); err != nil {
		return Status{}, fmt.Errorf("reading submission %d: %w", id, err)
	}
	switch {
	case status.State == Judged:
		status.Progress = nil
		err = c.addVerdict(ctx, &status)
	case status.State == Waiting && status.Failures == 0:
		status.Place, err = c.store.Ahead(ctx, id)
		status.Place++
	}
	if err != nil {
		return Status{}, fmt.Errorf("reading the status of submission %d: %w", id, err)
	}
	return status, nil
}

func (c *Contest) addVerdict(ctx context.Context, status *Status) error {
	r, err := c.store.Report(ctx, status.ID)
	if err != nil {
		return err
	}
	status.Report = &r
	if r.Verdict != report.Accepted {
		return nil
	}
	order, err := c.ranking(ctx, status.Result.Board)
	if err != nil {
		return err
	}
	status.Contestants = len(order)
	if status.Best, err = c.standingOf(ctx, status.Result.Board, order, status.User); err != nil {
		return err
	}
	return c.addNote(ctx, status)
}

func (c *Contest) addNote(ctx context.Context, status *Status) error {
	catalog := c.catalog.Load()
	ch := catalog.known.Find(status.Challenge)
	if ch == nil {
		return nil
	}
	boards, err := c.boards(ctx, ch)
	if i := indexOf(boards, status.Result.Board); i >= 0 {
		status.Provisional, status.Note = boards[i].Outdated || boards[i].Filling, c.note(ch, boards[i], catalog.closed(ch.Name))
	}
	return err
}

// Follow calls show with a submission's status while it waits, and returns the
// status at which it is judged or set aside. An outcome is passed on at once,
// and any other change no sooner than pace after the last; far back in the
// queue, where every verdict moves everyone, less often still.
func (c *Contest) Follow(ctx context.Context, id job.ID, pace time.Duration, show func(Status)) (Status, error) {
	defer c.live.unwatch(id)
	shown := ""
	for {
		changed, settled := c.live.watch(id)
		status, err := c.Status(ctx, id)
		if err != nil || status.State != Waiting {
			return status, err
		}
		if text := status.Text(); text != shown {
			show(status)
			shown = text
		}
		select {
		case <-time.After(pace * time.Duration(1+status.Place/10)):
		case <-settled:
		case <-ctx.Done():
		}
		select {
		case <-changed:
		case <-settled:
		case <-ctx.Done():
			return Status{}, ctx.Err()
		}
	}
}
