package runner

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// baselineLife is how long a time on disk is believed, since the vendor's library may have been replaced.
	baselineLife = 24 * time.Hour
	// compiledLife is that for one from source, which takes seconds to build and is kept under its toolkit's version.
	compiledLife = 30 * baselineLife
	// makeshiftLife is how long a noisy time or a failure stands, so that not every entry waits for another try.
	makeshiftLife = time.Minute
)

// baseline is the vendor library's time in microseconds; 0 where there is none.
type baseline struct {
	us float64
	// failure is why a library that is installed has no time.
	failure error
	// until is zero for one that stands as long as the process.
	until time.Time
}

// MeasureSlowBaselines times those that must be compiled, so that no entry waits for one. A failure is left for an entry's report.
func (r *Runner) MeasureSlowBaselines(ctx context.Context, catalog challenge.Catalog) {
	for _, c := range catalog {
		if problem, err := r.problemOf(c, nil, false); err == nil && r.compilesBaseline(c) {
			_, _ = r.baseline(ctx, problem)
		}
	}
}

func (r *Runner) compilesBaseline(c *challenge.Challenge) bool {
	return r.info.Kind == report.GPU && c.Baseline != nil && c.Baseline.FromSource()
}

// baseline has the time measured once, by a child that has seen no entry.
func (r *Runner) baseline(ctx context.Context, problem *problemRequest) (baseline, error) {
	if r.info.Kind != report.GPU || problem.Challenge.Baseline == nil {
		return baseline{}, nil
	}
	measure, life, release := r.timeLibrary, baselineLife, ""
	if r.compilesBaseline(problem.Challenge) {
		tools, found := r.Toolkit()
		if !found {
			return baseline{}, nil
		}
		measure, life, release = r.timeSource, compiledLife, tools.Version()
	}
	key := sha256.Sum256(fmt.Appendln(nil, r.info.UUID, r.info.Name, r.info.Driver(), release, report.Protocol, problem.key()))
	s := r.baselines.slot(hex.EncodeToString(key[:]))
	if err := s.lock.Acquire(ctx, 1); err != nil {
		return baseline{}, err
	}
	defer s.lock.Release(1)
	if s.recall(life) {
		return *s.known, nil
	}

	timed, err := measure(ctx, problem)
	switch shortly := time.Now().Add(makeshiftLife); {
	case ctx.Err() != nil:
		return baseline{}, ctx.Err()
	case err != nil:
		s.known = &baseline{failure: err, until: shortly}
	case timed == nil:
		s.known = &baseline{}
	case timed.Noisy:
		s.known = &baseline{us: timed.Median, until: shortly}
	default:
		s.remember(timed.Median)
	}
	return *s.known, nil
}

// timeLibrary returns nil where the library is not installed.
func (r *Runner) timeLibrary(ctx context.Context, problem *problemRequest) (*judge.Measurement, error) {
	c, err := r.takeJudge(ctx, problem)
	if err != nil {
		return nil, err
	}
	answer, err := r.turns.time(ctx, c, request{Baseline: true}, r.watch(nil), func() {})
	if err == nil {
		r.judges.put(c)
	} else {
		r.turns.retire(c)
	}
	return answer.Timed, err
}

func (r *Runner) timeSource(ctx context.Context, problem *problemRequest) (*judge.Measurement, error) {
	a, err := r.prepareBaseline(ctx, *problem.Challenge, problem.Problem.Size)
	if err != nil {
		return nil, err
	}
	return a.onDevice(ctx)
}

// prepareBaseline compiles and records the challenge's baseline.cu.
func (r *Runner) prepareBaseline(ctx context.Context, c challenge.Challenge, size challenge.Size) (*attempt, error) {
	job := BaselineJob(c)
	job.Size = size
	a, err := r.newAttempt(job, nil)
	if err != nil {
		return nil, err
	}
	return a, a.prepare(ctx)
}

func baselineEntry(c *challenge.Challenge) entry.Entry {
	return entry.Entry{File: challenge.BaselineFile, Language: entry.CUDA, Source: c.BaselineSource}
}

// BaselineJob returns the job whose entry is the challenge's baseline.cu, which may use any library.
func BaselineJob(c challenge.Challenge) Job {
	c.Libraries = []challenge.Library{challenge.CUB, challenge.Thrust}
	return Job{Entry: baselineEntry(&c), Challenge: &c}
}
