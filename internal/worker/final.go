package worker

import (
	"context"
	"fmt"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/stats"
)

const (
	// timedPasses is odd, so that a median is the time of one pass. A model needs only one.
	timedPasses = 5
	// noisyTries bounds the tries at a noisy turn, since a kernel that throttles the GPU is noisy every time.
	noisyTries = 3
)

// finalist is one on its way through the passes.
type finalist struct {
	job.Measured
	work runner.Job
	// noisy counts its passes in which the device never settled.
	noisy int
}

// measureFinal judges every finalist once in each pass. Each pass starts one
// further down the list, so that a device that drifts favours nobody.
func measureFinal(ctx context.Context, judge Judge, j job.Job, progress func(report.Progress)) (*job.Measurements, error) {
	field := make([]finalist, len(j.Finalists))
	for i, f := range j.Finalists {
		field[i].Measured = job.Measured{Submission: f.Submission, Verdict: report.Accepted}
		field[i].work = runner.Job{Entry: f.Entry, Challenge: j.Challenge, Build: &runner.Build{}}
	}
	var final job.Measurements
	for pass := range timedPasses {
		for turn := range field {
			f := &field[(pass+turn)%len(field)]
			if f.Verdict != report.Accepted {
				continue
			}
			progress(report.Progress{Stage: report.Running, Done: int64(pass*len(field) + turn), Total: int64(timedPasses * len(field))})
			r, err := quietReport(ctx, judge, f.work)
			if err != nil {
				return nil, fmt.Errorf("measuring submission %d in pass %d of a final: %w", f.Submission, pass+1, err)
			}
			final.Device, final.Protocol = r.Device, r.Protocol
			f.record(r)
		}
		if final.Device.Modelled() {
			break
		}
	}
	for _, f := range field {
		final.Finalists = append(final.Finalists, f.result())
	}
	return &final, nil
}

// quietReport judges until a report is not noisy. Failing that it returns the fastest, since noise only adds to a time.
func quietReport(ctx context.Context, judge Judge, work runner.Job) (fastest report.Report, _ error) {
	for try := range noisyTries {
		r, err := judge.Judge(ctx, work, nil)
		if err != nil || r.Verdict != report.Accepted || !r.Noisy {
			return r, err
		}
		if try == 0 || *r.TimeUS < *fastest.TimeUS {
			fastest = r
		}
	}
	return fastest, nil
}

func (f *finalist) record(r report.Report) {
	if r.Verdict != report.Accepted {
		f.Verdict, f.PassesUS = r.Verdict, nil
		if len(r.Findings) > 0 {
			f.Cause = r.Findings[0].Message
		}
		return
	}
	f.PassesUS = append(f.PassesUS, *r.TimeUS)
	if r.Noisy {
		f.noisy++
	}
}

func (f *finalist) result() job.Measured {
	m := f.Measured
	if m.Verdict != report.Accepted {
		return m
	}
	m.TimeUS = stats.Summarise(m.PassesUS).Median
	if 2*f.noisy > len(m.PassesUS) {
		m.Cause = fmt.Sprintf("the device did not settle in %d of %d passes, so the time may be too long", f.noisy, len(m.PassesUS))
	}
	return m
}
