package contest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Pending is a submission that is owed a verdict.
type Pending struct {
	ID        job.ID
	User      UserID
	Challenge string
	Received  time.Time
	House     bool
	// Device is the model that it waits for, or zero while the competition has none.
	Device report.Device
	// Losses counts the workers that were lost with it, and Cause words its last failure for organisers.
	Losses int
	Cause  string
}

type holding struct {
	device   report.Device
	withdraw func() bool
}

// Dispatch keeps the queue equal to the waiting rows, until ctx ends. A new submission
// does not wait for it, unless the word of it was lost on the way from another server.
func (l *Lead) Dispatch(ctx context.Context) {
	// However many wait, looking takes a twentieth of the time at most.
	const restPerWork = 20
	var rested time.Time
	l.everyTick(ctx, "the waiting submissions could not be looked up", func() error {
		began := time.Now()
		if began.Before(rested) {
			return nil
		}
		_, err := l.sweep(ctx)
		rested = began.Add(min(restPerWork*time.Since(began), 10*time.Second))
		return err
	})
}

func (l *Lead) sweep(ctx context.Context) (count int, _ error) {
	waiting, err1 := l.store.Pending(ctx, Waiting)
	r, err2 := l.presentRules(ctx)
	if err := errors.Join(err1, err2); err != nil {
		return 0, fmt.Errorf("finding the waiting submissions: %w", err)
	}
	var moved []Pending
	for _, p := range waiting {
		if device := r.deviceFor(p.Challenge, p.Received); device != p.Device && (!p.House || p.Device == report.Device{}) {
			p.Device = device
			moved = append(moved, p)
		}
		l.lineUp(p)
	}
	if len(moved) == 0 {
		return len(waiting), nil
	}
	defer l.live.nudge()
	return len(waiting), l.store.Route(ctx, moved)
}

// lineUp puts a submission on the queue, unless it is there for that device or a worker has it.
func (l *Lead) lineUp(p Pending) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if h, held := l.held[p.ID]; p.Device == (report.Device{}) || held && (h.device == p.Device || !h.withdraw()) {
		return
	}
	l.held[p.ID] = holding{p.Device, l.queue.Enqueue(job.Order{
		Device: p.Device, Owner: int64(p.User), Suspect: p.Losses > 0,
		Load:     func(ctx context.Context) (job.Job, error) { return l.load(ctx, p) },
		Progress: func(progress *report.Progress) { l.spread(Event{Submission: p.ID, Progress: progress}) },
		Settle:   func(ctx context.Context, o job.Outcome) error { return l.settle(ctx, p, o) },
	})}
}

func (l *Lead) letGo(id job.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.held, id)
}

// load asks the row again, since a sweep may have read it just before its verdict.
func (l *Lead) load(ctx context.Context, p Pending) (job.Job, error) {
	e, err := l.store.WaitingEntry(ctx, p.ID)
	if errors.Is(err, ErrNotFound) {
		l.letGo(p.ID)
		return job.Job{}, job.ErrObsolete
	} else if err != nil {
		return job.Job{}, fmt.Errorf("reading the entry: %w", err)
	}
	l.cfg.Observer.Started(l.cfg.Now().Sub(p.Received))
	return l.jobOf(ctx, p.ID, e)
}

// jobOf gives an entry the present version of its challenge.
func (c *Contest) jobOf(ctx context.Context, id job.ID, e entry.Entry) (job.Job, error) {
	v, err := c.viewOf(ctx, Identity{})
	if err != nil {
		return job.Job{}, err
	}
	ch := c.catalog.Load().known.Find(e.Options.Challenge)
	if ch == nil {
		return job.Job{}, fmt.Errorf("the challenge %s is no longer in the catalog", e.Options.Challenge)
	}
	sent := *ch
	sent.Kin = v.visible.open.KinOf(ch)
	return job.Job{Submission: id, Entry: e, Challenge: &sent}, nil
}
