package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/runner"
)

// runnerFlags are those of the commands that judge on this machine.
type runnerFlags struct {
	size      string
	device    string
	timeLimit string
	asJSON    bool
	noSandbox bool
}

func (f *runnerFlags) add(flags *pflag.FlagSet, sizeMeans string) {
	flags.StringVar(&f.size, "size", "", sizeMeans+": 256, or m=3,n=5,k=7")
	flags.StringVar(&f.device, "device", "auto", "auto, cpu, gpu or gpu:N")
	flags.StringVar(&f.timeLimit, "time-limit", "", "longest that one launch may take, such as 30s")
	addJSONFlag(flags, &f.asJSON)
	flags.BoolVar(&f.noSandbox, noSandboxFlag, false, "compile and run the code with all of your own rights")
}

func (f *runnerFlags) settings() (settings, error) {
	s, err := loadSettings()
	if err != nil || f.timeLimit == "" {
		return s, err
	}
	limit, err := parseTime("--time-limit", f.timeLimit)
	s.Limits = s.Limits.WithTimeLimit(limit)
	return s, err
}

func (f *runnerFlags) open(cmd *cobra.Command, s settings) (*runner.Runner, error) {
	cfg := runner.Config{Device: f.device, Limits: s.Limits, Sandbox: hostSandbox(f.noSandbox), DataBytes: s.MaxDataBytes}
	r, err := runner.New(cmd.Context(), cfg)
	if err == nil && r.Warning() != "" {
		cmd.PrintErrln("warpcup:", r.Warning())
	}
	return r, err
}

// sizeOf returns nil where no size was given.
func (f *runnerFlags) sizeOf(c *challenge.Challenge, r *runner.Runner) (challenge.Size, error) {
	if f.size == "" {
		return nil, nil
	}
	size, err := c.RankedOn(r.Device().Kind).With(f.size)
	if err != nil {
		return nil, fmt.Errorf("--size: %w", err)
	}
	return size, nil
}
