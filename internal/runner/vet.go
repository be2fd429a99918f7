package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// vettedWork is the most operations and bytes of a size at which a reference is tried, which keeps that quick.
	vettedWork = 1 << 26
	// A block that takes this many instructions for each, beyond replayLoopBudget, will never end.
	instructionsEach = 32
	// What is not reached in vetTime goes untried.
	vetTime = 10 * time.Second
)

// vet tries a reference on the CPU device at the challenge's small sizes, and returns challenge.Mistakes for what it shows there.
func (r *Runner) vet(ctx context.Context, c *challenge.Challenge) error {
	work := entryRequest{Challenge: c}
	for _, size := range append(slices.Clone(c.Tests), c.RankedOn(r.info.Kind)) {
		if problem, err := c.At(size); err == nil && workOf(c, problem) <= vettedWork {
			work.Trials = append(work.Trials, trial{Problem: problem})
		}
	}
	limited, cancel := context.WithTimeout(ctx, vetTime)
	defer cancel()
	answer, err := askInPlace(limited, r, request{Vet: &work}, isReplayed)
	switch {
	case err != nil && limited.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("trying the reference of %s: %w", c.Name, err)
	case len(answer.Findings) > 0:
		return challenge.MistakesIn(challenge.ReferenceFile, answer.Findings)
	}
	return nil
}

func workOf(c *challenge.Challenge, p challenge.Problem) float64 {
	return p.Operations + float64(c.BufferBytes(p))
}

// serveVet answers with the reference's first fault.
func (work *entryRequest) serveVet() (event, error) {
	if err := work.limitMemory(work.Trials...); err != nil {
		return event{}, err
	}
	for _, t := range work.Trials {
		budget := replayLoopBudget + instructionsEach*int64(workOf(work.Challenge, t.Problem))
		// The parent ends this process first.
		d := cpu.New(cpu.Config{Search: &cpu.Search{Deadline: time.Now().Add(2 * vetTime), BlockBudget: budget}})
		err := judge.VetReference(d, work.Challenge, t.Problem)
		fault, faulty := errors.AsType[*report.Rejection](err)
		switch {
		case err == nil:
		case !faulty:
			return event{}, err
		case fault.Verdict == report.Unsupported:
			// A GPU may well run it.
			return event{Replayed: &replayed{}}, nil
		default:
			return event{Replayed: &replayed{Findings: []report.Finding{t.locate(fault.Findings[0])}}}, nil
		}
	}
	return event{Replayed: &replayed{}}, nil
}
