package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/hostcode"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/sandbox"
)

// hostSlack is for a host function's process to start, and to say where it was when its time ran out.
const hostSlack = 2 * time.Second

// recordAll calls the host function at every size, and returns the fault of the first that fails.
func (a *attempt) recordAll(ctx context.Context, f entry.HostFunction) error {
	// What is wrong at the ranked size may be wrong at all, and is then found out once.
	faults, last := make([]error, len(a.trials)), len(a.trials)-1
	if err := a.record(ctx, f, &a.trials[last]); err != nil {
		return err
	}
	var calls errgroup.Group
	calls.SetLimit(runtime.GOMAXPROCS(0))
	for i := range last {
		calls.Go(func() error {
			faults[i] = a.record(ctx, f, &a.trials[i])
			return nil
		})
	}
	_ = calls.Wait()
	for i, err := range faults {
		if errors.Is(err, entry.ErrUnfit) {
			a.trials[i].Unfit = true
		} else if err != nil {
			a.turn(turned{Trial: i})
			return err
		}
	}
	return nil
}

// record calls the host function in a process of its own, and fills the trial in.
func (a *attempt) record(ctx context.Context, f entry.HostFunction, t *trial) error {
	output := report.NewCapture(a.limits.OutputBytes)
	process := hostProcess{name: f.Name, executable: a.built.Executable, memoryBytes: a.hostBytes(), output: output}
	return process.run(a.sandbox, func(cmd *sandbox.Command, wire *os.File) error {
		limited, cancel := context.WithTimeout(ctx, a.limits.Host.HostTime+hostSlack)
		defer cancel()
		spare := context.AfterFunc(limited, cmd.Kill)

		function := hostcode.Function{HostFunction: f, Code: a.built.Code, Lines: a.built.Lines, Challenge: a.Challenge, Problem: t.Problem}
		record, err := function.Call(wire, a.info, a.limits.Host)
		hungUp := errors.Is(err, hostcode.ErrHungUp)
		if !hungUp {
			cmd.Kill()
		}
		_ = cmd.Wait()
		overdue := !spare()
		t.output = output.String()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case hungUp && overdue:
			return hostcode.Overdue(f.Name, 0, a.limits.Host.HostTime)
		case hungUp:
			return explainEnd(cmd, f.Name, record, t.output)
		case err == nil:
			t.Recording, t.failures = &record.Recording, record.Failures
		}
		return err
	})
}

// hostBytes makes room for the host's idle twin of each device variable.
func (a *attempt) hostBytes() int64 {
	var twins int64
	for _, bytes := range a.built.Code.Variables {
		twins = min(twins+bytes, a.limits.Host.DeviceBytes)
	}
	return a.limits.HostBytes + twins
}

// explainEnd says why a process ended by itself before its function returned.
func explainEnd(cmd *sandbox.Command, function string, record hostcode.Record, output string) error {
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	ours := fmt.Errorf("the process of %s ended early (%s): %.2000s", function, cmd.ProcessState, output)
	switch {
	case cmd.Spawned():
		return hostcode.Spawned(function, 0)
	case status.Signaled() && status.Signal() == syscall.SIGSEGV && !record.Started:
		return report.Rejectf(report.RuntimeError, report.KindHost, 0,
			"the host code crashed before %s was called; look for static arrays past the limit (WARPCUP_MAX_HOST_BYTES)", function)
	case status.Signaled():
		return cmp.Or(hostcode.Crashed(function, 0, status.Signal()), ours)
	case record.Started:
		return hostcode.Exited(function, status.ExitStatus(), record.Failures)
	}
	return ours
}

// hostFindings adds the host function's failed calls: those of a size that failed as its likely cause, and else as warnings.
func (a *attempt) hostFindings() {
	r := &a.report
	if _, onHost := a.Entry.HostFunction(); !onHost {
		return
	}
	for i, f := range r.Findings {
		r.Findings[i].Message = plan.WithoutOptionNames(f.Message)
	}
	if slices.Contains(faultVerdicts, r.Verdict) {
		// Sizes in the wrong order are the cause of those in turn.
		at := 0
		if a.leadsWith(report.KindSignature) {
			at = 1
		}
		r.Findings = slices.Insert(r.Findings, at, explain.WithSeverity(a.trial().failures, report.Error)...)
		return
	}
	for _, t := range a.trials {
		for _, f := range t.failures {
			if !slices.ContainsFunc(r.Findings, func(told report.Finding) bool { return told.Line == f.Line && told.Kind == f.Kind }) {
				r.Findings = append(r.Findings, t.locate(f))
			}
		}
	}
}
