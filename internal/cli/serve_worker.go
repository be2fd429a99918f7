package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/worker"
)

// openRunner proves that entries are confined before any is taken.
func (s *server) openRunner(ctx context.Context, catalog challenge.Catalog, site net.Addr) (err error) {
	if strings.EqualFold(s.device, "none") {
		return nil
	}
	box := hostSandbox(s.noSandbox)
	cfg := runner.Config{Device: s.device, Limits: s.entries.Limits, Sandbox: box, Expect: catalog.Find(challenge.Default)}
	if s.runner, err = runner.New(ctx, cfg); err != nil {
		return err
	}
	s.stops = append(s.stops, s.runner.Close)
	if s.noSandbox {
		fmt.Fprintln(s.out, noSandboxWarning)
		return nil
	}
	breaches, unproven := s.runner.Breaches(s.data)
	line, err := admitStrangers(box, breaches, unproven, s.Token == "" && isLoopback(site) && !s.sharesDatabase())
	if err == nil {
		fmt.Fprintln(s.out, line)
	}
	return err
}

// startWorker has the server judge on its own device, if it has one.
func (s *server) startWorker(ctx context.Context, builtIn, open challenge.Catalog) error {
	if s.runner == nil {
		close(s.canCompile)
		fmt.Fprintln(s.out, "Device:  none. Submissions wait for a worker; warpcup admin worker-token NAME makes its token.")
		return nil
	}
	fmt.Fprintf(s.out, "Device:  %s\n", s.runner.Device().Name)
	if warning := s.runner.Warning(); warning != "" {
		s.log.Warn(warning)
	}
	conn, err := s.hub.Connect()
	if err != nil {
		return err
	}
	s.onStop(conn.Close)
	w, leave, err := newWorker(conn, s.runner, builtIn, s.DrainTime, s.log)
	if err != nil {
		return err
	}
	prove := w.Prove
	// A .ptx entry needs no toolkit, and the house kernel does.
	w.Prove = func(ctx context.Context) (job.Proof, error) {
		if _, found := s.runner.Toolkit(); !found {
			return job.Proof{}, nil
		}
		return prove(ctx)
	}
	s.judging(ctx, func(ctx context.Context) {
		defer leave()
		if err := (worker.Crew{Workers: []*worker.Worker{w}, Rest: worker.DefaultRest, Stays: true}).Run(ctx); err != nil {
			s.log.Error("the server's own device judges no more", "error", err)
		}
	})
	s.background(ctx, func(ctx context.Context) {
		if err := prepareToolkit(ctx, s.runner, s.log); err == nil {
			close(s.canCompile)
			s.runner.MeasureSlowBaselines(ctx, open)
		} else if ctx.Err() == nil {
			s.log.Warn("there is no CUDA toolkit that works: .ptx entries are judged, .cu entries may be set aside, "+
				"and the house kernels wait for the next start", "error", err)
		}
	})
	return nil
}

func prepareToolkit(ctx context.Context, r *runner.Runner, log *slog.Logger) error {
	var once sync.Once
	return r.Prepare(ctx, func(p report.Progress) { once.Do(func() { log.Info(string(p.Stage)) }) })
}
