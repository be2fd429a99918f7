package runner

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/serial"
	"github.com/warpcup/warpcup/internal/stats"
)

// Host names what times a serial loop.
var Host = report.Device{Name: "one core of the host"}

// Serial is Measure for the challenge's plain loop, which runs on the host whatever the device. The job needs no entry.
func (s *Study) Serial(ctx context.Context, job Job) (report.Report, error) {
	c := job.Challenge
	problem, err := c.At(job.Size)
	if err == nil {
		err = judge.CheckFit(cpu.Describe(), c, problem, false)
	}
	if err != nil {
		return report.Report{}, err
	}
	a := &attempt{Runner: s.Runner, Job: job, problem: &problemRequest{Challenge: c, Problem: problem}, trials: []trial{{Problem: problem}}}
	a.report = report.New(challenge.SerialFile, Host)
	a.report.Challenge, a.report.Size = c.Name, problem.Size.String()
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return report.Report{}, err
	}
	defer s.turn.Release(1)
	if s.loops[c.Name] == nil {
		s.loops[c.Name], err = s.compileLoop(ctx, c)
	}
	if err == nil {
		err = a.timeLoop(ctx, s.loops[c.Name])
	}
	return a.conclude(ctx, err)
}

func (s *Study) compileLoop(ctx context.Context, c *challenge.Challenge) ([]byte, error) {
	if _, err := s.ensureToolkit(ctx, orIgnore(nil)); err != nil {
		return nil, err
	}
	built, err := askCompiler(ctx, s.Runner, request{Loop: c.Serial}, isCompiled)
	if err != nil {
		return nil, err
	}
	return built.Executable, nil
}

func (a *attempt) timeLoop(ctx context.Context, executable []byte) error {
	memoryBytes := a.limits.HostBytes + a.Challenge.BufferBytes(a.problem.Problem)
	process := hostProcess{name: challenge.SerialFile, executable: executable, memoryBytes: memoryBytes}
	return process.run(a.sandbox, func(cmd *sandbox.Command, wire *os.File) error {
		defer func() { cmd.Kill(); _ = cmd.Wait() }()
		return a.checkLoop(ctx, wire)
	})
}

func (a *attempt) checkLoop(ctx context.Context, wire *os.File) (err error) {
	problem := a.problem.Problem
	overdue := time.NewTimer(a.limits.LaunchTime + hostSlack)
	d := cpu.New(cpu.Config{})
	loop := &serial.Module{Device: d, Wire: wire, Challenge: a.Challenge, Problem: problem, Answered: func() { overdue.Stop() }}
	checked := make(chan error, 1)
	go func() {
		j, err := judge.New(d, a.Challenge, problem)
		if err == nil {
			j.Give(cmp.Or(a.Data, &challenge.Data{}))
			_, err = j.Entry(loop, entry.Call{}, judge.Hooks{Progress: orIgnore(nil), Spare: cpu.New(cpu.Config{})})
		}
		checked <- err
	}()
	tooLong := report.Rejectf(report.TimeLimit, report.KindTimeLimit, 0, "one run took longer than the limit of %s", a.limits.LaunchTime)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-overdue.C:
		return tooLong
	case err = <-checked:
	}
	if err == nil && slices.Min(loop.Samples) > float64(a.limits.LaunchTime.Microseconds()) {
		return tooLong
	}
	if err == nil {
		a.accept(&judge.Measurement{Summary: stats.Bounded(loop.Samples), Samples: loop.Samples}, baseline{})
	}
	return err
}
