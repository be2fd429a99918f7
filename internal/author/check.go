package author

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// The stages of a check, after the toolkit's.
const (
	judgingFiles report.Stage = "judging the starter and the house solutions"
	probing      report.Stage = "probing"
)

// check is one challenge on one runner.
type check struct {
	runner    *runner.Runner
	challenge *challenge.Challenge
	// size is the ranked size on the runner's device.
	size     challenge.Size
	progress func(report.Progress)
}

// Check compiles the reference, judges the starter and the house solutions, and has the probes spoil one of those.
// A size that is not nil takes the place of the ranked one. The caller has proven the runner's toolkit and device, so a job that
// gets no verdict fails its step, as with a reference that strays. An error says nothing about the challenge.
func Check(
	ctx context.Context, r *runner.Runner, c *challenge.Challenge, size challenge.Size, progress func(report.Progress),
) (Outcome, error) {
	ready, err := r.Ready(ctx, c)
	if mistakes, ok := errors.AsType[challenge.Mistakes](err); ok {
		return Refused(c.Name, mistakes), nil
	} else if err != nil {
		return Outcome{}, err
	}
	if size != nil {
		resized := *ready
		resized.Ranked, resized.RankedOnCPU, ready = size, nil, &resized
	}
	k := check{r, ready, ready.RankedOn(r.Device().Kind), progress}
	steps := k.run(ctx)
	return Outcome{
		Passed: passed(steps), Challenge: c.Name, Version: c.Version, Device: r.Device().Device, Size: k.size.String(),
		Mistakes: challenge.Mistakes{}, Steps: steps,
	}, ctx.Err()
}

func (k check) run(ctx context.Context) []report.Check {
	c := k.challenge
	steps := []report.Check{
		report.Passed(challenge.ManifestFile, "version "+c.Version),
		report.Passed(challenge.ReferenceFile, "fits the manifest"),
	}
	if c.Statement == "" {
		steps = append(steps, report.Warned(challenge.StatementFile, "missing", "state the task there"))
	}
	builds := make([]runner.Build, len(c.House))
	judged := k.sideBySide(judgingFiles, 1+len(c.House), func(i int) report.Check {
		if i == 0 {
			return k.starter(ctx)
		}
		return k.house(ctx, c.House[i-1], &builds[i-1])
	})
	steps = append(steps, judged...)
	if len(c.House) == 0 {
		return append(steps, report.Check{
			Name: challenge.HouseFolder, Status: report.StatusFailed, Detail: "no solution shows that the challenge can be met",
			Cure: "put a right entry in house/, as a .cu file",
		})
	}
	right := slices.IndexFunc(judged[1:], func(s report.Check) bool { return s.Status == report.StatusOK })
	if right < 0 {
		return append(steps, report.Check{Name: "probes", Status: report.StatusSkipped, Detail: "they need a house solution that is accepted"})
	}
	if c.Baseline != nil {
		steps = append(steps, k.baseline(ctx, judged[1+right].Report))
	}
	return append(steps, k.sideBySide(probing, len(challenge.Probes), func(i int) report.Check {
		return k.probe(ctx, c.House[right], &builds[right], challenge.Probes[i])
	})...)
}

// sideBySide takes as many steps at once as keep the device busy.
func (k check) sideBySide(stage report.Stage, count int, take func(i int) report.Check) []report.Check {
	steps, progress := make([]report.Check, count), report.Progress{Stage: stage, Total: int64(count)}
	k.progress(progress)
	var group errgroup.Group
	var mu sync.Mutex
	group.SetLimit(k.runner.Capacity())
	for i := range steps {
		group.Go(func() error {
			steps[i] = take(i)
			mu.Lock()
			defer mu.Unlock()
			progress.Done++
			k.progress(progress)
			return nil
		})
	}
	_ = group.Wait()
	return steps
}

