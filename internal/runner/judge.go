package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
)

// Job is an entry and what to judge it against.
type Job struct {
	Entry     entry.Entry
	Challenge *challenge.Challenge
	// Size is nil for the challenge's test sizes and then its ranked size.
	Size challenge.Size
	// Probe, unless empty, spoils each of the entry's launches. It serves to check a challenge, and no submission has one.
	Probe challenge.Probe
	// Build, unless nil, spares later jobs of the same entry the compiler.
	Build *Build
	// Listing asks for the PTX that a .cu entry is compiled to.
	Listing bool
	// Profile asks for the profile of an accepted entry, and Laps for the time of each kernel in it, which takes more launches on a GPU.
	Profile, Laps bool
	// Data, unless nil, takes the place of fresh inputs at Size, and Deliver gets the buffers that it asks for.
	Data    *challenge.Data
	Deliver func(name string, values challenge.Values)

	// effort is nil except in a study.
	effort *judge.Effort
}

// Judge returns the entry's report. An error is a failure of ours and says
// nothing about the entry. progress may be nil.
func (r *Runner) Judge(ctx context.Context, job Job, progress func(report.Progress)) (report.Report, error) {
	a, err := r.newAttempt(job, progress)
	if err != nil {
		return report.Report{}, err
	}
	if r.warm {
		r.expected.Store(a.problem)
	}
	return a.conclude(ctx, a.run(ctx))
}

// conclude completes the report after the run that ended in err.
func (a *attempt) conclude(ctx context.Context, err error) (report.Report, error) {
	rejection, rejected := errors.AsType[*report.Rejection](err)
	if rejected {
		a.report.Reject(rejection)
	} else if err != nil {
		return report.Report{}, err
	}
	ranAndFailed := a.report.Fingerprint != "" && slices.Contains(faultVerdicts, a.report.Verdict)
	if ranAndFailed && a.Probe == "" && a.effort == nil {
		if err := a.explainFailure(ctx, rejection); err != nil {
			return report.Report{}, err
		}
	}
	a.hostFindings()
	a.report.Output = a.trial().output + a.report.Output
	if a.gridAdvice != nil && (a.report.Verdict == report.Accepted || slices.Contains(faultVerdicts, a.report.Verdict)) {
		a.report.Findings = explain.WithGridAdvice(a.report.Findings, a.gridAdvice, a.report.Verdict)
	}
	if rejected && rejection.Verdict == report.CompileError {
		a.report.Findings = append(a.Entry.PasteAdvice(), a.report.Findings...)
	} else if rejected {
		a.report.Findings = append(a.report.Findings, a.Entry.ChallengeAdvice(a.leadsWith(report.KindSignature))...)
	}
	a.report.Findings = append(a.report.Findings, append(a.Entry.FormAdvice(), a.warnings...)...)
	return a.report, nil
}

// explainFailure seeks the cause on the CPU device. Sizes in the wrong order explain whatever a replay would find.
func (a *attempt) explainFailure(ctx context.Context, failure *report.Rejection) error {
	if a.limits.ReplayTime == 0 {
		return nil
	}
	if advice := a.adviseOnOrder(ctx); advice != nil {
		a.report.Findings = append(advice, a.report.Findings...)
		return ctx.Err()
	}
	if a.info.Kind == report.GPU {
		if err := a.replay(ctx); err != nil {
			return err
		}
	}
	if failure.Map != nil && failure.Cause == nil {
		a.report.Findings = append(a.causeWhenLarger(ctx), a.report.Findings...)
	}
	return ctx.Err()
}

// NewReport returns a report on this device with no verdict yet.
func (r *Runner) NewReport(file string) report.Report {
	blank := report.New(file, r.info.Device)
	blank.Driver = r.info.Driver()
	return blank
}

func (r *Runner) problemOf(c *challenge.Challenge, size challenge.Size, study bool) (*problemRequest, error) {
	if size == nil {
		size = c.RankedOn(r.info.Kind)
	}
	problem, err := c.At(size)
	if err != nil {
		return nil, fmt.Errorf("%s at %s: %w", c.Name, size, err)
	}
	return &problemRequest{c, problem, study}, judge.CheckFit(r.info, c, problem, study)
}

// faultVerdicts are those that a kernel can earn by running.
var faultVerdicts = []report.Verdict{report.WrongAnswer, report.RuntimeError, report.TimeLimit}

// NoBaseline starts the finding that says why a baseline failed.
const NoBaseline = "there is no baseline, through no fault of the entry: "
