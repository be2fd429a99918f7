package tune

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// Study measures the configurations.
type Study interface {
	Measure(context.Context, runner.Job, judge.Effort) (report.Report, error)
	Explain(context.Context, runner.Job, report.Report) (report.Report, error)
	Device() device.Info
	// Width is how many calls of Measure at once keep the device busy.
	Width() int
}

const (
	// smallSpace is the most configurations that all get the whole measurement.
	smallSpace = 32
	// Of more, mostFinalists get it, among those whose first samples are within finalistShare of the best.
	mostFinalists, finalistShare = 6, 1.1
	// screeningShare of the budget is for those first samples.
	screeningShare = 0.8
)

type search struct {
	*Result
	study    Study
	space    *Space
	job      runner.Job
	progress func(report.Progress)
	// builds has one for each set of defines.
	builds map[string]*runner.Build
	// own are the values that the file has.
	own []entry.Define
}

// Search tries the space on the job's challenge, size and data, until the budget is spent. With an error it returns what it has.
func Search(ctx context.Context, study Study, job runner.Job, space *Space, budget time.Duration, progress func(report.Progress),
) (*Result, error) {
	start, info := time.Now(), study.Device()
	s := &search{study: study, space: space, job: job, progress: progress, builds: map[string]*runner.Build{}, Result: &Result{
		File: space.Entry.File, Challenge: job.Challenge.Name, Size: space.size.String(), Device: info.Device, Modelled: info.Modelled(),
		Excluded: space.Excluded, Notes: slices.Clone(space.Notes),
		// A model gives its time from one launch, which leaves nothing to drop.
		Exhaustive: len(space.Options) <= smallSpace || info.Modelled(),
	}}
	s.own = space.Entry.Numbers()
	blockOf := space.Entry.Blocks(space.size)
	for _, o := range space.Options {
		block, _, _ := blockOf(o)
		s.Configurations = append(s.Configurations, s.newTrial(o, block))
	}
	limited, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	var err error
	if s.Exhaustive {
		err = s.tryAll(limited, s.measure)
	} else {
		screening, cancel := context.WithTimeout(ctx, time.Duration(screeningShare*float64(budget)))
		defer cancel()
		err = s.tryAll(screening, s.screen)
	}
	// However late it is, a winner needs the whole measurement.
	if err = cmp.Or(ctx.Err(), err); err == nil {
		err = s.confirm(ctx, limited)
	}
	if err == nil {
		err = s.compareWithOccupancy(ctx, limited)
	}
	if err == nil {
		err = s.compareWithOwn(ctx, limited)
	}
	if err == nil {
		err = s.explain(ctx)
	}
	if untried := s.count(Untried); untried > 0 && err == nil {
		s.Notes = append(s.Notes, fmt.Sprintf("The budget of %s left %s untried; --budget gives more time.", budget, configurations(untried)))
	}
	s.conclude()
	s.Seconds = time.Since(start).Seconds()
	return s.Result, err
}

func (s *search) newTrial(o entry.Options, block plan.Dim3) *Trial {
	t := &Trial{Defines: map[string]int64{}, Status: Untried, options: o}
	if !s.space.onHost {
		t.Block = &block
	}
	t.Own = t.Block == nil || block == s.space.block
	for _, d := range o.Defines() {
		t.Defines[d.Name], t.Own = d.Value, t.Own && slices.Contains(s.own, d)
	}
	if key := fmt.Sprint(o.Flags); s.builds[key] == nil {
		s.builds[key] = &runner.Build{}
	}
	return t
}

func (s *search) jobOf(t *Trial) runner.Job {
	job := s.job
	job.Entry, job.Build = s.space.Entry, s.builds[fmt.Sprint(t.options.Flags)]
	job.Entry.Options = t.options
	return job
}

func over(budget context.Context) bool { return budget.Err() != nil }

// tryAll goes in a shuffled order, so that a budget which ends early has covered the space evenly. The end of ctx is no error.
func (s *search) tryAll(ctx context.Context, try func(context.Context, *Trial) error) error {
	order := slices.Clone(s.Configurations)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	if own := slices.IndexFunc(order, func(t *Trial) bool { return t.Own }); own > 0 {
		order[0], order[own] = order[own], order[0]
	}
	tries, going := errgroup.WithContext(ctx)
	tries.SetLimit(s.study.Width())
	var counting sync.Mutex
	state := report.Progress{Stage: report.Tuning, Total: int64(len(order))}
	s.progress(state)
	for _, t := range order {
		if going.Err() != nil {
			break
		}
		tries.Go(func() error {
			err := try(going, t)
			counting.Lock()
			defer counting.Unlock()
			state.Done++
			s.progress(state)
			return err
		})
	}
	if err := tries.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// screen leaves the test sizes out.
func (s *search) screen(ctx context.Context, t *Trial) error {
	job := s.jobOf(t)
	job.Size = s.space.size
	r, err := s.study.Measure(ctx, job, judge.Quick)
	if err == nil {
		t.take(r, Dropped)
	}
	return err
}

func (s *search) measure(ctx context.Context, t *Trial) error {
	r, err := s.study.Measure(ctx, s.jobOf(t), judge.Thorough)
	if err == nil {
		t.take(r, Timed)
	}
	return err
}

// confirm measures the fastest of those that were screened, and any that might then still beat the best.
func (s *search) confirm(ctx, limited context.Context) error {
	for count := 0; ; count++ {
		s.Best = fastest(s.Configurations, Timed)
		next := fastest(s.Configurations, Dropped)
		if next == nil {
			return nil
		}
		if s.Best == nil && over(limited) && count >= mostFinalists {
			return nil
		} else if s.Best != nil {
			reach := *s.Best.TimeUS
			if count < mostFinalists {
				reach *= finalistShare
			}
			if *next.TimeUS >= reach || over(limited) {
				return nil
			}
		}
		s.progress(report.Progress{Stage: report.Confirming})
		if err := s.measure(ctx, next); err != nil {
			return err
		}
	}
}

// compareWithOwn measures the file as it stands, if the space lacks that, so that no slower line is offered in its place.
func (s *search) compareWithOwn(ctx, limited context.Context) error {
	if s.Best == nil || over(limited) || slices.ContainsFunc(s.Rows(), func(t *Trial) bool { return t.Own }) {
		return nil
	}
	own := s.newTrial(s.space.Entry.Options, s.space.block)
	s.progress(report.Progress{Stage: report.Confirming})
	err := s.measure(ctx, own)
	if own.Status == Timed {
		s.Own = own
	}
	return err
}

// explain has the whole judge say why the first rejected configuration is wrong, where none is right.
func (s *search) explain(ctx context.Context) error {
	i := slices.IndexFunc(s.Configurations, func(t *Trial) bool { return t.Status == Rejected })
	if s.Best != nil || i < 0 {
		return nil
	}
	r, err := s.study.Explain(ctx, s.jobOf(s.Configurations[i]), s.Configurations[i].report)
	s.Report = &r
	return err
}
