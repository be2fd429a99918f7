package runner

import (
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/challenge"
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
			answer, err = timedOrLacking(j.judge.Baseline(j.hooks()))
		case r.Vendor != nil:
			j.judge.Spend(r.Vendor.Effort)
			j.judge.Give(r.Vendor.Data)
			answer, err = goingOn(timedOrLacking(j.judge.Vendor(r.Vendor.Baseline, r.Vendor.Tolerance, j.hooks())))
		case j.problem.Study:
			j.judge.Spend(*r.Entry.Effort)
			answer, err = goingOn(j.entry(r.Entry))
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
		Leave:   func() { j.tell(event{Left: true}) },
		Spare:   cpu.New(cpu.Config{}),
		Deliver: func(name string, values challenge.Values) { j.tell(event{Buffer: &delivered{name, values}}) },
	}
}

func (j *judging) pose(problem *problemRequest) (_ event, err error) {
	if j.judge != nil {
		if err := j.judge.Close(); err != nil {
			return event{}, err
		}
	}
	ready := judge.New
	if j.problem = problem; problem.Study {
		ready = judge.NewStudy
	}
	j.judge, err = ready(j.device, problem.Challenge, problem.Problem)
	return event{Done: &done{}}, err
}

// goingOn makes an answer of a rejection that leaves the device sound, as one for a stray write may not.
func goingOn(answer event, err error) (event, error) {
	if r, ok := errors.AsType[*report.Rejection](err); ok && r.Verdict != report.RuntimeError && r.Verdict != report.TimeLimit {
		return event{Rejection: r, GoesOn: true}, nil
	}
	return answer, err
}

func timedOrLacking(timed judge.Measurement, err error) (event, error) {
	if errors.Is(err, device.ErrNoLibrary) {
		return event{Done: &done{}}, nil
	}
	return event{Timed: &timed}, err
}

// bound is a trial that the entry can run.
type bound struct {
	turned
	call entry.Call
}

func (j *judging) entry(work *entryRequest) (event, error) {
	if err := j.limitMemory(); err != nil {
		return event{}, fmt.Errorf("limiting the judge's memory: %w", err)
	}
	stop := j.charge(clockCompile)
	code, err := work.Entry.With(work.image().PTX)
	if err != nil {
		return event{}, err
	}
	trials, unfit, err := j.bind(code, work)
	if err != nil {
		return event{}, err
	}
	module, err := j.device.Load(work.image())
	if err != nil {
		return event{}, err
	}
	if j.problem.Study {
		defer module.Close()
	}
	if err := describeKernels(code, module, trials); err != nil {
		return event{}, err
	}
	tests, ranked := trials[:len(trials)-1], trials[len(trials)-1]
	fingerprint, err := fingerprintOf(module, ranked.call)
	if err != nil {
		return event{}, err
	}
	stop()
	j.tell(event{Loaded: &loaded{Unfit: unfit, Fingerprint: fingerprint, GridAdvice: j.judge.AdviseOnGrid(ranked.call)}})

	<-j.requests
	for _, test := range tests {
		j.tell(event{Turned: &test.turned})
		if err := j.judge.Test(watched{module, j.parent, false}, work.Trials[test.Trial].Problem, test.call, j.hooks()); err != nil {
			return event{}, err
		}
	}
	j.tell(event{Turned: &ranked.turned})
	j.judge.Spoil(work.Probe)
	j.judge.Give(work.Data)
	timed, err := j.judge.Entry(watched{module, j.parent, true}, ranked.call, j.hooks())
	if gpu, ok := module.(interface{ Lapped() device.Module }); ok && err == nil && work.Laps && ranked.call.Recording != nil {
		timed.StepsUS, err = j.judge.Laps(watched{gpu.Lapped(), j.parent, true}, ranked.call)
	}
	return event{Timed: &timed}, err
}

// bind starts with the last trial, so that a fault of every size is told at that one.
func (j *judging) bind(code *entry.Compiled, work *entryRequest) (trials []bound, unfit []int, err error) {
	one := func(index int) (b bound, err error) {
		b.Trial = index
		if b.call, err = work.Trials[index].bind(code, work.Challenge, j.device.Info().Limits); err == nil {
			b.Launch, b.Plan = code.Summary(b.call)
		}
		return b, err
	}
	last := len(work.Trials) - 1
	ranked, err := one(last)
	if err != nil {
		return nil, nil, err
	}
	j.tell(event{Turned: &ranked.turned})
	for index := range last {
		switch test, err := one(index); {
		case errors.Is(err, entry.ErrUnfit):
			unfit = append(unfit, index)
		case err != nil:
			j.tell(event{Turned: &test.turned})
			return nil, nil, err
		default:
			trials = append(trials, test)
		}
	}
	return append(trials, ranked), unfit, nil
}

func (j *judging) limitMemory() error {
	// The driver and the runtime come before any entry, and the CPU device's memory is the host's.
	own := int64(1 << 30)
	if info := j.device.Info(); info.Kind == report.CPU {
		own += info.MemoryBytes
	}
	return sandbox.LimitMemory(own + judge.HostBytes(j.problem.Challenge, j.problem.Problem) + j.wanted.MemoryBytes)
}

// watched is an entry's module under the parent's time limit.
type watched struct {
	device.Module
	parent *parent
	// repeated says that more launches of the same size follow.
	repeated bool
}

func (w watched) Time(p plan.Plan) (device.Timing, error) {
	defer w.parent.charge(clockLaunch)()
	// Every launch prints the same, so the first one's output is enough.
	if w.repeated {
		defer muteStdout()
	}
	return w.Module.Time(p)
}
