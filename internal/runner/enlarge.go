package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

// causeWhenLarger returns why an answer is wrong at a later test size, where the one that failed is
// too small to show it. It tries them on the CPU device, the last first. If anything goes wrong it says nothing.
func (a *attempt) causeWhenLarger(ctx context.Context) []report.Finding {
	tooSmall := func(t trial) bool { return explain.TooSmall(t.Problem.Shapes[a.Challenge.FirstOutput()]) }
	last := len(a.trials) - 1
	if a.current == last || !tooSmall(a.trial()) || !a.leadsWith(report.KindMismatch) {
		return nil
	}
	later := slices.DeleteFunc(slices.Clone(a.trials[a.current+1:last]), tooSmall)
	if slices.Reverse(later); len(later) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, a.limits.ReplayTime)
	defer cancel()
	answer, err := askInPlace(ctx, a.Runner, request{Enlarge: new(a.forCPU(later...))}, isReplayed)
	if err != nil {
		return nil
	}
	return answer.Findings
}

// serveEnlarge answers with the cause at the first trial that shows one.
func (work *entryRequest) serveEnlarge() (event, error) {
	code, err := work.readyForCPU(work.Trials...)
	if err != nil {
		return event{}, err
	}
	for _, t := range work.Trials {
		call, err := t.bind(code, work.Challenge, cpu.Describe().Limits)
		if err == nil {
			err = work.judgeOnCPU(t.Problem, call)
		}
		if wrong, ok := errors.AsType[*report.Rejection](err); ok && len(wrong.Cause) > 0 {
			return event{Replayed: &replayed{Findings: []report.Finding{t.locate(wrong.Cause[0])}}}, nil
		}
	}
	return event{Replayed: &replayed{}}, nil
}
