// Package contest holds the rules of a competition: who may submit what, what
// becomes of a submission, and who stands where.
//
// The store is the only truth. Submit returns once a submission's row is
// durable, Dispatch copies rows to the queue, and Record takes the outcomes
// back. Rejudge carries entries over to a challenge's new version. Only the
// progress of a running job, and the failures of this run, live in memory alone.
//
// A *report.Rejection or a Refusal from this package is worded for the
// contestant. Any other error is a failure of ours.
package contest

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Config is what an organiser decides.
type Config struct {
	// Catalog is the built-in challenges.
	Catalog challenge.Catalog
	// Device is the model that judges new submissions; the zero value says that none does.
	Device report.Device
	Limits Limits
	Retry  Retry
	Log    *slog.Logger
	// Now is the clock; nil is the system's.
	Now func() time.Time
}

// Queue carries jobs to workers.
type Queue interface {
	Enqueue(context.Context, job.Job) error
}

// Contest is one competition. Its methods may be called at the same time.
type Contest struct {
	cfg   Config
	store Store
	queue Queue
	live  *live
	again *tries
	// backlog holds the submissions that are stored and not yet queued.
	backlog *backlog[job.ID]
	// stale holds the challenges that may have entries to judge again.
	stale *backlog[string]

	catalog atomic.Pointer[catalog]
	// changing is held while the catalog is replaced.
	changing sync.Mutex
}

// Open takes up the competition in the store, given an empty queue. Every
// submission with no verdict waits again, those set aside included.
func Open(ctx context.Context, cfg Config, store Store, queue Queue) (*Contest, error) {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	waiting, err := store.Reopen(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding the waiting submissions: %w", err)
	}
	added, err := store.Challenges(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the added challenges: %w", err)
	}
	catalog := newCatalog(cfg.Catalog, added)
	c := &Contest{
		cfg: cfg, store: store, queue: queue, live: newLive(), again: &tries{failed: map[BoardKey]map[job.ID]setback{}},
		backlog: newBacklog(waiting), stale: newBacklog(catalog.open.Names()),
	}
	c.catalog.Store(catalog)
	if len(waiting) > 0 {
		cfg.Log.Info("submissions from the last run wait again", "count", len(waiting))
	}
	return c, nil
}

// Check reports whether the store answers.
func (c *Contest) Check(ctx context.Context) error { return c.store.Check(ctx) }
