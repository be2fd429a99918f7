// Package judge is the judging protocol: it feeds a kernel fresh secret inputs,
// checks every launch, and times it, on any device. docs/judging.md has the
// steps and their reasons.
package judge

import (
	"errors"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

// Judge judges at one size of one challenge.
type Judge struct {
	device    device.Device
	challenge *challenge.Challenge
	problem   challenge.Problem
	// On a GPU, checkers see to every sample, and auditors stay unused, and so out of
	// reach, until the audit. The bench is ready before any entry is.
	checkers, auditors code
	bench              *bench
	// launch is the entry's, once there is one.
	launch explain.Launch
	hooks  Hooks
	// untimed has one launch of each kind checked. Such a Judge has no probe and no data.
	untimed bool
	// probe is empty unless a challenge is being checked.
	probe challenge.Probe
	// effort is nil except in a study, and bandRows is 0 unless that checks its outputs in bands.
	effort   *Effort
	bandRows int64
	// data is nil unless a user has given their own.
	data *challenge.Data
}

// Hooks let a caller follow the work.
type Hooks struct {
	Progress func(report.Progress)
	// Long is called at most once, when launches prove so long that few would
	// miss a disturbance. Sampling goes on when it returns.
	Long func()
	// Leave is called when a sample on a GPU has failed and the GPU is needed no more. An error follows.
	Leave func()
	// Spare is a CPU device, on which the causes of a wrong answer are tried.
	Spare device.Device
	// Deliver gets each buffer that a user's data asks for, row-major.
	Deliver func(name string, values challenge.Values)
}

// New readies a device for the problem. It needs no entry, so it can run before one arrives.
func New(d device.Device, c *challenge.Challenge, problem challenge.Problem) (*Judge, error) {
	j := &Judge{device: d, challenge: c, problem: problem}
	if !j.onGPU() {
		return j, nil
	}
	var err error
	if j.checkers, err = j.loadCode(); err != nil {
		return nil, err
	}
	if j.auditors, err = j.loadCode(); err != nil {
		return nil, err
	}
	if j.bench, err = j.newBench(nil); err != nil {
		return nil, err
	}
	return j, j.bench.rehearse()
}

// Close gives the device's memory back.
func (j *Judge) Close() error {
	if j.bench == nil {
		return nil
	}
	if j.bench.free(); j.effort != nil {
		return j.checkers.close()
	}
	return errors.Join(j.checkers.close(), j.auditors.close())
}

func (j *Judge) onGPU() bool { return j.device.Info().Kind == report.GPU }

// AdviseOnGrid returns a warning if the call's grid seems to count threads.
func (j *Judge) AdviseOnGrid(call entry.Call) []report.Finding {
	if call.Recording != nil {
		return nil
	}
	bulk := newBuffer(j.challenge, j.problem, j.challenge.Bulk(), nil)
	return explain.Launch{Shape: call.Shape, Code: call.Code}.GridOfThreads(bulk.elements(), bulk.width())
}

// Test proves a call right at another size, before Entry, or returns a *report.Rejection that says why it is wrong.
func (j *Judge) Test(module device.Module, problem challenge.Problem, call entry.Call, hooks Hooks) (err error) {
	aside := &Judge{
		device: j.device, challenge: j.challenge, problem: problem, checkers: j.checkers, auditors: j.auditors, untimed: true, effort: j.effort,
	}
	if j.onGPU() {
		if aside.bench, err = aside.newBench(nil); err != nil {
			return err
		}
		defer aside.bench.free()
	}
	// A test is over too soon for its stages to be worth telling.
	hooks.Progress = func(report.Progress) {}
	if _, err := aside.Entry(module, call, hooks); err != nil {
		return err
	}
	return module.Reset()
}

// Entry proves the call right and returns its time, or a *report.Rejection that says why it is wrong.
// It is the last use of a Judge that is no study.
func (j *Judge) Entry(module device.Module, call entry.Call, hooks Hooks) (Measurement, error) {
	j.launch, j.hooks = explain.Launch{Shape: call.Shape, Code: call.Code}, hooks
	m, err := j.measure(module, call, hooks)
	r, rejected := errors.AsType[*report.Rejection](err)
	if !rejected || r.Map != nil {
		return m, err
	}
	r.Findings = explain.TieToUnwritten(r.Findings)
	// A wrong block also shows as a stray access or a race, where no output is compared.
	if r.Verdict == report.WrongAnswer || r.Verdict == report.RuntimeError {
		output := j.challenge.FirstOutput()
		array := explain.Array{Name: j.challenge.Buffers[output].Name, Shape: j.problem.Shapes[output]}
		r.Findings = append(j.launch.WrongBlock(array), r.Findings...)
	}
	return m, err
}

func (j *Judge) measure(module device.Module, call entry.Call, hooks Hooks) (Measurement, error) {
	hooks.Progress(report.Progress{Stage: report.Running})
	module, free, err := withScratch(j.device, module, call, j.onGPU())
	defer free()
	if err != nil {
		return Measurement{}, err
	}
	if j.data != nil && j.bandRows > 0 {
		if err := j.leaveBands(); err != nil {
			return Measurement{}, err
		}
	}
	b := j.bench
	if j.onGPU() {
		b.turn(call.Transposed)
	} else {
		// The CPU device knows each buffer by its shape, which a transposed input changes.
		if b, err = j.newBench(call.Transposed); err != nil {
			return Measurement{}, err
		}
		defer b.free()
	}
	switch {
	case j.probe != "":
		return b.sampleSpoilt(module, call, hooks)
	case j.data != nil:
		return b.sampleGiven(module, call, hooks)
	case !j.onGPU():
		return b.sampleOnCPU(module, call, hooks)
	case j.untimed:
		return Measurement{}, b.checkEachKind(module, call)
	case j.effort != nil:
		return b.sampleBriefly(module, call)
	}
	m, err := b.sampleOnGPU(module, call, hooks)
	if err != nil {
		return Measurement{}, err
	}
	hooks.Progress(report.Progress{Stage: report.Checking})
	return m, b.audit()
}
