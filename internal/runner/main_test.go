package runner_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestMain(m *testing.M) {
	runner.ServeIfChild()
	os.Exit(m.Run())
}

// awkward is a size at which no two extents are alike and none fills a block.
const awkward = "m=70,n=45,k=33"

var hostSandbox = sync.OnceValue(func() sandbox.Sandbox { return sandbox.Of(sandbox.Survey()) })

func newRunner(t testing.TB, device string, limits runner.Limits) *runner.Runner {
	t.Helper()
	return open(t, runner.Config{Device: device, Limits: limits, Sandbox: hostSandbox()})
}

// newServerRunner keeps spare children, as a server does.
func newServerRunner(t testing.TB, device string, limits runner.Limits) *runner.Runner {
	t.Helper()
	return open(t, runner.Config{Device: device, Limits: limits, Sandbox: hostSandbox(), Expect: catalog(t).Find(challenge.Default)})
}

func open(t testing.TB, cfg runner.Config) *runner.Runner {
	t.Helper()
	r, err := runner.New(t.Context(), cfg)
	if errors.Is(err, runner.ErrNoGPU) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// onBothDevices keeps no spares for the CPU device, with which they would compete.
func onBothDevices(t *testing.T, limits runner.Limits, test func(t *testing.T, r *runner.Runner)) {
	t.Run("cpu", func(t *testing.T) { test(t, newRunner(t, "cpu", limits)) })
	t.Run("gpu", func(t *testing.T) { test(t, newServerRunner(t, "gpu", limits)) })
}

var builds sync.Map

// builtOnce lets a job share its code with those of other tests that have the same file.
func builtOnce(r *runner.Runner, job runner.Job) runner.Job {
	e := job.Entry
	build, _ := builds.LoadOrStore(fmt.Sprintln(r.Device().Kind, e.File, e.Options.Name, e.Options.Flags, e.Source), &runner.Build{})
	job.Build = build.(*runner.Build)
	return job
}

func catalog(t testing.TB) challenge.Catalog {
	t.Helper()
	all, err := challenge.Load(challenges.Files)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// readJob reads a file as the job at a size; an empty size is the ranked one.
func readJob(t testing.TB, path, size string) runner.Job {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return jobOf(t, filepath.Base(path), string(data), size)
}

func jobOf(t testing.TB, name, source, size string) (job runner.Job) {
	t.Helper()
	var err error
	job.Entry, job.Challenge, err = entry.Read(name, []byte(source), entry.Options{}, catalog(t), entry.DefaultMaxBytes)
	if err == nil && size != "" {
		job.Size, err = job.Challenge.Ranked.With(size)
	}
	if err != nil {
		t.Fatal(err)
	}
	if job.Entry.Language == entry.CUDA {
		toolkittest.Need(t)
	}
	return job
}

func mustJudge(t testing.TB, r *runner.Runner, job runner.Job, want report.Verdict) report.Report {
	t.Helper()
	got, err := r.Judge(t.Context(), job, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got.Verdict != want {
		t.Fatalf("verdict %s, want %s: %+v\n%s", got.Verdict, want, got.Findings, got.Log)
	}
	if timed := got.TimeUS != nil; timed != (want == report.Accepted) {
		t.Fatalf("verdict %s with time %v", got.Verdict, got.TimeUS)
	}
	return got
}
