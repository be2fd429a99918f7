package bench

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/cli"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/worker"
)

// asCommand is the name under which the test binary is warpcup itself.
const asCommand = "warpcup"

func TestMain(m *testing.M) {
	runner.ServeIfChild()
	if os.Args[0] == asCommand {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// service is what warpcup serve wires together, less its front ends.
type service struct {
	*contesttest.Competition
	b      *testing.B
	runner *runner.Runner
}

func start(b *testing.B, limits runner.Limits) service {
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		b.Fatal(err)
	}
	box := sandbox.Of(sandbox.Survey())
	r, err := runner.New(b.Context(), runner.Config{Device: "gpu", Limits: limits, Sandbox: box, Expect: catalog.Find(challenge.Default)})
	if errors.Is(err, runner.ErrNoGPU) {
		b.Skip(err)
	} else if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = r.Close() })
	if breaches, err := r.Breaches(b.TempDir()); len(breaches) > 0 || err != nil {
		b.Fatalf("the sandbox does not hold: %v, %v", breaches, err)
	}
	if err := r.Prepare(b.Context(), nil); err != nil {
		b.Fatal(err)
	}
	b.Logf("%s, driver %s; sandbox: %s", r.Device().Name, r.Device().Driver(), report.List(box))

	log := slog.New(slog.NewTextHandler(b.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	s := service{contesttest.Start(b, func(cfg *contest.Config) { cfg.Device, cfg.Log = r.Device().Device, log }), b, r}
	ctx, cancel := context.WithCancel(b.Context())
	var working sync.WaitGroup
	prove, err := worker.HouseProof(r, r.Device().Device, catalog)
	if err != nil {
		b.Fatal(err)
	}
	w := worker.Worker{Self: job.Worker{Device: r.Device().Device}, Queue: s.NewSeat(), Judge: r, Prove: prove, Log: log}
	working.Go(func() {
		if err := w.Run(ctx); err != nil {
			b.Error(err)
		}
	})
	b.Cleanup(func() {
		cancel()
		working.Wait()
	})
	// A server has been up for a while when an entry comes.
	time.Sleep(2 * time.Second)
	return s
}

func (s service) read(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		s.b.Fatal(err)
	}
	return string(data)
}

// unseen returns the tiled house kernel with one constant of its own, and so with machine code that nothing has seen.
func (s service) unseen() string {
	const anchor = "    int x = threadIdx.x;\n"
	guard := fmt.Sprintf("    if (k == -%d) return;\n", 1<<20+rand.IntN(1<<30))
	return strings.Replace(s.read("../challenges/matmul/house/tiled.cu"), anchor, guard+anchor, 1)
}

func (s service) submit(source string) job.ID {
	request := contesttest.Request(contesttest.Identity("contestant"))
	request.Data = []byte(source)
	receipt, err := s.Submit(s.b.Context(), request)
	if err != nil {
		s.b.Fatal(err)
	}
	return receipt.ID
}

// verdict returns once the verdict has been read back from the database.
func (s service) verdict(id job.ID, want report.Verdict) *report.Report {
	status, err := s.Follow(s.b.Context(), contesttest.Organiser, id, time.Second, func(contest.Status) {})
	if r := status.Report; err != nil || r == nil || r.Verdict != want || r.TimeKept || status.Failures > 0 {
		s.b.Fatalf("submission %d: %v, %+v", id, err, r)
	}
	return status.Report
}
