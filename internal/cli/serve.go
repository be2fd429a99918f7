package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/queue"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/store"
	"github.com/warpcup/warpcup/internal/worker"
)

const (
	defaultData  = "warpcup-data"
	databaseFile = "warpcup.db"
)

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a competition: the judge, the web site and the Discord bot",
		Long: `Run a competition in one process: the database, the queue, a judge, the web site
and, when WARPCUP_DISCORD_TOKEN is set, the Discord bot.`,
		Example: "  warpcup serve --data /srv/warpcup --listen :8080",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := loadServeOptions(f)
			if err != nil {
				return err
			}
			s := server{serveOptions: options, out: cmd.OutOrStdout(), log: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))}
			defer s.stop()
			return s.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.data, "data", defaultData, "the folder that holds the competition")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "the web site's address; port 0 takes a free one")
	flags.StringVar(&f.publicURL, "public-url", "", "where contestants reach the site, for links and for signing in")
	flags.StringVar(&f.device, "device", "auto", "auto, cpu, gpu, gpu:N, or none to take entries in without judging them")
	flags.StringVar(&f.registerDir, "register-dir", "", "a shared folder in which to put register, by which this host's users get verified")
	flags.BoolVar(&f.noHouse, "no-house", false, "do not judge the house kernels; entries that copy them then go unmarked")
	flags.BoolVar(&f.noSandbox, noSandboxFlag, false, "let entries read all that this user can, the data folder included")
	return cmd
}

// server wires the parts of a competition together.
type server struct {
	serveOptions
	out io.Writer
	log *slog.Logger

	// siteURL is the public one, or else one that works on this machine.
	siteURL string
	// runner is nil with --device none.
	runner  *runner.Runner
	queue   *queue.Queue
	contest *contest.Contest
	// stops end what has been started, and run last to first.
	stops []func() error
}

func (s *server) run(ctx context.Context) error {
	if err := s.lockData(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", s.listen)
	if err != nil {
		return fmt.Errorf("%w; give --listen another address, such as 127.0.0.1:8081", err)
	}
	defer listener.Close()
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		return err
	}
	if err := s.openRunner(ctx, catalog, listener.Addr()); err != nil {
		return err
	}
	if err := s.openContest(ctx, catalog, listener.Addr()); err != nil {
		return err
	}
	open, err := s.watchChallenges(ctx)
	if err != nil {
		return err
	}
	s.startJudging(ctx, open)
	if err := s.serveRegister(ctx, s.registerDir); err != nil {
		return err
	}
	if err := s.startBot(ctx); err != nil {
		return err
	}
	return s.serveSite(ctx, listener)
}

func (s *server) stop() {
	for i := len(s.stops) - 1; i >= 0; i-- {
		if err := s.stops[i](); err != nil {
			s.log.Error("stopping", "error", err)
		}
	}
}

func (s *server) onStop(stop func()) {
	s.stops = append(s.stops, func() error {
		stop()
		return nil
	})
}

func (s *server) lockData() error {
	if err := os.MkdirAll(s.data, 0o700); err != nil {
		return fmt.Errorf("making the data folder: %w; give --data a folder that you can write to", err)
	}
	lock := flock.New(filepath.Join(s.data, "serve.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return fmt.Errorf("locking the data folder: %w; give --data a folder that you can write to", err)
	}
	if !locked {
		return fmt.Errorf("another warpcup serve is using %s; stop it, or give --data another folder", s.data)
	}
	s.stops = append(s.stops, lock.Unlock)
	return nil
}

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
	line, err := admitStrangers(box, breaches, unproven, s.Token == "" && isLoopback(site))
	if err == nil {
		fmt.Fprintln(s.out, line)
	}
	return err
}

func (s *server) openContest(ctx context.Context, catalog challenge.Catalog, site net.Addr) error {
	s.siteURL = cmp.Or(s.publicURL, localURL(site))
	cfg := contest.Config{Catalog: catalog, Limits: s.contestLimits(), Retry: contest.DefaultRetry, Log: s.log, SiteURL: s.siteURL}
	if s.registerDir != "" {
		cfg.Register = filepath.Join(s.registerDir, "register")
	}
	if s.runner != nil {
		cfg.Device = s.runner.Device().Device
	}
	db, err := store.Open(ctx, filepath.Join(s.data, databaseFile))
	if err != nil {
		return err
	}
	s.stops = append(s.stops, db.Close)
	if s.queue, err = queue.Open(ctx, queue.Config{Dir: filepath.Join(s.data, "queue")}); err != nil {
		return err
	}
	s.onStop(s.queue.Close)
	if s.contest, err = contest.Open(ctx, cfg, db, s.queue); err != nil {
		return err
	}
	return s.queue.DeliverTo(s.contest, s.log)
}

// background runs a task until the server stops.
func (s *server) background(ctx context.Context, task func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { task(ctx) })
	s.onStop(func() {
		cancel()
		running.Wait()
	})
}

func (s *server) startJudging(ctx context.Context, open challenge.Catalog) {
	s.background(ctx, s.contest.Dispatch)
	s.background(ctx, s.contest.Watch)
	if s.runner == nil {
		fmt.Fprintln(s.out, "Device:  none. Submissions wait until the server is started with one.")
		return
	}
	fmt.Fprintf(s.out, "Device:  %s\n", s.runner.Device().Name)
	if warning := s.runner.Warning(); warning != "" {
		s.log.Warn(warning)
	}
	s.background(ctx, s.contest.Rejudge)
	s.background(ctx, s.contest.HoldFinals)
	s.background(ctx, func(ctx context.Context) { worker.Run(ctx, s.queue, s.runner, s.log) })
	s.background(ctx, func(ctx context.Context) {
		if err := s.prepareToolkit(ctx, s.runner); err != nil {
			if ctx.Err() == nil {
				s.log.Warn("there is no CUDA toolkit that works: .ptx entries are judged, .cu entries may be set aside, "+
					"and the house kernels wait for the next start", "error", err)
			}
			return
		}
		var house sync.WaitGroup
		defer house.Wait()
		if !s.noHouse {
			house.Go(func() { s.contest.JudgeHouse(ctx) })
		}
		s.runner.MeasureSlowBaselines(ctx, open)
	})
}

func (s *server) prepareToolkit(ctx context.Context, r *runner.Runner) error {
	var once sync.Once
	return r.Prepare(ctx, func(p report.Progress) { once.Do(func() { s.log.Info(string(p.Stage)) }) })
}
