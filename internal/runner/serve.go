package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/sandbox"
)

var servers = map[role]func(*parent) (event, error){
	roleCompiler: serveCompiler, roleJudge: serveJudge, roleReplay: serveReplay, roleProfiled: serveProfiled,
}

// ServeIfChild does a child's work and exits, if this process was started as
// one. Every program that uses a Runner calls it first, test binaries included.
func ServeIfChild() {
	sandbox.EnterIfAsked()
	if len(os.Args) != 3 || os.Args[1] != childCommand || servers[role(os.Args[2])] == nil {
		return
	}
	events, err := divertStdout()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	p := &parent{requests: make(chan request, 1), events: json.NewEncoder(events)}
	go p.listen()

	last, err := servers[role(os.Args[2])](p)
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		last = event{Rejection: rejection}
	} else if err != nil {
		last = event{Failure: &failure{Message: err.Error(), NoGPU: errors.Is(err, ErrNoGPU), NoRoom: errors.Is(err, device.ErrNoRoom)}}
	}
	// Closing the output tells the parent that it has all of it.
	muteStdout()
	_ = os.Stderr.Close()
	p.tell(last)
	// The parent chooses the moment at which a context is taken down.
	select {}
}

// parent is a child's end of the pipes.
type parent struct {
	requests chan request
	mu       sync.Mutex
	events   *json.Encoder
}

// listen passes requests on, and ends this process and its own children once the parent is gone.
func (p *parent) listen() {
	decoder := json.NewDecoder(os.Stdin)
	for {
		var r request
		if decoder.Decode(&r) != nil {
			sandbox.Quit()
		}
		p.requests <- r
	}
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
