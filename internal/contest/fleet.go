package contest

import (
	"context"
	"maps"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// fleetLife is how long a server that does not lead believes the last list of workers.
const fleetLife = 5 * time.Second

// fleet is the workers at one moment. It is never changed.
type fleet struct {
	workers []job.Worker
	served  map[report.Device]bool
	at      time.Time
}

func (f *fleet) serve(device report.Device) bool {
	return f.served[device] || device == report.Device{} && len(f.served) > 0
}

// Muster takes the list of all workers. The queue calls it at each change of state, and else every second or so.
func (c *Contest) Muster(workers []job.Worker) {
	f := &fleet{workers: workers, served: map[report.Device]bool{}, at: time.Now()}
	for _, w := range workers {
		if w.State.Serves() {
			f.served[w.Device] = true
		}
	}
	before := c.workers()
	c.fleet.Store(f)
	// A server that does not lead may never have heard how some jobs ended.
	if len(workers) == 0 && len(before.workers) > 0 {
		c.live.forgetProgress()
	} else if !maps.Equal(before.served, f.served) {
		c.live.nudge()
	}
}

// workers has no time where no server is known to lead.
func (c *Contest) workers() *fleet {
	if f := c.fleet.Load(); f != nil && (c.Leads() || time.Since(f.at) < fleetLife) {
		return f
	}
	return &fleet{}
}

// ShareWorkers tells the other servers of the workers, until ctx ends.
func (l *Lead) ShareWorkers(ctx context.Context) {
	l.everyTick(ctx, "", func() error {
		workers := append([]job.Worker{}, l.workers().workers...)
		l.cfg.Tell(Event{Workers: &workers})
		return nil
	})
}
