// Package cli is the command line: flags, wiring and terminal output.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/program"
	"github.com/warpcup/warpcup/internal/runner"
)

// Exit statuses.
const (
	exitOK       = 0
	exitRejected = 1
	exitFault    = 2
)

// errRejected ends a command whose report or diagnosis has already said why.
var errRejected = errors.New("the entry was rejected")

// Main runs the program with the process's arguments and returns its exit status.
func Main() int {
	runner.ServeIfChild()
	if args, started := program.StartedByProgram(); started {
		return serveProgram(args)
	}
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup it stays ignored.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	err := commandByName().ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errRejected):
		return exitRejected
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "warpcup: interrupted")
	default:
		fmt.Fprintln(os.Stderr, "warpcup:", printable(err.Error()))
	}
	return exitFault
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "warpcup",
		Short: "Judge CUDA kernels and run competitions, with or without a GPU",
		Example: "  warpcup challenge show matmul --starter > matmul.cu   # a kernel to finish\n" +
			"  warpcup judge matmul.cu                               # what is wrong with it, or how fast it is\n" +
			"  warpcup serve                                         # a competition, at http://127.0.0.1:8080",
		Version:       version(),
		Args:          cobra.ArbitraryArgs,
		RunE:          needsSubcommand,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// The flag may be right, and the command before it misspelt.
		if before := cmd.Flags().Args(); cmd.HasSubCommands() && len(before) > 0 {
			return needsSubcommand(cmd, before)
		}
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("On this machine", challengeCommand(), judgeCommand(), runCommand(), profileCommand(), tuneCommand(), sweepCommand(),
		devicesCommand(), doctorCommand())
	group("Taking part in a competition", submitCommand(), showCommand(), submissionsCommand(), loginCommand(), logoutCommand(),
		registerCommand())
	group("Running one", serveCommand(), adminCommand(), workerCommand(), relayCommand())
	root.AddCommand(versionCommand())
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  warpcup help admin round create"
	addCompletion(root)
	return root
}
