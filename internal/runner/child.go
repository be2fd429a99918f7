package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/sandbox"
)

// child is the parent's end of a child process. One goroutine at a time talks to it.
type child struct {
	role     role
	cmd      *sandbox.Command
	requests chan []byte
	events   chan event
	output   *report.Capture
	// drained closes when the output is complete, stopped when the child is
	// told to end, and exited when it has, with all that it held released.
	drained, stopped, exited chan struct{}
	stop                     func()
	// problem is the key of the one that a judging child is ready for.
	problem string
	// gaveUp says that the child itself has rejected its entry, and so runs nothing more of it. With goesOn it takes another.
	gaveUp, goesOn bool
	// crashed says that its output ends in the runtime's last words.
	crashed bool
}

// bounds are the most that is kept of a child's output, and read of its events.
type bounds struct {
	outputBytes int
	eventBytes  int64
}

func startChild(r role, s sandbox.Sandbox, q quarters, most bounds) (*child, error) {
	cmd, err := s.Command(q.Policy, childCommand, string(r))
	if err != nil {
		return nil, fmt.Errorf("starting the %s: %w", r, err)
	}
	cmd.Env = q.environment
	// The child's ends are closed here once it has them, so that its death shows as the end of ours.
	theirRequests, requests, err1 := channel()
	events, theirEvents, err2 := channel()
	output, theirOutput, err3 := channel()
	defer closeAll(theirRequests, theirEvents, theirOutput)
	if err = errors.Join(err1, err2, err3); err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = theirRequests, theirEvents, theirOutput
		err = cmd.Start()
	}
	if err != nil {
		closeAll(requests, events, output)
		cmd.Release()
		return nil, fmt.Errorf("starting the %s: %w", r, err)
	}

	c := &child{
		role: r, cmd: cmd, requests: make(chan []byte, 1), events: make(chan event), output: report.NewCapture(most.outputBytes),
		drained: make(chan struct{}), stopped: make(chan struct{}), exited: make(chan struct{}),
	}
	c.stop = sync.OnceFunc(func() {
		cmd.Kill()
		close(c.stopped)
	})
	go c.writeRequests(requests)
	go c.readEvents(io.LimitReader(events, most.eventBytes))
	go func() {
		_, _ = io.Copy(c.output, output)
		close(c.drained)
		<-c.stopped
		_ = cmd.Wait()
		closeAll(requests, events, output)
		cmd.Release()
		close(c.exited)
	}()
	return c, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// writeRequests keeps a busy child from blocking its parent. A failed write shows in await, as the child's death.
func (c *child) writeRequests(to io.Writer) {
	for {
		select {
		case request := <-c.requests:
			_, _ = to.Write(request)
		case <-c.stopped:
			return
		}
	}
}

func (c *child) readEvents(from io.Reader) {
	defer close(c.events)
	decoder := json.NewDecoder(from)
	for {
		var e event
		if decoder.Decode(&e) != nil {
			return
		}
		select {
		case c.events <- e:
		case <-c.stopped:
			return
		}
	}
}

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

// finish ends the child and returns what it printed. It does not wait while the driver takes a context down.
func (c *child) finish() string {
	c.stop()
	<-c.drained
	return c.output.String()
}

// dismiss ends the child, and waits until its scratch folder is gone where that is on the host's disk.
func (c *child) dismiss() {
	c.stop()
	if c.cmd.LeavesFiles() {
		<-c.exited
	}
}
