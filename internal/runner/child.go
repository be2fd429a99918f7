package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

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
