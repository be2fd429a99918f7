package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/program"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// exitStatus ends a command with a program's own status.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

type runFlags struct {
	device, timeLimit string
	// traced has the program built for a timeline.
	traced bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run FILE... [NVCC FLAGS] [-o EXE] [-- ARGS]",
		Short: "Build and run a whole program, with its main()",
		Long: "Build and run a whole program, with its main(): natively on a GPU, or else on the CPU device, with its checks.\n" +
			"nvcc's flags may stand among the files, -o keeps the executable, and FILE may be - for standard input.\n" +
			"The exit status is the program's. It is 1 if the program does not build, or exits with 0 after a failure that it ignored.",
		Example:            "  warpcup run hello.cu\n  warpcup run task.cu scan.cu -I include -O3 -lcublas -- 1024",
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, words []string) error {
			own, forNVCC, args := sortWords(cmd.Flags(), words)
			if goOn, err := parseWords(cmd, own); !goOn {
				return err
			}
			return f.run(cmd, forNVCC, args)
		},
	}
	cmd.Flags().StringVar(&f.device, "device", "auto", "auto, cpu, gpu or gpu:N")
	cmd.Flags().StringVar(&f.timeLimit, "time-limit", "", "longest that one launch may take on the CPU device, such as 30s")
	return cmd
}

// launchLimit is the environment in which the CPU device bounds a program's launches by the clock alone.
func launchLimit(limit time.Duration) []string {
	return []string{"WARPCUP_MAX_CPU_LAUNCH_TIME=" + limit.String(), "WARPCUP_MAX_WARP_INSTRUCTIONS=0"}
}

func (f *runFlags) call(cmd *cobra.Command, args []string) (program.Call, error) {
	call := program.Call{Args: args, Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
	if f.timeLimit == "" {
		return call, nil
	}
	limit, err := parseTime("--time-limit", f.timeLimit)
	call.Environment = launchLimit(limit)
	return call, err
}

// build returns errRejected for a program that does not build.
func (f *runFlags) build(cmd *cobra.Command, words []string) (*program.Program, program.Order, error) {
	order, err := f.order(cmd, words)
	if err != nil {
		return nil, order, err
	}
	built, err := program.Build(cmd.Context(), order)
	if errors.Is(err, program.ErrBuild) {
		cmd.PrintErrln("warpcup:", err)
		err = errRejected
	}
	return built, order, err
}

func (f *runFlags) run(cmd *cobra.Command, words, args []string) error {
	call, err := f.call(cmd, args)
	if err != nil {
		return err
	}
	built, _, err := f.build(cmd, words)
	if err != nil {
		return err
	}
	defer built.Close()
	status, err := built.Run(cmd.Context(), call)
	if err == nil && status != exitOK {
		return exitStatus(status)
	}
	return err
}

func (f *runFlags) order(cmd *cobra.Command, words []string) (program.Order, error) {
	toolkits := toolkit.System()
	o := program.Order{Cache: toolkits.Cache, Log: cmd.ErrOrStderr(), Traced: f.traced}
	s, err := loadSettings()
	if err != nil {
		return o, err
	}
	if o.Recipe, err = program.ReadRecipe(words); err != nil {
		return o, err
	}
	if err = o.Check(); err != nil {
		return o, err
	}
	var warning string
	if o.Device, warning, err = runner.Choose(f.device); err != nil {
		return o, err
	} else if warning != "" {
		cmd.PrintErrln("warpcup:", warning)
	}
	if slices.Contains(o.Files, program.Stdin) {
		if _, o.Stdin, err = readSource(cmd.Context(), cmd.InOrStdin(), program.Stdin, s.MaxSourceBytes); err != nil {
			return o, err
		} else if int64(len(o.Stdin)) > s.MaxSourceBytes {
			return o, fmt.Errorf("standard input has more than %d bytes (WARPCUP_MAX_SOURCE_BYTES)", s.MaxSourceBytes)
		}
	}
	progress := newProgress(cmd.ErrOrStderr())
	defer progress.clear()
	o.Toolkit, err = toolkits.Ensure(cmd.Context(), runner.NeedOf(o.Device), progress.show)
	return o, err
}

// serveProgram is the CPU device of the program that started this process, and returns the exit status.
func serveProgram(args []string) int {
	s, err := loadSettings()
	if err == nil {
		err = program.Serve(args, program.Limits{WarpInstructions: s.Limits.WarpInstructions, LaunchTime: s.Limits.CPULaunchTime})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "warpcup:", err)
		return exitFault
	}
	return exitOK
}
