package runner

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
)

// attempt is one job on its way, with the report so far.
type attempt struct {
	*Runner
	Job
	// problem is the one that is timed. It is that of the last of the trials, and current is the one that the report is about.
	problem  *problemRequest
	trials   []trial
	current  int
	progress func(report.Progress)
	report   report.Report
	// built is nil where the entry's source is the code.
	built *compiled
	// warnings are the compiler's, which come after all else.
	warnings   []report.Finding
	gridAdvice []report.Finding
}

func (r *Runner) newAttempt(job Job, progress func(report.Progress)) (*attempt, error) {
	job.Entry = job.Entry.Defined()
	problem, err := r.problemOf(job.Challenge, job.Size, job.effort != nil)
	if err != nil {
		return nil, err
	}
	a := &attempt{Runner: r, Job: job, problem: problem, progress: orIgnore(progress), report: r.NewReport(job.Entry.File)}
	if job.Size == nil {
		for _, size := range job.Challenge.Tests {
			test, err := r.problemOf(job.Challenge, size, false)
			if err != nil {
				return nil, err
			}
			a.trials = append(a.trials, trial{Problem: test.Problem})
		}
	}
	a.trials = append(a.trials, trial{Problem: problem.Problem})
	a.report.Challenge, a.report.ChallengeVersion = job.Challenge.Name, job.Challenge.Version
	a.turn(turned{Trial: len(a.trials) - 1})
	return a, nil
}

func (a *attempt) trial() trial { return a.trials[a.current] }

// turn makes the report one about another trial.
func (a *attempt) turn(to turned) {
	a.current = min(max(to.Trial, 0), len(a.trials)-1)
	a.report.Size, a.report.Launch, a.report.Plan = a.trial().Problem.Size.String(), to.Launch, to.Plan
	a.report.Resources = boundedResources(to.Resources)
}

func (a *attempt) run(ctx context.Context) error {
	if err := a.Entry.CheckShape(a.problem.Problem.Size); err != nil {
		return err
	}
	var vendor baseline
	meanwhile, early := errgroup.WithContext(ctx)
	var measured atomic.Bool
	meanwhile.Go(func() error {
		err := a.prepare(early)
		if err == nil && a.compilesBaseline(a.Challenge) && !measured.Load() {
			a.progress(report.Progress{Stage: report.Baselining})
		}
		return err
	})
	meanwhile.Go(func() (err error) {
		vendor, err = a.baseline(early, a.problem)
		if measured.Store(true); err != nil {
			return err
		}
		return a.poseAhead(early, a.problem)
	})
	if err := meanwhile.Wait(); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return err
	}

	finishCensus := a.startCensus(ctx)
	timed, err := a.onDevice(ctx)
	if finishCensus(timed); err != nil {
		return err
	}
	a.accept(timed, vendor)
	return nil
}

func (a *attempt) onDevice(ctx context.Context) (*judge.Measurement, error) {
	c, err := a.takeJudge(ctx, a.problem)
	if err != nil {
		return nil, err
	}
	timed, err := a.measure(ctx, c)
	a.turns.retire(c)
	// Before the code is loaded, whatever is printed is the driver's or the runtime's.
	if a.report.Fingerprint != "" && !c.crashed {
		a.report.Output = c.finish()
	}
	return timed, err
}

func (a *attempt) request(trials []trial) entryRequest {
	work := entryRequest{Entry: a.Entry, Challenge: a.Challenge, Probe: a.Probe, Trials: trials, Data: a.Data, Effort: a.effort, Laps: a.Laps}
	if a.built != nil {
		work.Image = &a.built.Image
	}
	return work
}

func (a *attempt) measure(ctx context.Context, c *child) (*judge.Measurement, error) {
	w, work := a.watch(a.progress), a.request(a.trials)
	w.turned, w.deliver = a.turn, a.Deliver
	code, err := ask(ctx, c, request{Entry: &work}, w, func(e event) *loaded { return e.Loaded })
	if err != nil {
		return nil, err
	}
	a.report.Fingerprint, a.gridAdvice = code.Fingerprint, code.GridAdvice
	defer a.noteTests(code.Unfit)

	answer, err := a.turns.time(ctx, c, request{Run: true}, w, func() { a.progress(report.Progress{Stage: report.Waiting}) })
	if err == nil && answer.Timed == nil {
		err = c.outOfTurn()
	}
	return answer.Timed, err
}

// noteTests lists the test sizes that came before the current trial.
func (a *attempt) noteTests(unfit []int) {
	for i, t := range a.trials[:a.current] {
		if !slices.Contains(unfit, i) {
			a.report.Tested = append(a.report.Tested, t.Problem.Size.String())
		}
	}
	if len(unfit) > 0 {
		a.warnings = append(a.warnings, report.Warningf(report.KindSignature, 0,
			"%d of the %d test sizes were left out, since the entry does not take all the sizes", len(unfit), len(a.trials)-1))
	}
}

func (a *attempt) accept(m *judge.Measurement, vendor baseline) {
	r, problem := &a.report, a.problem.Problem
	us := m.Median
	r.Verdict, r.TimeUS, r.Samples, r.TFLOPS = report.Accepted, &us, m.Count, problem.Operations/us/1e6
	r.SamplesUS = boundedSamples(m.Samples)
	if problem.Operations == 0 {
		r.GBs = problem.Bytes / us / 1e3
	}
	r.Retaken, r.Noisy, r.Findings = m.Retaken, m.Noisy, append(r.Findings, m.Findings()...)
	if m.Count > 1 {
		r.IntervalUS = &[2]float64{m.Low, m.High}
	}
	if vendor.us > 0 {
		r.Baseline = &report.Baseline{Name: a.Challenge.Baseline.Name(), TimeUS: vendor.us, Share: vendor.us / us}
	}
	if vendor.failure != nil {
		r.Findings = append(r.Findings, report.Warningf(report.KindPerformance, 0,
			NoBaseline+"%.200s", vendor.failure))
	}
	if r.Compiler != nil && r.Compiler.Name == byDriver {
		r.Findings = append(r.Findings, report.Warningf(report.KindPerformance, 0,
			"no toolkit here takes this PTX, so the driver assembled it, as relocatable code, which can be a quarter slower; "+
				"lower its .version, or have warpcup doctor --install run on this machine"))
	}
	if floor := judge.FloorUS(a.info, problem); us < floor {
		r.Flagged = true
		r.Findings = append(r.Findings, report.Warningf(report.KindPerformance, 0,
			"the time is below %s, the least that the device can take, so an organiser should look at this entry", report.FormatTime(floor, false)))
	}
}

// leadsWith reports whether the report's first finding is of that kind. A child's rejection may have none.
func (a *attempt) leadsWith(kind report.Kind) bool {
	return len(a.report.Findings) > 0 && a.report.Findings[0].Kind == kind
}
