package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// Job is an entry and what to judge it against.
type Job struct {
	Entry     entry.Entry
	Challenge *challenge.Challenge
	// Size is nil for the challenge's ranked size.
	Size challenge.Size
}

// Judge returns the entry's report. An error is a failure of ours and says
// nothing about the entry. progress may be nil.
func (r *Runner) Judge(ctx context.Context, job Job, progress func(report.Progress)) (report.Report, error) {
	if job.Size == nil {
		job.Size = job.Challenge.Ranked
	}
	problem, err := job.Challenge.At(job.Size)
	if err != nil {
		return report.Report{}, fmt.Errorf("%s at %s: %w", job.Challenge.Name, job.Size, err)
	}
	if err := judge.CheckFit(r.info, job.Challenge, problem); err != nil {
		return report.Report{}, err
	}

	a := attempt{Runner: r, Job: job, problem: problem, progress: orIgnore(progress), report: report.New(job.Entry.File, r.info.Device)}
	a.report.Challenge, a.report.ChallengeVersion, a.report.Size = job.Challenge.Name, job.Challenge.Version, job.Size.String()
	err = a.run(ctx)
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		a.report.Reject(rejection)
	} else if err != nil {
		return report.Report{}, err
	}
	a.adviseOnGrid()
	a.report.Findings = append(a.report.Findings, a.warnings...)
	return a.report, nil
}

// attempt is one job on its way, with the report so far.
type attempt struct {
	*Runner
	Job
	problem  challenge.Problem
	progress func(report.Progress)
	report   report.Report
	// warnings are the compiler's, which come after all else.
	warnings []report.Finding
}

func (a *attempt) run(ctx context.Context) error {
	if err := a.Entry.CheckShape(a.Size); err != nil {
		return err
	}
	var tools toolkit.Toolkit
	if a.Entry.Language == entry.CUDA {
		var err error
		if tools, err = a.toolkit(ctx, a.progress); err != nil {
			return err
		}
	}
	child, release, err := a.takeDevice(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := send(child, problemRequest{Challenge: a.Challenge, Problem: a.problem}); err != nil {
		return err
	}

	image := device.Image{PTX: a.Entry.Source}
	if a.Entry.Language == entry.CUDA {
		err := a.withCompiler(tools, func(c compiler.Compiler) (err error) {
			image, err = a.compile(ctx, c)
			return err
		})
		if err != nil {
			return err
		}
	}
	call, err := a.Entry.Bind(image.PTX, a.Challenge, a.Size, a.info.Limits)
	if err != nil {
		return err
	}
	a.report.Launch = &report.Launch{Kernel: call.Name, Block: call.Shape.Block, Grid: call.Shape.Grid, SharedBytes: call.Shape.Shared}

	if err := send(child, entryRequest{Image: image, Call: call}); err != nil {
		return err
	}
	answer, err := child.await(ctx, a.limits.deadlines(a.info.Kind), a.progress)
	a.report.Output = child.finish()
	if err != nil {
		return err
	}
	a.accept(answer.Timed)
	return nil
}

func (a *attempt) compile(ctx context.Context, c compiler.Compiler) (device.Image, error) {
	a.progress(report.Progress{Stage: report.Compiling})
	child, err := startChild(roleCompiler, report.MaxLogBytes)
	if err != nil {
		return device.Image{}, err
	}
	defer child.finish()

	request := compileRequest{Compiler: c, Entry: a.Entry, Arch: a.info.ComputeCapability.Arch(), MemoryBytes: a.limits.CompileBytes}
	if err := send(child, request); err != nil {
		return device.Image{}, err
	}
	answer, err := child.await(ctx, a.limits.deadlines(a.info.Kind), a.progress)
	if err != nil {
		return device.Image{}, err
	}
	compiled := answer.Compiled
	a.report.Compiler, a.report.Log, a.warnings = &compiled.Compiler, compiled.Log, compiled.Warnings
	return compiled.Image, nil
}

func (a *attempt) accept(t *timed) {
	r := &a.report
	us := t.Entry.Median
	r.Verdict, r.TimeUS, r.Samples, r.TFLOPS = report.Accepted, &us, t.Entry.Count, a.problem.Operations/us/1e6
	if t.Entry.Count > 1 {
		r.IntervalUS = &[2]float64{t.Entry.Low, t.Entry.High}
	}
	if t.Baseline != nil {
		r.Baseline = &report.Baseline{Name: a.Challenge.Baseline.Library, TimeUS: t.Baseline.Median, Share: t.Baseline.Median / us}
	}
	if floor := judge.FloorUS(a.info, a.problem); us < floor {
		r.Flagged = true
		r.Findings = append(r.Findings, report.Warningf(report.KindPerformance, 0,
			"the time is below %s, the least that the device can take, so an organiser should look at this entry", report.FormatTime(floor, false)))
	}
}

// adviseOnGrid puts a grid that was given in threads first, as the cause of whatever follows.
func (a *attempt) adviseOnGrid() {
	launch := a.report.Launch
	ran := []report.Verdict{report.Accepted, report.WrongAnswer, report.RuntimeError, report.TimeLimit}
	if launch == nil || !slices.Contains(ran, a.report.Verdict) {
		return
	}
	outputs := challenge.Elements(a.problem.Shapes[a.Challenge.FirstOutput()])
	advice := explain.GridOfThreads(plan.Shape{Grid: launch.Grid, Block: launch.Block}, outputs, a.report.Verdict == report.Accepted)
	a.report.Findings = slices.Insert(a.report.Findings, 0, advice...)
}
