package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/report"
)

// inherited is all of the environment that a child sees, so that no token reaches an entry.
var inherited = []string{
	"PATH", "HOME", "SYSTEMROOT", "LD_LIBRARY_PATH", "GOMAXPROCS", "GOCOVERDIR", "NVCC_CCBIN",
	"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "CUDA_CACHE_PATH", "CUDA_CACHE_DISABLE",
}

// child is the parent's end of a child process.
type child struct {
	role     role
	cmd      *exec.Cmd
	requests chan []byte
	events   chan event
	output   *report.Capture
	// drained closes when the output is complete, stopped when the child is
	// told to end, and exited when it has, with all that it held released.
	drained, stopped, exited chan struct{}
	stop                     func()
}

func startChild(r role, outputBytes int) (*child, error) {
	executable, err := ownExecutable()
	if err != nil {
		return nil, fmt.Errorf("finding warpcup's own executable: %w", err)
	}
	cmd := exec.Command(executable, childCommand, string(r))
	cmd.Env = []string{}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	inOwnGroup(cmd)
	stdin, err1 := cmd.StdinPipe()
	stdout, err2 := cmd.StdoutPipe()
	stderr, err3 := cmd.StderrPipe()
	if err = errors.Join(err1, err2, err3); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the %s: %w", r, err)
	}

	c := &child{
		role: r, cmd: cmd, requests: make(chan []byte, mostRequests), events: make(chan event), output: report.NewCapture(outputBytes),
		drained: make(chan struct{}), stopped: make(chan struct{}), exited: make(chan struct{}),
	}
	c.stop = sync.OnceFunc(func() {
		killGroup(cmd.Process)
		close(c.stopped)
	})
	go c.writeRequests(stdin)
	go c.readEvents(stdout)
	go func() {
		_, _ = io.Copy(c.output, stderr)
		close(c.drained)
		<-c.stopped
		_ = cmd.Wait()
		close(c.exited)
	}()
	return c, nil
}

// writeRequests keeps a busy child from blocking its parent. A failed write shows in await, as the child's death.
func (c *child) writeRequests(stdin io.Writer) {
	for {
		select {
		case request := <-c.requests:
			_, _ = stdin.Write(request)
		case <-c.stopped:
			return
		}
	}
}

func (c *child) readEvents(stdout io.Reader) {
	defer close(c.events)
	decoder := json.NewDecoder(stdout)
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

type request interface {
	compileRequest | deviceRequest | problemRequest | entryRequest
}

func send[R request](c *child, r R) error {
	data, err := json.Marshal(r)
	if err != nil {
		return fmt.Errorf("encoding a request for the %s: %w", c.role, err)
	}
	c.requests <- append(data, '\n')
	return nil
}

// await returns the child's next answer. It is an error when the child rejects
// the entry, fails, dies, or stays on one clock past its deadline.
func (c *child) await(ctx context.Context, deadlines map[clock]deadline, progress func(report.Progress)) (event, error) {
	current, overdue := clockOurs, false
	timer := time.NewTimer(deadlines[current].after)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return event{}, ctx.Err()
		case <-timer.C:
			if overdue {
				return event{}, deadlines[current].err
			}
			// If this process was suspended, a timely answer is still in the pipe.
			overdue = true
			timer.Reset(100 * time.Millisecond)
		case e, alive := <-c.events:
			switch {
			case !alive:
				return event{}, c.death(current)
			case e.Clock != "":
				current, overdue = e.Clock, false
				timer.Reset(deadlines[current].after)
			case e.Progress != nil:
				progress(*e.Progress)
			case e.Rejection != nil:
				return event{}, e.Rejection
			case e.Failure != nil:
				return event{}, e.Failure
			default:
				return e, nil
			}
		}
	}
}

// death explains a child that ended with no answer. A compiler that crashes by
// itself would do so again on the same source; one killed from outside would not.
func (c *child) death(during clock) error {
	const grace = time.Second
	select {
	case <-c.drained:
	case <-time.After(grace):
	}
	c.stop()
	<-c.exited
	state := c.cmd.ProcessState
	if c.role == roleCompiler && during == clockCompile && crashed(state) {
		return &report.Rejection{Verdict: report.CompileError, Findings: []report.Finding{compiler.OutOfMemory()}}
	}
	return fmt.Errorf("the %s ended early (%s): %s", c.role, state, strings.TrimSpace(c.output.String()))
}

// finish ends the child and returns what it printed. It does not wait while the driver takes a context down.
func (c *child) finish() string {
	c.stop()
	<-c.drained
	return c.output.String()
}
