package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/queue"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/worker"
)

// drainSettings are what a server and a worker share.
type drainSettings struct {
	DrainTime time.Duration `env:"WARPCUP_DRAIN_TIME" envDefault:"20s"`
}

type workerFlags struct {
	remote
	device, nats, name string
	idle, drain        string
	noSandbox          bool
}

func workerCommand() *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:   "worker --server URL",
		Short: "Lend this machine's GPUs to a competition",
		Long: `Judge a competition's entries on every GPU of this machine. The worker dials the
server's site, so it needs no open port. It needs a worker's token in WARPCUP_TOKEN,
which warpcup admin worker-token NAME makes on the server.`,
		Example: "  warpcup worker --server https://cup.example.org --idle 10m",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.addServerFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.device, "device", "auto", "gpu for all of them, gpu:N, a list such as gpu:0,gpu:2, cpu, or auto for the CPU if need be")
	flags.StringVar(&f.idle, "idle", "", "leave once no job has come for so long, such as 10m (default never)")
	flags.StringVar(&f.drain, "drain", "", "how long the jobs in hand may go on after a signal; 0 hands them back at once (default 20s)")
	flags.StringVar(&f.nats, "nats", "", "the `URL` of the servers' NATS cluster, in place of --server and a token (default WARPCUP_NATS)")
	flags.StringVar(&f.name, "name", "", "with --nats, the name that the credentials are for (default the address's user)")
	flags.BoolVar(&f.noSandbox, noSandboxFlag, false, "let entries read all that this user can")
	return cmd
}

func (f *workerFlags) run(cmd *cobra.Command) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	log, err1 := newLog(cmd.ErrOrStderr())
	limits, err2 := loadSettings()
	builtIn, err3 := challenge.Load(challenges.Files)
	idle, drain, err4 := f.times()
	devices, err5 := f.devices()
	if err := cmp.Or(err1, err2, err3, err4, err5); err != nil {
		return err
	}
	conn, err := f.join(ctx, out, log)
	if err != nil {
		return err
	}
	defer conn.Close()
	crew := worker.Crew{Idle: idle, Rest: worker.DefaultRest}
	cfg := runner.Config{Limits: limits.Limits, Sandbox: hostSandbox(f.noSandbox), Expect: builtIn.Find(challenge.Default)}
	for _, device := range devices {
		cfg.Device = device
		r, err := runner.New(ctx, cfg)
		if err != nil {
			return err
		}
		defer r.Close()
		if err := f.ready(ctx, r, out, log); err != nil {
			return err
		}
		w, leave, err := newWorker(conn, r, builtIn, drain, log)
		if err != nil {
			return err
		}
		defer leave()
		crew.Workers = append(crew.Workers, w)
	}
	return crew.Run(ctx)
}

func (f *workerFlags) times() (idle, drain time.Duration, err error) {
	var s drainSettings
	if err := parseEnvironment(&s); err != nil {
		return 0, 0, err
	}
	parse := func(flag, text string, otherwise time.Duration) (time.Duration, error) {
		if text == "" {
			return otherwise, nil
		} else if zero, err := time.ParseDuration(text); err == nil && zero == 0 {
			return 0, nil
		}
		return parseTime(flag, text)
	}
	idle, err1 := parse("--idle", f.idle, 0)
	drain, err2 := parse("--drain", f.drain, s.DrainTime)
	return idle, drain, cmp.Or(err1, err2)
}

// devices leaves it to the runner to word a machine with no GPU.
func (f *workerFlags) devices() (choices []string, _ error) {
	for choice := range strings.SplitSeq(strings.ToLower(f.device), ",") {
		if choice = strings.TrimSpace(choice); choice != "auto" && choice != "gpu" && choice != "" {
			if err := runner.CheckDevice(choice); err != nil {
				return nil, err
			}
			choices = append(choices, choice)
			continue
		}
		all, noGPU := runner.Devices()
		if noGPU != nil {
			choices = append(choices, choice)
		}
		for _, info := range all {
			if info.Kind == report.GPU {
				choices = append(choices, info.Choice())
			}
		}
	}
	slices.Sort(choices)
	return slices.Compact(choices), nil
}

func (f *workerFlags) join(ctx context.Context, out io.Writer, log *slog.Logger) (conn *queue.Conn, err error) {
	token := takeSecret("WARPCUP_TOKEN")
	cluster, err := natsCluster(f.nats)
	where := cluster.String()
	switch name := cmp.Or(f.name, cluster.User()); {
	case f.server != "" && f.nats != "":
		return nil, errors.New("give --server or --nats, and not both")
	case f.server != "" || cluster.URL == "":
		if where, err = f.address(); err != nil {
			return nil, err
		}
		conn, err = dialSite(ctx, where, token, log)
	case err != nil:
	case name == "" || strings.ContainsAny(name, ".*> \t"):
		return nil, errors.New("give --name the one word that stands for NAME in the credentials' subject warpcup.from.NAME")
	default:
		conn, err = queue.DialCluster(cluster, name, queue.VersionOf(version()), log)
	}
	if err == nil {
		fmt.Fprintf(out, "Server:  connected to %s as %s\n", where, printable(conn.Name()))
	}
	return conn, err
}

func dialSite(ctx context.Context, site, token string, log *slog.Logger) (*queue.Conn, error) {
	if token == "" {
		return nil, errors.New("set WARPCUP_TOKEN to a worker's token, which warpcup admin worker-token NAME makes on the server")
	} else if err := checkToken(token); err != nil {
		return nil, err
	} else if travelsInClear(site) {
		log.Warn("the token and the entries cross the network unencrypted; give --server an https address if the site has one")
	}
	return queue.Dial(ctx, site, token, queue.VersionOf(version()), log)
}

// ready sees to the toolkit, and proves that entries are confined, before any is taken.
func (f *workerFlags) ready(ctx context.Context, r *runner.Runner, out io.Writer, log *slog.Logger) error {
	if warning := r.Warning(); warning != "" {
		log.Warn(warning)
	}
	if err := prepareToolkit(ctx, r, log); err != nil {
		return fmt.Errorf("a worker needs a CUDA toolkit: %w", err)
	}
	if f.noSandbox {
		fmt.Fprintln(out, noSandboxWarning)
	} else if err := proveConfined(r); err != nil {
		return err
	}
	fmt.Fprintf(out, "Device:  %s, %s\n", r.Device().Choice(), r.Device().Name)
	return nil
}

// proveConfined tries the sandbox on a folder of its own, since a worker has no data.
func proveConfined(r *runner.Runner) error {
	folder, err := os.MkdirTemp("", "warpcup-proof")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if leak := leakOf(r.Breaches(folder)); leak != "" {
		return fmt.Errorf("%s; run warpcup doctor for the cure, or if you trust every contestant, add --%s", leak, noSandboxFlag)
	}
	return nil
}

// newWorker puts a runner to work for a server. leave follows the worker's last run.
func newWorker(
	conn *queue.Conn, r *runner.Runner, builtIn challenge.Catalog, drain time.Duration, log *slog.Logger,
) (_ *worker.Worker, leave func(), _ error) {
	info := r.Device()
	prove, err := worker.HouseProof(r, info.Device, builtIn)
	// The name only helps an organiser to find the machine.
	host, _ := os.Hostname()
	seat := conn.Seat(info.Choice())
	self := job.Worker{Slot: info.Choice(), Host: host, Device: info.Device, Driver: info.Driver()}
	return &worker.Worker{Self: self, Queue: seat, Judge: r, Prove: prove, Drain: drain, Log: log}, seat.Close, err
}
