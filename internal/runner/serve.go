package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// ServeIfChild does a child's work and exits, if this process was started as
// one. Every program that uses a Runner calls it first, test binaries included.
func ServeIfChild() {
	if len(os.Args) != 3 || os.Args[1] != childCommand {
		return
	}
	events, err := divertStdout()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	p := &parent{requests: make(chan json.RawMessage, mostRequests), events: json.NewEncoder(events)}
	go p.listen()

	serve := serveJudge
	if role(os.Args[2]) == roleCompiler {
		serve = serveCompiler
	}
	last, err := serve(p)
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		last = event{Rejection: rejection}
	} else if err != nil {
		last = event{Failure: &failure{Message: err.Error(), NoGPU: errors.Is(err, ErrNoGPU)}}
	}
	// Closing the output tells the parent that it has all of it.
	muteStdout()
	_ = os.Stderr.Close()
	p.tell(last)
	os.Exit(0)
}

// parent is a child's end of the pipes.
type parent struct {
	requests chan json.RawMessage
	mu       sync.Mutex
	events   *json.Encoder
}

// listen passes requests on, and ends this process and its own children once the parent is gone.
func (p *parent) listen() {
	decoder := json.NewDecoder(os.Stdin)
	for {
		var request json.RawMessage
		if decoder.Decode(&request) != nil {
			self, _ := os.FindProcess(os.Getpid())
			killGroup(self)
			os.Exit(2)
		}
		p.requests <- request
	}
}

func receive[R request](p *parent) (R, error) {
	var r R
	err := json.Unmarshal(<-p.requests, &r)
	return r, err
}

func (p *parent) tell(e event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.events.Encode(e)
}

func (p *parent) progress(progress report.Progress) { p.tell(event{Progress: &progress}) }

// charge puts the time until the returned call on a clock other than ours.
func (p *parent) charge(c clock) (stop func()) {
	p.tell(event{Clock: c})
	return func() { p.tell(event{Clock: clockOurs}) }
}

func serveCompiler(p *parent) (event, error) {
	request, err := receive[compileRequest](p)
	if err != nil {
		return event{}, err
	}
	if err := limitMemory(request.MemoryBytes); err != nil {
		return event{}, fmt.Errorf("limiting the compiler's memory: %w", err)
	}
	defer p.charge(clockCompile)()
	result, err := request.Compiler.Compile(context.Background(), request.Entry, request.Arch)
	return event{Compiled: &result}, err
}

func serveJudge(p *parent) (event, error) {
	d, err := serveDevice(p)
	if err != nil {
		return event{}, err
	}
	problem, err := receive[problemRequest](p)
	if err != nil {
		return event{}, err
	}
	j, err := judge.New(d, problem.Challenge, problem.Problem)
	if err != nil {
		return event{}, err
	}
	// The baseline goes first: the entry is still compiling, and has had no chance to disturb it.
	var result timed
	if baseline, err := j.Baseline(); err == nil {
		result.Baseline = &baseline
	} else if !errors.Is(err, device.ErrNoLibrary) {
		return event{}, err
	}

	work, err := receive[entryRequest](p)
	if err != nil {
		return event{}, err
	}
	stop := p.charge(clockCompile)
	module, err := d.Load(work.Image)
	stop()
	if err != nil {
		return event{}, err
	}
	result.Entry, err = j.Entry(watched{module, p}, work.Call, p.progress)
	return event{Timed: &result}, err
}

// serveDevice describes the device before it opens it, so that compiling can start.
func serveDevice(p *parent) (device.Device, error) {
	request, err := receive[deviceRequest](p)
	if err != nil {
		return nil, err
	}
	chosen, err := request.Choice.find()
	if err != nil {
		return nil, err
	}
	p.tell(event{Found: &chosen})
	return openDevice(chosen.Info, request, p.progress)
}

// watched is an entry's module under the parent's time limit.
type watched struct {
	device.Module
	parent *parent
}

func (w watched) Time(p plan.Plan) (device.Timing, error) {
	defer w.parent.charge(clockLaunch)()
	// Every launch prints the same, so the first one's output is enough.
	defer muteStdout()
	return w.Module.Time(p)
}
