package contest

import (
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Event is what one server tells the others of a competition, as JSON. It only saves them time: any may be lost.
type Event struct {
	// Added is a new submission, for the server that leads.
	Added *Pending `json:"added,omitempty"`

	// Submission has come so far, or with no Progress is with no worker. Settled says that its row has changed.
	Submission job.ID           `json:"submission,omitempty"`
	Progress   *report.Progress `json:"progress,omitempty"`
	Settled    bool             `json:"settled,omitempty"`

	// Workers are all that there are.
	Workers *[]job.Worker `json:"workers,omitempty"`
}

// spread acts on an event here, and on the other servers.
func (c *Contest) spread(e Event) {
	c.Hear(e)
	if c.cfg.Tell != nil && (e.Added == nil || !c.Leads()) {
		c.cfg.Tell(e)
	}
}

// Hear acts on what Config.Tell was given on another server.
func (c *Contest) Hear(e Event) {
	switch l := c.lead.Load(); {
	case e.Added != nil && l != nil:
		l.lineUp(*e.Added)
	case e.Workers != nil && l == nil:
		c.Muster(*e.Workers)
	case e.Settled:
		c.live.settle(e.Submission)
	case e.Submission != 0:
		c.live.advance(e.Submission, e.Progress)
	}
}
