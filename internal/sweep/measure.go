package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// Study measures the points.
type Study interface {
	Measure(context.Context, runner.Job, judge.Effort) (report.Report, error)
	Vendor(ctx context.Context, job runner.Job, vendor challenge.Baseline, tolerance float64, effort judge.Effort) (report.Report, error)
	Serial(context.Context, runner.Job) (report.Report, error)
	Explain(context.Context, runner.Job, report.Report) (report.Report, error)
	Compile(context.Context, runner.Job)
	Device() device.Info
	Width() int
}

// Contender is an entry or a baseline, with the series that it fills.
type Contender struct {
	*Series
	job     runner.Job
	measure func(context.Context, Study, runner.Job) (report.Report, error)
	onHost  bool
	// house says that the user did not choose it, so it is no failure where the device lacks its instructions.
	house bool
	// size is the latest that it was measured at.
	size challenge.Size
}

// Entry returns the contender for a job, whose size a sweep sets.
func Entry(name string, job runner.Job) *Contender {
	job.Build = &runner.Build{}
	c := &Contender{Series: &Series{Name: name}, job: job}
	c.measure = func(ctx context.Context, s Study, job runner.Job) (report.Report, error) {
		r, err := s.Measure(ctx, job, judge.Thorough)
		if err != nil || c.Failed() {
			return r, err
		}
		return s.Explain(ctx, job, r)
	}
	return c
}

// Sizes are those of a sweep.
type Sizes struct {
	// Swept are the values of every extent but those that Fixed names, in the form of --size. With none, Fixed gives the one size.
	Swept []int64
	Fixed string
}

func (s Sizes) at(n int64, c *challenge.Challenge, kind report.DeviceKind) (_ challenge.Size, swept int64, err error) {
	size := c.RankedOn(kind)
	if s.Swept != nil {
		if size, err = size.With(strconv.FormatInt(n, 10)); err != nil {
			return nil, 0, fmt.Errorf("--sizes: %w", err)
		}
	}
	if s.Fixed != "" {
		if size, err = size.With(s.Fixed); err != nil {
			return nil, 0, fmt.Errorf("--size: %w", err)
		}
	}
	switch {
	case s.Swept == nil:
		return size, size[0].Value, nil
	case !slices.ContainsFunc(size, func(e challenge.Extent) bool { return e.Value == n }):
		return nil, 0, fmt.Errorf("--size %s leaves no size of %s for --sizes; name only those that stay fixed, as in --size %s=64",
			s.Fixed, c.Name, size[len(size)-1].Name)
	}
	return size, n, nil
}

// Measure fills the contenders' series, one size after another. limit is that of one launch.
func Measure(ctx context.Context, study Study, contenders []*Contender, sizes Sizes, limit time.Duration, progress func(report.Progress),
) error {
	info, steps := study.Device(), slices.Sorted(slices.Values(sizes.Swept))
	if steps == nil {
		steps = []int64{0}
	}
	for _, c := range contenders {
		for _, n := range steps {
			if _, _, err := sizes.at(n, c.job.Challenge, info.Kind); err != nil {
				return err
			}
		}
		c.Challenge, c.Device, c.Timing = c.job.Challenge.Name, info.Name, Measured
		if c.onHost {
			c.Device = runner.Host.Name
		} else if info.Modelled() {
			c.Timing = Modelled
		}
	}
	progress(report.Progress{Stage: report.Compiling})
	var compiling errgroup.Group
	compiling.SetLimit(study.Width())
	for _, c := range contenders {
		if c.job.Build != nil {
			compiling.Go(func() error { study.Compile(ctx, c.job); return nil })
		}
	}
	_ = compiling.Wait()

	state := report.Progress{Stage: report.Sweeping, Total: int64(len(steps) * len(contenders))}
	for _, n := range steps {
		for _, c := range contenders {
			progress(state)
			if state.Done++; c.ended() {
				continue
			}
			size, swept, _ := sizes.at(n, c.job.Challenge, info.Kind)
			p, err := c.point(ctx, study, size, limit)
			if err != nil {
				return fmt.Errorf("measuring %s at %s: %w", c.Name, size, err)
			}
			p.N, p.Size = swept, size.String()
			c.Points, c.size = append(c.Points, p), size
		}
	}
	return nil
}

func stopped(format string, args ...any) Point {
	return Point{Verdict: Stopped, Note: fmt.Sprintf(format, args...)}
}

func (c *Contender) point(ctx context.Context, study Study, size challenge.Size, limit time.Duration) (Point, error) {
	problem, err := c.job.Challenge.At(size)
	if err != nil {
		return Point{Verdict: report.InvalidEntry, Note: fmt.Sprintf("%s has no such size: %v", c.Challenge, err)}, nil
	}
	if foreseen := c.foresee(problem); foreseen > limit {
		return stopped("one launch would take about %s, and the limit is %s (--time-limit)", foreseen.Round(time.Second/10), limit), nil
	}
	job := c.job
	job.Size = size
	r, err := c.measure(ctx, study, job)
	switch {
	case errors.Is(err, device.ErrNoRoom):
		cause, _, _ := strings.Cut(err.Error(), "; ")
		return stopped("it outgrows the memory: %s", cause), nil
	case errors.Is(err, device.ErrNoLibrary):
		return stopped("this routine of cuBLAS is not installed, or does not run on %s", c.Device), nil
	case err != nil:
		return Point{}, err
	case r.Verdict == report.TimeLimit, r.Verdict == report.Unsupported && c.house:
		cause, _, _ := strings.Cut(r.Cause(), "; ")
		return stopped("%s", cause), nil
	}
	p := Point{Verdict: r.Verdict, TimeUS: r.TimeUS, Interval: r.IntervalUS, Samples: r.Samples, TFLOPS: r.TFLOPS, GBs: r.GBs, Note: r.Cause()}
	p.samples = r.SamplesUS
	for _, f := range r.Findings {
		if r.Noisy && f.Kind == report.KindNoise || r.Verdict == report.Accepted && f.Kind == report.KindPrecision {
			p.Note, _, _ = strings.Cut(f.Message, "; try")
		}
	}
	return p, nil
}

// foresee scales the last time by the work, which spares waiting for a launch that is sure to be too long. It returns 0
// where that time is modelled, or so short that it may be mostly the cost of launching.
func (c *Contender) foresee(next challenge.Problem) time.Duration {
	const leastUS = 50e3
	if len(c.Points) == 0 || c.Timing != Measured {
		return 0
	}
	us := c.Points[len(c.Points)-1].TimeUS
	last, err := c.job.Challenge.At(c.size)
	if us == nil || *us < leastUS || err != nil {
		return 0
	}
	growth := next.Bytes / last.Bytes
	if last.Operations > 0 {
		growth = next.Operations / last.Operations
	}
	return time.Duration(min(*us*growth*1e3, 1e18))
}
