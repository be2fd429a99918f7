package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/report"
)

// send does not block, as long as each request is answered before the next.
func (c *child) send(r request) error {
	data, err := json.Marshal(r)
	if err != nil {
		return fmt.Errorf("encoding a request for the %s: %w", c.role, err)
	}
	select {
	case c.requests <- append(data, '\n'):
		return nil
	default:
		return fmt.Errorf("the %s does not read its requests", c.role)
	}
}

// watch is how a parent waits for an answer.
type watch struct {
	deadlines map[clock]deadline
	progress  func(report.Progress)
	// turned is nil unless an entry is being judged.
	turned func(turned)
	// deliver is nil unless a user's data may ask for buffers.
	deliver func(name string, values challenge.Values)
}

// ask sends a request and returns the one answer that may follow it.
func ask[A any](ctx context.Context, c *child, r request, w watch, answer func(event) *A) (*A, error) {
	if err := c.send(r); err != nil {
		return nil, err
	}
	return expect(ctx, c, w, answer)
}

func expect[A any](ctx context.Context, c *child, w watch, answer func(event) *A) (*A, error) {
	e, err := c.await(ctx, w)
	if err != nil {
		return nil, err
	}
	if answer(e) == nil {
		return nil, c.outOfTurn()
	}
	return answer(e), nil
}

func isDone(e event) *done { return e.Done }

func (c *child) outOfTurn() error { return fmt.Errorf("the %s spoke out of turn", c.role) }

// await returns the child's next answer. It is an error when the child rejects
// the entry, fails, dies, or stays on one clock past its deadline.
func (c *child) await(ctx context.Context, w watch) (event, error) {
	current, overdue := clockOurs, false
	timer := time.NewTimer(w.deadlines[current].after)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return event{}, ctx.Err()
		case <-timer.C:
			if overdue {
				return event{}, w.deadlines[current].err
			}
			// If this process was suspended, a timely answer is still in the pipe.
			overdue = true
			timer.Reset(100 * time.Millisecond)
		case e, alive := <-c.events:
			_, knownClock := w.deadlines[e.Clock]
			switch {
			case !alive && ctx.Err() != nil:
				// A child that ends with ctx has not died.
				return event{}, ctx.Err()
			case !alive:
				return event{}, c.death(current, w.deadlines[current].hungry)
			case knownClock:
				current, overdue = e.Clock, false
				timer.Reset(w.deadlines[current].after)
			case e.Progress != nil:
				w.progress(*e.Progress)
			case e.Turned != nil && w.turned != nil:
				w.turned(*e.Turned)
			case e.Buffer != nil && w.deliver != nil:
				w.deliver(e.Buffer.Name, e.Buffer.Values)
			case e.Rejection != nil && !e.Rejection.Verdict.Rejects():
				return event{}, c.outOfTurn()
			case e.Rejection != nil:
				c.gaveUp, c.goesOn = true, e.GoesOn
				return event{}, e.Rejection
			case e.Failure != nil:
				return event{}, e.Failure
			default:
				return e, nil
			}
		}
	}
}

// These match the end of a process that ran out of memory, and of one whose C library or stack failed too. An
// exit status says too little: NVRTC, and the first process of a namespace, exit when they are told to stop.
var (
	// The collector does not check that it got memory for a spanQueue, and faults there.
	starved = regexp.MustCompile(`(?m)^(?:runtime/cgo: pthread_create failed|fatal error: .*(?:out of memory|cannot allocate)|` +
		`goroutine 0 .*\nruntime\.\(\*spanQueue\))`)
	crash = regexp.MustCompile(`(?m)^(?:signal: (?:segmentation|aborted|bus)|SIG(?:SEGV|ABRT|BUS|ILL|FPE):|` +
		`fatal error: .*stack overflow)|` + starved.String())
)

// death explains a child that ended with no answer. One that crashes by itself
// over an entry's code would do so again; one killed from outside would not.
func (c *child) death(during clock, hungry error) error {
	const grace = time.Second
	select {
	case <-c.drained:
	case <-time.After(grace):
	}
	c.stop()
	<-c.exited
	state, lastWords := c.cmd.ProcessState, strings.TrimSpace(c.output.String())
	if during == clockCompile && crash.MatchString(state.String()+"\n"+lastWords) {
		return &report.Rejection{Verdict: report.CompileError, Findings: []report.Finding{compiler.OutOfMemory()}}
	}
	if hungry != nil && starved.MatchString(lastWords) {
		c.crashed = true
		return hungry
	}
	return fmt.Errorf("the %s ended early (%s): %s", c.role, state, lastWords)
}
