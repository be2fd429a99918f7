// Package contest holds the rules of a competition: who may submit what, what
// becomes of a submission, and who stands where.
//
// The store is the only truth. Submit returns once a submission's row is
// durable, Dispatch copies rows to the queue, and Record takes the outcomes
// back. Rejudge carries entries over to a challenge's new version, and
// HoldFinals measures a round's leaders again. Only the progress of a running
// job, and the failures of this run, live in memory alone.
//
// Every method that takes a caller decides itself what they may see and do.
// An error for which Refused holds is worded for them. Any other is a failure of ours.
package contest

import (
	"cmp"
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

const defaultTick = 500 * time.Millisecond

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
	// Tick is how often the rounds are looked at; 0 is twice a second.
	Tick time.Duration
	// SiteURL is where the site is reached. Register is the command that verifies a user here, unless an organiser has named another.
	SiteURL, Register string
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
	// renewals rises whenever a challenge is found to have no such entry left.
	renewals atomic.Int64
	// unhoused holds the challenges whose house kernels may be unjudged.
	unhoused *backlog[string]
	turns    turns
	news     bell

	rules atomic.Pointer[rules]
	// loading is held while the rules are read.
	loading    sync.Mutex
	tallies    tallies
	lastTotals lastTotals

	catalog atomic.Pointer[catalog]
	// changing is held while the catalog is replaced.
	changing sync.Mutex
}

// Open takes up the competition in the store, given an empty queue. Every
// submission with no verdict waits again, those set aside included.
func Open(ctx context.Context, cfg Config, store Store, queue Queue) (*Contest, error) {
	c, err := Attach(ctx, cfg, store)
	if err != nil {
		return nil, err
	}
	waiting, err := store.Reopen(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding the waiting submissions: %w", err)
	}
	if len(waiting) > 0 {
		cfg.Log.Info("submissions from the last run wait again", "count", len(waiting))
	}
	names := c.catalog.Load().open.Names()
	c.queue, c.backlog, c.stale = queue, newBacklog[job.ID](nil), newBacklog(names)
	for _, p := range waiting {
		c.lineUp(p)
	}
	// The default challenge's board is the one that a new organiser looks at first.
	c.unhoused = newBacklog(append([]string{challenge.Default}, names...))
	if err := c.noteStart(ctx); err != nil {
		return nil, fmt.Errorf("noting the start: %w", err)
	}
	return c, nil
}

// Attach opens the competition for an organiser's command, whether or not a server has it open. It takes in no entries.
func Attach(ctx context.Context, cfg Config, store Store) (*Contest, error) {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	cfg.Tick = cmp.Or(cfg.Tick, defaultTick)
	added, err := store.Challenges(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the added challenges: %w", err)
	}
	c := &Contest{
		cfg: cfg, store: store, live: newLive(), again: newTries(),
		turns:      turns{queued: map[job.ID]UserID{}, lines: map[UserID]*userLine{}},
		tallies:    tallies{of: map[tallyKey]*tally{}},
		lastTotals: lastTotals{of: map[totalsKey]rememberedTotals{}},
	}
	c.catalog.Store(newCatalog(cfg.Catalog, added))
	return c, nil
}

// Check reports whether the store answers.
func (c *Contest) Check(ctx context.Context) error { return c.store.Check(ctx) }
