package bench

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/stats"
)

const pace = 500 * time.Millisecond

func milliseconds(since time.Time) float64 { return time.Since(since).Seconds() * 1e3 }

func median(values []float64) float64 { return stats.Summarise(values).Median }

// tally collects what separate submissions of one kernel were told.
type tally struct {
	times, samples []float64
	retaken        int
}

func (t *tally) add(r *report.Report) {
	t.times, t.samples, t.retaken = append(t.times, *r.TimeUS), append(t.samples, float64(r.Samples)), t.retaken+r.Retaken
}

// report gives as the spread the highest less the lowest of 20 in a row, for the worst such run.
func (t *tally) report(b *testing.B) {
	var widest float64
	for run := range slices.Chunk(t.times, 20) {
		widest = max(widest, slices.Max(run)-slices.Min(run))
	}
	b.Logf("reported times: %.2f", t.times)
	b.ReportMetric(median(t.times), "µs-reported")
	b.ReportMetric(100*widest/median(t.times), "%-spread")
	b.ReportMetric(median(t.samples), "samples")
	b.ReportMetric(float64(t.retaken)/float64(len(t.times)), "retaken/op")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkVerdict sends each entry after the last has its verdict, and runs nvcc after every tenth. With
// a pause the spare children have been replaced by then; with none, that goes on while the entry is timed.
func BenchmarkVerdict(b *testing.B) {
	b.Run("paced", func(b *testing.B) { oneAtATime(b, pace) })
	b.Run("back-to-back", func(b *testing.B) { oneAtATime(b, 0) })
}

func oneAtATime(b *testing.B, pause time.Duration) {
	s := start(b, runner.DefaultLimits())
	var ours, byHand []float64
	var told tally
	for b.Loop() {
		time.Sleep(pause)
		source := s.unseen()
		received := time.Now()
		r := s.verdict(s.submit(source), report.Accepted)
		ours = append(ours, milliseconds(received))
		told.add(r)
		if len(ours)%10 == 1 {
			byHand = append(byHand, s.nvccAndRun())
		}
	}
	told.report(b)
	b.ReportMetric(median(ours), "ms-median")
	b.ReportMetric(slices.Max(ours), "ms-slowest")
	b.ReportMetric(median(byHand), "ms-nvcc")
	b.ReportMetric(median(byHand)/median(ours), "×-faster")
}

func (s service) nvccAndRun() float64 {
	// Contexts that are being made would slow the other side down.
	time.Sleep(time.Second)
	tools, _ := s.runner.Toolkit()
	capability := s.runner.Device().ComputeCapability
	arch := fmt.Sprintf("-arch=sm_%d%d", capability.Major, capability.Minor)
	program := filepath.Join(s.b.TempDir(), "by-hand")
	started := time.Now()
	for _, cmd := range []*exec.Cmd{
		exec.Command(filepath.Join(tools.Bin, "nvcc"), arch, "by-hand.cu", "-o", program),
		exec.Command(program),
	} {
		if output, err := cmd.CombinedOutput(); err != nil {
			s.b.Fatalf("%s: %v\n%s", cmd, err, output)
		}
	}
	return milliseconds(started)
}

// BenchmarkFullQueue leaves out the first verdicts, which the spare children give faster than they can be replaced.
func BenchmarkFullQueue(b *testing.B) {
	s := start(b, runner.DefaultLimits())
	head := 2 * s.runner.Capacity()
	var waiting []job.ID
	for range 2 * head {
		waiting = append(waiting, s.submit(s.unseen()))
	}
	next := func() *report.Report {
		r := s.verdict(waiting[0], report.Accepted)
		waiting = append(waiting[1:], s.submit(s.unseen()))
		return r
	}
	for range head {
		next()
	}
	var told tally
	for b.Loop() {
		told.add(next())
	}
	told.report(b)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "verdicts/s")
}

// BenchmarkNextVerdict measures from the verdict of a kernel that spoils its context to that of the entry after it.
func BenchmarkNextVerdict(b *testing.B) {
	limits := runner.DefaultLimits()
	limits.LaunchTime = time.Second
	for name, verdict := range map[string]report.Verdict{"endless-loop": report.TimeLimit, "illegal-address": report.RuntimeError} {
		b.Run(name, func(b *testing.B) {
			s := start(b, limits)
			spoiler := s.read("../internal/runner/testdata/cases/" + name + ".cu")
			var gaps []float64
			for b.Loop() {
				s.verdict(s.submit(spoiler), verdict)
				ended := time.Now()
				s.verdict(s.submit(s.unseen()), report.Accepted)
				gaps = append(gaps, milliseconds(ended))
			}
			b.ReportMetric(median(gaps), "ms-median")
			b.ReportMetric(slices.Max(gaps), "ms-slowest")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkStages says where the runner spends a verdict's time.
func BenchmarkStages(b *testing.B) {
	s := start(b, runner.DefaultLimits())
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		b.Fatal(err)
	}
	units := map[report.Stage]string{report.Compiling: "ms-compiling", report.Running: "ms-sampling", report.Checking: "ms-auditing"}
	spent := map[string][]float64{}
	for b.Loop() {
		time.Sleep(pace)
		var work runner.Job
		work.Entry, work.Challenge, err = entry.Read("tiled.cu", []byte(s.unseen()), entry.Options{}, catalog, entry.DefaultMaxBytes)
		if err != nil {
			b.Fatal(err)
		}
		unit, since := "ms-starting", time.Now()
		lap := func(p report.Progress) {
			spent[unit] = append(spent[unit], milliseconds(since))
			unit, since = cmp.Or(units[p.Stage], "ms-waiting"), time.Now()
		}
		if _, err := s.runner.Judge(b.Context(), work, lap); err != nil {
			b.Fatal(err)
		}
		lap(report.Progress{})
	}
	for unit, times := range spent {
		b.ReportMetric(median(times), unit)
	}
	b.ReportMetric(0, "ns/op")
}
