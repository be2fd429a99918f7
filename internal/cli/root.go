// Package cli is the command line: flags, wiring and terminal output.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
		Use:           "warpcup",
		Short:         "Judge CUDA kernels and run competitions, with or without a GPU",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(judgeCommand(), challengeCommand(), runCommand(), serveCommand(), devicesCommand(), doctorCommand(), versionCommand())
	root.AddCommand(profileCommand(), tuneCommand(), sweepCommand())
	root.AddCommand(submitCommand(), showCommand(), submissionsCommand(), loginCommand(), logoutCommand())
	root.AddCommand(workerCommand(), registerCommand(), relayCommand())
	root.AddCommand(adminCommand())
	return root
}

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