// judge returns a step that has failed, with the job's report unless there is none.
func (k check) judge(ctx context.Context, name string, file challenge.File, job runner.Job) report.Check {
	var r report.Report
	var err error
	given := entry.Options{Challenge: k.challenge.Name}
	job.Entry, job.Challenge, err = entry.Read(file.Path, []byte(file.Text), given, challenge.Catalog{k.challenge}, entry.DefaultMaxBytes)
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		r = k.runner.NewReport(job.Entry.File)
		r.Reject(rejection)
	} else if r, err = k.runner.Judge(ctx, job, nil); err != nil {
		return report.Check{
			Name: name, Status: report.StatusFailed, Detail: "no verdict: " + err.Error(),
			Cure: "see that reference.cu stays within its buffers at every size, and that the sizes fit the device",
		}
	}
	detail := strings.ToLower(r.Verdict.Title())
	if r.Size != "" && r.Verdict != report.CompileError && r.Verdict != report.Unsupported {
		detail += " at " + r.Size
	}
	if mistakes := challenge.MistakesIn(file.Path, r.Findings); len(mistakes) > 0 {
		if mistakes[0].Line == 0 {
			mistakes[0].File = ""
		}
		detail += ": " + mistakes[0].String()
	}
	return report.Check{Name: name, Status: report.StatusFailed, Detail: detail, Report: &r}
}

const onAnotherDevice = "check the challenge on a GPU that can run this"

// starter may be wrong, but must be an entry.
func (k check) starter(ctx context.Context) report.Check {
	c := k.challenge
	if c.Starter == "" {
		return report.Warned(challenge.StarterFile, "missing", "give contestants a file to begin with")
	}
	job := runner.Job{Size: k.size}
	if len(c.Tests) > 0 {
		job.Size = c.Tests[0]
	}
	s := k.judge(ctx, challenge.StarterFile, challenge.File{Path: challenge.StarterFile, Text: c.Starter}, job)
	switch r := s.Report; {
	case r == nil || r.Verdict == report.CompileError || r.Verdict == report.InvalidEntry:
	case r.Verdict == report.Unsupported:
		s.Status, s.Cure = report.StatusWarning, onAnotherDevice
	default:
		s.Status, s.Detail = report.StatusOK, "compiles and fits the manifest"
		if _, _, err := entry.Read(s.Name, []byte(c.Starter), entry.Options{}, challenge.Catalog{c}, entry.DefaultMaxBytes); err != nil {
			s.Status, s.Detail = report.StatusWarning, "entries that grow from it will be judged against another challenge"
			s.Cure = `write challenge=` + c.Name + ` in its "// warpcup:" comment`
		}
	}
	return s
}

func (k check) house(ctx context.Context, file challenge.File, build *runner.Build) report.Check {
	s := k.judge(ctx, file.Path, file, runner.Job{Build: build})
	switch r := s.Report; {
	case r == nil:
	case r.Verdict == report.Accepted:
		s.Status, s.Detail = report.StatusOK, fmt.Sprintf("accepted: %s at %s", report.FormatTime(*r.TimeUS, r.Modelled), r.Size)
		if tests := len(r.Tested); tests > 0 {
			s.Detail += ", after " + english.Plural(tests, "test size", "")
		}
	case r.Verdict == report.WrongAnswer:
		s.Cure = "mend this file, the reference's values or scales, or a tight tolerance; warpcup judge --challenge FOLDER tells more"
	case r.Verdict == report.Unsupported:
		s.Status, s.Cure = report.StatusWarning, onAnotherDevice
	}
	return s
}

// baseline reads the report of an accepted entry.
func (k check) baseline(ctx context.Context, r *report.Report) report.Check {
	const name = "baseline"
	vendor := k.challenge.Baseline
	switch {
	case r.Baseline != nil:
		return report.Passed(name, vendor.Name()+" takes "+report.FormatTime(r.Baseline.TimeUS, false))
	case r.Device.Kind != report.GPU && vendor.FromSource():
		if err := k.runner.CompileBaseline(ctx, k.challenge); err != nil {
			return report.Check{Name: name, Status: report.StatusFailed, Detail: strings.ReplaceAll(err.Error(), "\n", "; ")}
		}
		return report.Check{Name: name, Status: report.StatusSkipped, Detail: challenge.BaselineFile + " compiles, and runs only on a GPU"}
	case r.Device.Kind != report.GPU:
		return report.Check{Name: name, Status: report.StatusSkipped, Detail: vendor.Name() + " runs only on a GPU"}
	}
	for _, f := range r.Findings {
		if cause, failed := strings.CutPrefix(f.Message, runner.NoBaseline); failed {
			return report.Check{Name: name, Status: report.StatusFailed, Detail: cause}
		}
	}
	return report.Warned(name, vendor.Name()+" is not installed", "install it where entries are judged")
}
