package queue

import (
	"context"
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// lease implements job.Lease.
type lease struct {
	seat   *Seat
	ticket string
	job    job.Job
	void   chan struct{}
}

func (l *lease) Job() job.Job { return l.job }

func (l *lease) Void() <-chan struct{} { return l.void }

func (l *lease) Progress(p report.Progress) {
	_ = l.seat.conn.send(call{Slot: l.seat.slot, Ticket: l.ticket, Progress: &p}, "")
}

func (l *lease) Release() {
	defer l.seat.drop(l.ticket)
	// If this is lost, the lease runs out, and counts against nobody as long as the worker is heard from.
	_, _ = l.seat.conn.ask(context.Background(), call{Slot: l.seat.slot, Ticket: l.ticket, Release: true}, goodbyeTime)
}

func (l *lease) Finish(ctx context.Context, o job.Outcome) error {
	defer l.seat.drop(l.ticket)
	err := l.send(ctx, o)
	if _, stuck := errors.AsType[unsendable](err); stuck {
		// Such a report would fail alike on every try, so the tries must be counted.
		err = l.send(ctx, job.Outcome{Failure: "sending the report: " + err.Error()})
	}
	if err != nil {
		return fmt.Errorf("finishing submission %d: %w", l.job.Submission, err)
	}
	return nil
}

func (l *lease) send(ctx context.Context, o job.Outcome) error {
	return l.seat.persist(ctx, func() error {
		a, err := l.seat.conn.ask(ctx, call{Slot: l.seat.slot, Ticket: l.ticket, Outcome: &o}, max(l.seat.share(2), 2*longestPause))
		if a.Void != nil {
			return job.ErrVoid
		}
		return err
	})
}
