package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/sandbox"
)

// judging is the state of a judging child.
type judging struct {
	*parent
	wanted  *deviceRequest
	device  device.Device
	problem *problemRequest
	judge   *judge.Judge
}

func serveJudge(p *parent) (event, error) {
	j := judging{parent: p, wanted: (<-p.requests).Device}
	// The device is described before it is opened, so that compiling can start.
	chosen, err := j.wanted.Choice.find()
	if err != nil {
		return event{}, err
	}
	chosen.Attributes = chosen.Info.Attributes
	p.tell(event{Found: &chosen})
	if j.device, err = openDevice(chosen.Info, *j.wanted, p.progress); err != nil {
		return event{}, err
	}
	for {
		var answer event
		switch r := <-p.requests; {
		case r.Problem != nil:
			answer, err = j.pose(r.Problem)
		case r.Prove:
			answer.Done = &done{}
		case r.Baseline:
			answer, err = j.baseline()
		default:
			return j.entry(r.Entry)
		}
		if err != nil {
			return event{}, err
		}
		p.tell(answer)
	}
}

func (j *judging) hooks() judge.Hooks {
	return judge.Hooks{
		Progress: j.progress,
		Long: func() {
			j.tell(event{Long: true})
			<-j.requests
		},
		Leave: func() { j.tell(event{Left: true}) },
		Spare: cpu.New(cpu.Config{}),
	}
}

func (j *judging) pose(problem *problemRequest) (_ event, err error) {
	if j.judge != nil {
		if err := j.judge.Close(); err != nil {
			return event{}, err
		}
	}
	j.problem = problem
	j.judge, err = judge.New(j.device, problem.Challenge, problem.Problem)
	return event{Done: &done{}}, err
}

func (j *judging) baseline() (event, error) {
	timed, err := j.judge.Baseline(j.hooks())
	if errors.Is(err, device.ErrNoLibrary) {
		return event{Done: &done{}}, nil
	}
	return event{Timed: &timed}, err
}

func (j *judging) entry(work *entryRequest) (event, error) {
	if err := j.limitMemory(); err != nil {
		return event{}, fmt.Errorf("limiting the judge's memory: %w", err)
	}
	module, call, err := j.load(work)
	if err != nil {
		return event{}, err
	}
	code, err := module.MachineCode(call.Symbol)
	if err != nil {
		return event{}, err
	}
	fingerprint := sha256.Sum256(fmt.Append(code, call.Shape, call.Sizes, call.Transposed))
	j.tell(event{Loaded: &loaded{Fingerprint: fmt.Sprintf("%x", fingerprint[:16]), GridAdvice: j.judge.AdviseOnGrid(call)}})

	<-j.requests
	j.judge.Spoil(work.Probe)
	timed, err := j.judge.Entry(watched{module, j.parent}, call, j.hooks())
	return event{Timed: &timed}, err
}

func (j *judging) limitMemory() error {
	// The driver and the runtime come before any entry, and the CPU device's memory is the host's.
	own := int64(1 << 30)
	if info := j.device.Info(); info.Kind == report.CPU {
		own += info.MemoryBytes
	}
	return sandbox.LimitMemory(own + judge.HostBytes(j.problem.Challenge, j.problem.Problem) + j.wanted.MemoryBytes)
}

// load reads and assembles the entry's code, under the compiler's limits.
func (j *judging) load(work *entryRequest) (device.Module, entry.Call, error) {
	image := work.image()
	stop := j.charge(clockCompile)
	call, err := work.Entry.Bind(image.PTX, j.problem.Challenge, j.problem.Problem.Size, j.device.Info().Limits)
	stop()
	if err != nil {
		return nil, call, err
	}
	j.tell(event{Bound: &report.Launch{Kernel: call.Name, Block: call.Shape.Block, Grid: call.Shape.Grid, SharedBytes: call.Shape.Shared}})
	defer j.charge(clockCompile)()
	module, err := j.device.Load(image)
	return module, call, err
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
