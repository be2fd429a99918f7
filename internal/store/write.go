package store

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// maxBatch bounds how long the first writer of a batch waits for the last.
const maxBatch = 64

// batches lets writers who wait at the same time share one commit, and so one wait for the disk.
type batches struct {
	waiting atomic.Int64
	// failed says that the last batch could not be written.
	failed atomic.Bool
	// mu is held by the one writer at work, and guards open.
	mu   sync.Mutex
	open *batch
}

type batch struct {
	transaction
	writers int
	// err undoes the work of all. It is final once done is closed.
	err  error
	done chan struct{}
}

var errAbandoned = errors.New("another write in the same commit was abandoned")

// write runs work alone among all writers, undoes it if it returns an error, and returns once it is durable.
func (s *Store) write(ctx context.Context, work func(tx) error) error {
	return s.writeInBatch(ctx, false, work)
}

// writeInBatch with first commits all earlier writes before work, which may then also read beside its transaction.
func (s *Store) writeInBatch(ctx context.Context, first bool, work func(tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	b, err := s.join(context.WithoutCancel(ctx), first, work)
	<-b.done
	return cmp.Or(b.err, err)
}

func (s *Store) join(ctx context.Context, first bool, work func(tx) error) (b *batch, err error) {
	all := &s.batches
	all.waiting.Add(1)
	all.mu.Lock()
	all.waiting.Add(-1)
	defer all.mu.Unlock()
	if first && all.open != nil {
		all.end()
	}
	if all.open == nil {
		all.open = s.beginBatch(ctx)
	}
	open := all.open
	defer func() {
		if open.writers++; open.err != nil || open.writers == maxBatch || all.waiting.Load() == 0 {
			all.end()
		}
	}()
	if open.err == nil {
		err = open.attempt(ctx, work)
	}
	return open, err
}

func (s *Store) beginBatch(ctx context.Context) *batch {
	b := &batch{done: make(chan struct{})}
	if b.transaction, b.err = s.writer.begin(ctx); b.err == nil && b.shared {
		b.err = exec(ctx, b.session, "lockWriters")
	}
	return b
}

// attempt leaves the batch spoilt if work panics, or cannot be undone.
func (b *batch) attempt(ctx context.Context, work func(tx) error) error {
	if b.err = exec(ctx, b.session, "savepoint"); b.err != nil {
		return b.err
	}
	b.err = errAbandoned
	err := work(tx{reads{b.session}})
	if err != nil && exec(ctx, b.session, "undo") != nil {
		// It may be a refusal, which is no other writer's business.
		b.err = errors.New(err.Error())
		return err
	}
	b.err = exec(ctx, b.session, "release")
	return err
}

func (all *batches) end() {
	b := all.open
	b.err, all.open = b.finish(b.err), nil
	all.failed.Store(b.err != nil)
	close(b.done)
}

// writeForUser is write for work that starts with Claim, and touches that user's rows alone. PostgreSQL runs those side by side.
func (s *Store) writeForUser(ctx context.Context, work func(tx) error) (err error) {
	if !s.writer.shared {
		return s.write(ctx, work)
	}
	t, err := s.writer.begin(ctx)
	if err != nil {
		return err
	}
	err = errAbandoned
	defer func() { err = t.finish(err) }()
	return work(tx{reads{t.session}})
}
