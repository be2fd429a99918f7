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
	"sync"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/metrics"
	"github.com/warpcup/warpcup/internal/queue"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/store"
)

const (
	defaultData  = "warpcup-data"
	databaseFile = "warpcup.db"
	lockFile     = "serve.lock"
)

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a competition: the judge, the web site and the Discord bot",
		Long: `Run a competition in one process: the database, the queue, a judge, the web site
and, when WARPCUP_DISCORD_TOKEN is set, the Discord bot. More GPUs join with warpcup worker.
With --database and --nats, several servers run one competition.`,
		Example: "  warpcup serve --data /srv/warpcup --listen :8080",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := loadServeOptions(f)
			if err != nil {
				return err
			}
			log, err := newLog(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			s := server{serveOptions: options, out: cmd.OutOrStdout(), log: log, metrics: metrics.New(version()), canCompile: make(chan struct{})}
			defer s.stop()
			return s.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.data, "data", defaultData, "the folder that holds the competition")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "the web site's address; port 0 takes a free one")
	flags.StringVar(&f.publicURL, "public-url", "", "where contestants reach the site, for links and for signing in")
	flags.StringVar(&f.device, "device", "auto", "auto, cpu, gpu, gpu:N, or none to leave the judging to workers")
	flags.StringVar(&f.postgres, "database", "", databaseUsage)
	flags.StringVar(&f.nats, "nats", "", "the `URL` of a NATS cluster that several servers share; it needs --database (default WARPCUP_NATS)")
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
	runner *runner.Runner
	// canCompile is closed once the runner, if any, has its toolkit.
	canCompile chan struct{}
	db         *store.Store
	hub        *queue.Hub
	contest    *contest.Contest
	metrics    *metrics.Metrics
	// judges are the tasks that drain.
	judges sync.WaitGroup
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
	s.background(ctx, s.contest.Watch)
	if err := s.serveRegister(ctx, s.registerDir); err != nil {
		return err
	}
	if err := s.startWorker(ctx, catalog, open); err != nil {
		return err
	}
	if err := s.startLeading(ctx); err != nil {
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
	lock := flock.New(filepath.Join(s.data, lockFile))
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

func (s *server) openContest(ctx context.Context, catalog challenge.Catalog, site net.Addr) (err error) {
	s.siteURL = cmp.Or(s.publicURL, localURL(site))
	cfg := contest.Config{
		Catalog: catalog, Limits: s.contestLimits(), Retry: contest.DefaultRetry, ProofTolerance: s.ProofTolerance / 100,
		Log: s.log, Observer: s.metrics, SiteURL: s.siteURL,
	}
	if s.registerDir != "" {
		cfg.Register = filepath.Join(s.registerDir, "register")
	}
	// Of several servers, each is just another worker, or the competition's device would change with the lead.
	if s.runner != nil && s.cluster.URL == "" {
		cfg.Device = s.runner.Device().Device
	}
	if s.cluster.URL != "" {
		cfg.Tell = func(e contest.Event) { s.hub.Tell(e) }
	}
	if s.db, err = store.Open(ctx, cmp.Or(s.postgres, filepath.Join(s.data, databaseFile))); err != nil {
		return err
	}
	s.stops = append(s.stops, s.db.Close)
	if s.contest, err = contest.Open(ctx, cfg, s.db); err != nil {
		return err
	}
	s.hub, err = queue.Open(queue.Config{
		Version: queue.VersionOf(version()), LeaseTime: s.LeaseTime, Cluster: s.cluster, NameOf: s.contest.WorkerName, Log: s.log,
	})
	if err != nil {
		return err
	}
	s.onStop(s.hub.Close)
	return s.hub.Listen(s.contest.Hear)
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

// judging is background for a task that the site outlasts.
func (s *server) judging(ctx context.Context, task func(context.Context)) {
	s.judges.Add(1)
	s.background(ctx, func(ctx context.Context) {
		defer s.judges.Done()
		task(ctx)
	})
}
