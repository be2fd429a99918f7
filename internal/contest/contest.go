// Package contest holds the rules of a competition: who may submit what, what
// becomes of a submission, and who stands where.
//
// The store is the only truth, and several servers may share it. Submit returns
// once a submission's row is durable. The one server that has the Lead copies
// rows to its queue and records the outcomes, carries entries over to a
// challenge's new version, and measures a round's leaders again. Only the
// progress of a running job and the list of workers live in memory alone.
//
// Every method that takes a caller decides itself what they may see and do.
// An error for which Refused holds is worded for them. Any other is a failure of ours.
package contest

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

const defaultTick = 500 * time.Millisecond

// DefaultProofTolerance is about ten times what the proofs of one healthy device differ by.
const DefaultProofTolerance = 0.03

// Config is what an organiser decides.
type Config struct {
	// Catalog is the built-in challenges.
	Catalog challenge.Catalog
	// Device is the server's own, which becomes the competition's unless an organiser has chosen one. It may be zero.
	Device report.Device
	Limits Limits
	Retry  Retry
	// ProofTolerance is the share by which a worker's proof may miss its model's yardstick; 0 is the default.
	ProofTolerance float64
	Log            *slog.Logger
	// Observer may be nil, and Tell is nil unless there are other servers.
	Observer Observer
	Tell     func(Event)
	// Now is the clock; nil is the system's.
	Now func() time.Time
	// Tick is how often the rounds are looked at; 0 is twice a second.
	Tick time.Duration
	// SiteURL is where the site is reached. Register is the command that verifies a user here, unless an organiser has named another.
	SiteURL, Register string
}

// Contest is one competition, as one process has it open. Its methods may be called at the same time.
type Contest struct {
	cfg    Config
	store  Store
	live   *live
	news   bell
	adding *semaphore.Weighted
	// lead is nil unless this server gives out the jobs.
	lead  atomic.Pointer[Lead]
	fleet atomic.Pointer[fleet]

	rules atomic.Pointer[rules]
	// loading is held while the rules are read.
	loading    sync.Mutex
	tallies    tallies
	waiters    waiters
	lastTotals lastTotals

	catalog atomic.Pointer[catalog]
	// changing is held while a challenge is added or removed.
	changing sync.Mutex
}

// Open opens the competition in a store, whether or not other processes have. Nothing is judged until one of them has the Lead.
func Open(ctx context.Context, cfg Config, store Store) (*Contest, error) {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.Observer == nil {
		cfg.Observer = unobserved{}
	}
	cfg.Tick, cfg.ProofTolerance = cmp.Or(cfg.Tick, defaultTick), cmp.Or(cfg.ProofTolerance, DefaultProofTolerance)
	c := &Contest{
		cfg: cfg, store: store, live: newLive(), adding: semaphore.NewWeighted(addingAtOnce),
		tallies:    tallies{of: map[tallyKey]*tally{}},
		lastTotals: lastTotals{of: map[totalsKey]rememberedTotals{}},
	}
	_, err := c.presentRules(ctx)
	return c, err
}

// Check reports whether the store answers, and takes writes.
func (c *Contest) Check(ctx context.Context) error { return c.store.Check(ctx) }

// Now reads the competition's clock, so that a front end agrees with it on what is past.
func (c *Contest) Now() time.Time { return c.cfg.Now() }
