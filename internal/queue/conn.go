package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/warpcup/warpcup/internal/job"
)

// NATS answers with this status where nobody listens.
const statusHeader, noResponders = "Status", "503"

var (
	errNoLeader     = errors.New("no server gives out jobs at the moment")
	errDisconnected = errors.New("the connection to the server is lost")
	errNoAnswer     = errors.New("the server does not answer")
)

// Conn is the connection of one process's workers.
type Conn struct {
	version Version
	log     *slog.Logger
	process string
	// numbers are those of calls.
	numbers atomic.Int64
	// heard is when a message last came, or the connection was last given up.
	heard atomic.Pointer[time.Time]
	// refused ends with a job.Refusal.
	refused context.Context
	end     context.CancelCauseFunc

	nats           *nats.Conn
	subject, inbox string

	mu    sync.Mutex
	asked map[string]*question
}

type question struct {
	// alive is signalled by each part of a long answer.
	alive    chan struct{}
	answered chan reply
}

type reply struct {
	data []byte
	err  error
}

func newConn(version Version, log *slog.Logger) *Conn {
	c := &Conn{version: version, log: log, process: rand.Text(), asked: map[string]*question{}}
	c.heard.Store(new(time.Now()))
	c.refused, c.end = context.WithCancelCause(context.Background())
	return c
}

func (c *Conn) refuse(why job.Refusal) { c.end(why) }

func (c *Conn) connect(address string, name func() string, options ...nats.Option) (err error) {
	c.nats, err = nats.Connect(address, append(options,
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				c.refuse(job.Refusal(fmt.Sprintf("NATS must let this worker publish to %s%s and subscribe to %s%[2]s.>: %[4]v",
					fromWorker, name(), toWorker, err)))
			}
		}),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { c.failAll() }),
		nats.ClosedHandler(func(conn *nats.Conn) {
			c.refuse(job.Refusal(fmt.Sprint("NATS has closed the connection for good: ", conn.LastError())))
		}))...)
	if err != nil {
		return err
	}
	c.subject, c.inbox = fromWorker+name(), toWorker+name()+"."+c.process+"."
	parts := newAssembler(maxAnswerBytes)
	if _, err = c.nats.Subscribe(c.inbox+"*", func(msg *nats.Msg) { c.receive(msg, parts) }); err != nil {
		c.nats.Close()
	}
	return err
}

// Name is that of the token.
func (c *Conn) Name() string { return strings.TrimPrefix(c.subject, fromWorker) }

// Close follows that of every seat.
func (c *Conn) Close() { c.nats.Close() }

func (c *Conn) receive(msg *nats.Msg, parts *assembler) {
	c.heard.Store(new(time.Now()))
	var r reply
	if r.data, r.err = parts.add(msg); msg.Header.Get(statusHeader) == noResponders {
		r.err = errNoLeader
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch q := c.asked[msg.Subject]; {
	case q == nil:
	case len(r.data) == 0 && r.err == nil:
		select {
		case q.alive <- struct{}{}:
		default:
		}
	default:
		q.answered <- r
		delete(c.asked, msg.Subject)
	}
}

// giveUpIfSilent connects anew. A host that has died silently would otherwise be noticed only after the leases have run out.
func (c *Conn) giveUpIfSilent(span time.Duration) {
	if last := c.heard.Load(); time.Since(*last) > span && c.nats.IsConnected() && c.heard.CompareAndSwap(last, new(time.Now())) {
		// It fails only on a connection that is closed.
		_ = c.nats.ForceReconnect()
	}
}

func (c *Conn) failAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, q := range c.asked {
		q.answered <- reply{err: errDisconnected}
	}
	clear(c.asked)
}

func (c *Conn) send(what call, inbox string) error {
	what.Version, what.Process = c.version, c.process
	_, err := publish(c.nats, c.subject, inbox, what)
	if _, own := errors.AsType[unsendable](err); err != nil && !own {
		return errDisconnected
	}
	return err
}

// ask returns an answer, which may have its Unfit set, unless the server is silent for longer than patience.
func (c *Conn) ask(ctx context.Context, what call, patience time.Duration) (a answer, _ error) {
	if err := context.Cause(c.refused); err != nil {
		return a, err
	}
	q, inbox := &question{make(chan struct{}, 1), make(chan reply, 1)}, c.inbox+strconv.FormatInt(c.numbers.Add(1), 10)
	c.mu.Lock()
	c.asked[inbox] = q
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.asked, inbox)
	}()
	if err := c.send(what, inbox); err != nil {
		return a, err
	}
	for {
		select {
		case <-q.alive:
		case r := <-q.answered:
			return c.read(r)
		case <-time.After(patience):
			return a, errNoAnswer
		case <-c.refused.Done():
			return a, context.Cause(c.refused)
		case <-ctx.Done():
			return a, ctx.Err()
		}
	}
}

func (c *Conn) read(r reply) (a answer, err error) {
	if err = r.err; err == nil {
		err = json.Unmarshal(r.data, &a)
	}
	switch {
	case a.Refusal != "":
		c.refuse(a.Refusal)
		return a, a.Refusal
	case a.Error == errTooLong.Error():
		return a, unsendable{errTooLong}
	case a.Error != "":
		return a, errors.New(a.Error)
	}
	return a, err
}
