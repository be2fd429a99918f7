package runner

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/advice"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
)

// censusTime stands behind the census's own budget, which a host of ordinary speed spends in a fraction of it.
const censusTime = 30 * time.Second

// startCensus has the CPU device count the entry's accesses while the entry is timed. The caller calls finish,
// with the measurement if there is one, and the report then has its profile.
func (a *attempt) startCensus(ctx context.Context) (finish func(*judge.Measurement)) {
	if !a.Profile {
		return func(*judge.Measurement) {}
	}
	ctx, cancel := context.WithTimeout(ctx, censusTime)
	work, done := a.forCPU(a.trials[len(a.trials)-1]), make(chan *counted, 1)
	go func() { done <- a.takeCensus(ctx, &work) }()
	return func(m *judge.Measurement) {
		defer cancel()
		if m == nil {
			cancel()
		}
		if census := <-done; m != nil {
			a.report.Profile = a.profile(census, m)
		}
	}
}

func (r *Runner) takeCensus(ctx context.Context, work *entryRequest) *counted {
	census, err := askAside(ctx, r, request{Census: work}, func(e event) *counted { return e.Counted })
	if errors.Is(err, context.DeadlineExceeded) {
		return &counted{Obstacle: "the CPU device ran out of time"}
	} else if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return &counted{Obstacle: cause}
	}
	return census
}

func (a *attempt) profile(census *counted, m *judge.Measurement) *report.EntryProfile {
	subject := advice.Subject{Device: a.info, Challenge: a.Challenge, Problem: a.problem.Problem, Uncounted: census.Obstacle}
	steps := m.StepsUS
	if census.Steps == 1 {
		steps = []float64{m.Median}
	}
	for i, k := range census.Kernels[:min(len(census.Kernels), len(a.report.Resources))] {
		k.Resources = a.report.Resources[i]
		for _, step := range k.Steps {
			if a.Laps && step >= 0 && step < len(steps) {
				k.TimeUS += steps[step]
			}
		}
		subject.Kernels = append(subject.Kernels, k)
	}
	return subject.Profile()
}
