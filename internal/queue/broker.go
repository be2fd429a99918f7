package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/wait"
)

// Roster is told of the workers.
type Roster interface {
	// Admit is asked about each new proof. It returns a note for the worker's operator, or job.Unfit.
	Admit(context.Context, job.Worker) (note string, _ error)
	// Muster must not block.
	Muster([]job.Worker)
}

// Broker implements contest.Queue, and answers the workers.
type Broker struct {
	conn      *nats.Conn
	calls     *nats.Subscription
	version   Version
	leaseTime time.Duration
	roster    Roster
	log       *slog.Logger

	// ctx ends with Close, which waits for the tasks.
	ctx   context.Context
	stop  context.CancelFunc
	tasks sync.WaitGroup

	mu       sync.Mutex
	lines    map[report.Device]*line
	members  map[memberKey]*member
	leases   map[string]*grant
	draining bool
}

// OpenBroker starts an empty queue. Only one of a cluster's servers may have one open.
func (h *Hub) OpenBroker(roster Roster) (_ *Broker, err error) {
	b := &Broker{
		conn: h.cluster, version: h.cfg.Version, leaseTime: cmp.Or(h.cfg.LeaseTime, DefaultLeaseTime), roster: roster, log: h.cfg.Log,
		lines: map[report.Device]*line{}, members: map[memberKey]*member{}, leases: map[string]*grant{},
	}
	b.ctx, b.stop = context.WithCancel(context.Background())
	roster.Muster(nil)
	parts := newAssembler(maxCallBytes)
	if b.calls, err = b.conn.Subscribe(fromWorker+"*", func(msg *nats.Msg) { b.receive(msg, parts) }); err != nil {
		return nil, fmt.Errorf("listening to workers: %w", err)
	}
	b.tasks.Go(b.keepTime)
	return b, nil
}

// replier answers a call, and returns the bytes that took.
type replier func(answer) int

func (b *Broker) receive(msg *nats.Msg, parts *assembler) {
	name := strings.TrimPrefix(msg.Subject, fromWorker)
	reply := func(a answer) (bytes int) {
		// A worker chooses the subject, and must not have us publish where it may not.
		// It asks again for an answer that is lost.
		switch {
		case !strings.HasPrefix(msg.Reply, toWorker+name+"."):
		case a.coming:
			_ = msg.Respond(nil)
		default:
			bytes, _ = publish(b.conn, msg.Reply, "", a)
		}
		return bytes
	}
	data, err := parts.add(msg)
	if data == nil && err == nil {
		return
	}
	var c call
	if err == nil {
		// A field that has another type in another release does not keep the version from being read.
		err = json.Unmarshal(data, &c)
	}
	switch theirs, ours := c.Version, b.version; {
	case theirs.Format != 0 && (theirs.Format != ours.Format || theirs.Protocol != ours.Protocol):
		reply(answer{Refusal: job.Refusal(fmt.Sprintf("this worker is warpcup %.80s (protocol %d, job format %d), and the server is %s "+
			"(protocol %d, job format %d); run the server's release", theirs.Release, theirs.Protocol, theirs.Format,
			ours.Release, ours.Protocol, ours.Format))})
	case err != nil || theirs.Format == 0:
		reply(answer{Error: cmp.Or(err, errors.New("the call has no version")).Error()})
	default:
		b.answer(memberKey{processKey{name, c.Process}, c.Slot}, c, reply)
	}
}

// answer takes calls in their order, and leaves what needs the database to tasks.
func (b *Broker) answer(from memberKey, c call, reply replier) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ctx.Err() != nil {
		return
	}
	switch m := b.members[from]; {
	case c.Beat != nil:
		b.hearBeat(from, *c.Beat, reply)
	case c.Gone:
		b.dismiss(from.processKey)
	case c.Ticket != "":
		b.hearOfJob(m, c, reply)
	case c.Withdraw != 0 && m != nil:
		b.withdrawPoll(m, c.Withdraw)
	case c.Take != 0 && m != nil && m.takes() && len(m.polls) < mostPolls:
		m.polls = append(m.polls, poll{c.Take, reply, time.Now().Add(b.leaseTime / pollsPerLease)})
		b.match(m.Device)
	default:
		reply(answer{Stranger: true})
	}
}

// Enqueue implements contest.Queue.
func (b *Broker) Enqueue(wanted job.Order) (withdraw func() bool) {
	o := &order{Order: wanted}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lineUp(o, false)
	return func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		waited := o.place != nil
		if waited {
			b.lines[o.Device].remove(o)
		}
		return waited
	}
}

func (b *Broker) lineUp(o *order, first bool) {
	if b.lines[o.Device] == nil {
		b.lines[o.Device] = &line{owners: map[int64]*owner{}}
	}
	b.lines[o.Device].add(o, first)
	b.match(o.Device)
}

// match gives each order that waits to the worker who has the fewest jobs.
func (b *Broker) match(device report.Device) {
	l := b.lines[device]
	for l != nil && !b.draining {
		if l.suspects.Len() > 0 {
			if m := b.idlest(device, b.holdingSuspects()); m != nil {
				b.grant(m, l.next(true))
				continue
			}
		}
		if l.turns.Len() == 0 {
			return
		}
		m := b.idlest(device, nil)
		if m == nil {
			return
		}
		b.grant(m, l.next(false))
	}
}

func (b *Broker) idlest(device report.Device, except map[processKey]bool) (idlest *member) {
	for _, m := range b.members {
		if len(m.polls) > 0 && m.admitted && m.Device == device && !except[m.key.processKey] && (idlest == nil || m.Jobs < idlest.Jobs) {
			if idlest = m; m.Jobs == 0 {
				break
			}
		}
	}
	return idlest
}

func (b *Broker) holdingSuspects() map[processKey]bool {
	holders := map[processKey]bool{}
	for _, g := range b.leases {
		if g.order.Suspect {
			holders[g.member.key.processKey] = true
		}
	}
	return holders
}

// keepTime ends what has run out. Silence counts against no worker while the fault may be this server's.
func (b *Broker) keepTime() {
	const ticksPerLease = 20
	tick := min(b.leaseTime/ticksPerLease, time.Second)
	for last := time.Now(); wait.For(b.ctx, tick); {
		b.mu.Lock()
		now := time.Now()
		if deaf := now.Sub(last); deaf > b.leaseTime/beatsPerLease || !b.conn.IsConnected() {
			b.forgive(deaf)
		}
		last = now
		b.expireLeases(now)
		b.expireMembers(now)
		b.muster()
		b.mu.Unlock()
	}
}

// Drain gives out no more jobs, and waits for those that workers have, until ctx ends.
func (b *Broker) Drain(ctx context.Context) {
	for {
		b.mu.Lock()
		b.draining = true
		held := len(b.leases)
		b.mu.Unlock()
		if held == 0 || !wait.For(ctx, 10*time.Millisecond) {
			return
		}
	}
}

// Close forgets all orders and leases.
func (b *Broker) Close() {
	// It fails only where the connection is closed, and the subscription with it.
	_ = b.calls.Unsubscribe()
	b.mu.Lock()
	b.stop()
	b.draining = true
	for _, m := range b.members {
		m.endPolls()
	}
	b.mu.Unlock()
	b.tasks.Wait()
}
