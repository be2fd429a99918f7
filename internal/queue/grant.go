package queue

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

// slowestByte is the time that a byte of a job is given to reach its worker.
const slowestByte = 20 * time.Microsecond

// grant is the broker's side of a lease.
type grant struct {
	ticket string
	order  *order
	member *member
	poll   int64
	// version is that of the job's challenge.
	version string
	ends    time.Time
	// held says that the worker has shown the ticket. Until then the job may have gone to one that was dead already.
	held bool
	// busy says that a task has it, and that it does not run out meanwhile.
	busy bool
}

func (b *Broker) grant(m *member, o *order) {
	p := m.polls[0]
	g := &grant{ticket: rand.Text(), order: o, member: m, poll: p.number, busy: true}
	m.polls, b.leases[g.ticket] = m.polls[1:], g
	m.Jobs++
	b.tasks.Go(func() { b.handOver(g, p.reply) })
}

func (b *Broker) handOver(g *grant, reply replier) {
	defer keepWaiting(reply)()
	j, err := g.order.Load(b.ctx)
	if err != nil {
		var a answer
		if errors.Is(err, job.ErrObsolete) {
			b.locked(func() { b.end(g) })
		} else if !b.settleOrTakeBack(g, job.Outcome{Failure: err.Error()}) {
			a.Error = errDatabase
		}
		reply(a)
		return
	}
	wanted := false
	b.locked(func() {
		g.version, g.busy, g.ends = j.Challenge.Version, false, time.Now().Add(partsLife)
		if wanted = g.poll != 0 && b.members[g.member.key] == g.member; !wanted {
			b.giveBack(g)
		}
	})
	if wanted {
		bytes := reply(answer{Job: &j, Ticket: g.ticket})
		b.locked(func() {
			if !g.held {
				g.ends = time.Now().Add(b.leaseTime/pollsPerLease + time.Duration(bytes)*slowestByte)
			}
		})
	}
}

// keepWaiting tells a worker that its answer is coming, for as long as a large job takes to read and to pack.
func keepWaiting(reply replier) (stop func()) {
	var stopped atomic.Bool
	var tell func()
	tell = func() {
		if !stopped.Load() {
			reply(answer{coming: true})
			time.AfterFunc(longestPause, tell)
		}
	}
	first := time.AfterFunc(longestPause, tell)
	return func() {
		stopped.Store(true)
		first.Stop()
	}
}

func (b *Broker) locked(work func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	work()
}

func (b *Broker) withdrawPoll(m *member, number int64) {
	m.polls = slices.DeleteFunc(m.polls, func(p poll) bool { return p.number == number })
	b.takeBack(func(g *grant) bool {
		withdrawn := g.member == m && g.poll == number && !g.held
		if withdrawn {
			g.poll = 0
		}
		return withdrawn
	})
}

// renew returns the tickets that are not, or no longer, the worker's.
func (b *Broker) renew(m *member, tickets []string) (void []string) {
	for _, ticket := range tickets {
		if g := b.leases[ticket]; g != nil && g.member == m {
			m.seen = time.Now()
			g.held, g.ends = true, m.seen.Add(b.leaseTime)
		} else {
			void = append(void, ticket)
		}
	}
	return void
}

func (b *Broker) hearOfJob(m *member, c call, reply replier) {
	if void := b.renew(m, []string{c.Ticket}); void != nil {
		if c.Outcome != nil && m != nil {
			b.log.Info("an outcome came after its lease had ended, and is dropped", "worker", m.String())
		}
		reply(answer{Void: void})
		return
	}
	switch g := b.leases[c.Ticket]; {
	case g.busy:
		reply(answer{Error: "the outcome is being recorded"})
	case c.Outcome != nil:
		g.busy = true
		b.tasks.Go(func() {
			if b.settle(g, *c.Outcome) {
				reply(answer{})
				return
			}
			// The worker keeps the outcome, and the lease.
			b.locked(func() { g.busy, g.ends = false, time.Now().Add(b.leaseTime) })
			reply(answer{Error: errDatabase})
		})
	case c.Release:
		b.giveBack(g)
		reply(answer{})
	case c.Progress != nil && g.order.Progress != nil:
		c.Progress.Stage = c.Progress.Stage[:min(len(c.Progress.Stage), 80)]
		g.order.Progress(c.Progress)
	}
}

// settle reports whether the outcome is recorded, and the lease at an end.
func (b *Broker) settle(g *grant, o job.Outcome) bool {
	b.locked(func() { o.ChallengeVersion, o.Worker = g.version, g.member.String() })
	if err := g.order.Settle(b.ctx, o); err != nil {
		if b.ctx.Err() == nil {
			b.log.Error("an outcome could not be recorded, and is tried again", "worker", o.Worker, "error", err)
		}
		return false
	}
	b.locked(func() { b.end(g) })
	return true
}

func (b *Broker) settleOrTakeBack(g *grant, o job.Outcome) bool {
	settled := b.settle(g, o)
	if !settled {
		b.locked(func() { b.giveBack(g) })
	}
	return settled
}

func (b *Broker) end(g *grant) {
	delete(b.leases, g.ticket)
	if g.member.Jobs--; g.order.Suspect {
		for device := range b.lines {
			b.match(device)
		}
	}
}

func (b *Broker) giveBack(g *grant) {
	b.end(g)
	if g.order.Progress != nil {
		g.order.Progress(nil)
	}
	b.lineUp(g.order, true)
}

func (b *Broker) takeBack(which func(*grant) bool) {
	var taken []*grant
	for _, g := range b.leases {
		if which(g) && !g.busy {
			taken = append(taken, g)
		}
	}
	for _, g := range taken {
		b.giveBack(g)
	}
}

// expireLeases holds against a job only a worker that had it, and that has said nothing since.
func (b *Broker) expireLeases(now time.Time) {
	b.takeBack(func(g *grant) bool {
		if g.busy || now.Before(g.ends) {
			return false
		}
		m := g.member
		m.endPolls()
		if silent := now.Sub(m.seen); g.held && silent > b.leaseTime/2 {
			// From here its ticket is void, whatever the task comes to.
			delete(b.leases, g.ticket)
			g.busy = true
			lost := job.Outcome{Lost: true, Failure: fmt.Sprintf("the worker %s went silent with it", m)}
			b.tasks.Go(func() { b.settleOrTakeBack(g, lost) })
		}
		return true
	})
}

// forgive adds a span in which nothing could be heard to every worker's time.
func (b *Broker) forgive(deaf time.Duration) {
	for _, g := range b.leases {
		g.ends = g.ends.Add(deaf)
	}
	for _, m := range b.members {
		m.seen = m.seen.Add(deaf)
	}
}
