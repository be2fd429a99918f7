package contest

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/warpcup/warpcup/internal/wait"
)

// Changed returns a channel that is closed at the next change to a board, a round, a setting or
// the announcements. Take it before reading what it is to keep current. It may wake for nothing.
func (c *Contest) Changed() <-chan struct{} { return c.news.listen() }

// moment is what of a round changes with the clock.
type moment struct {
	phase  Phase
	frozen bool
}

// watched is what Watch saw last.
type watched struct {
	revision int64
	attempt  AttemptID
	rounds   map[RoundID]moment
}

// Watch notices what the clock and other processes change, until ctx ends.
func (c *Contest) Watch(ctx context.Context) {
	var last watched
	c.everyTick(ctx, "the rounds could not be looked at", func() error {
		r, err := c.presentRules(ctx)
		if err != nil {
			return err
		}
		now, seen := c.cfg.Now(), watched{revision: r.revision, rounds: map[RoundID]moment{}}
		l := c.lead.Load()
		// The server that leads records every attempt itself.
		if l == nil {
			if seen.attempt, err = c.store.LastAttempt(ctx); err != nil {
				return err
			}
		}
		for _, round := range r.rounds {
			seen.rounds[round.ID] = moment{round.phaseAt(now), round.frozenAt(now)}
			if was := last.rounds[round.ID]; was != seen.rounds[round.ID] {
				if err := c.noteMoment(ctx, round, seen.rounds[round.ID]); err != nil {
					return err
				}
			}
		}
		if l != nil && seen.revision != last.revision {
			// A request, a disqualification or a new round may each call for an entry to be judged again.
			l.stale.add(c.openNames()...)
			l.unhoused.add(c.openNames()...)
		}
		if seen.revision != last.revision || seen.attempt != last.attempt || !maps.Equal(seen.rounds, last.rounds) {
			c.news.ring()
		}
		last = seen
		return nil
	})
}

func (c *Contest) noteMoment(ctx context.Context, r Round, m moment) error {
	n := Notice{Round: r.ID}
	switch {
	case m.phase == Ended && !r.Thawed:
		n.Kind, n.At = RoundClosed, r.Closes
	case m.phase == Running && m.frozen:
		n.Kind, n.At = RoundFrozen, r.Freezes
	case m.phase == Running:
		n.Kind, n.At = RoundOpened, r.Opens
	default:
		return nil
	}
	n.Key = fmt.Sprintf("%s %d %d", n.Kind, r.ID, n.At.Unix())
	return c.store.Transact(ctx, func(tx Tx) error { return tx.Announce(ctx, n) })
}

// everyTick logs a failure, and then waits longer each time, up to longest.
func (c *Contest) everyTick(ctx context.Context, failure string, work func() error) {
	const longest = 10 * time.Second
	pause := c.cfg.Tick
	for {
		if err := work(); err != nil && ctx.Err() == nil {
			c.cfg.Log.Error(failure, "error", err)
			pause = min(2*pause, longest)
		} else {
			pause = c.cfg.Tick
		}
		if !wait.For(ctx, pause) {
			return
		}
	}
}
