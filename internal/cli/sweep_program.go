package cli

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/sweep"
)

func (f *sweepFlags) sweepProgram(cmd *cobra.Command, words, args []string, sizes []int64) (*sweep.Series, error) {
	limit, err := parseTime("--time-limit", f.timeLimit)
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(words, isBaseline):
		return nil, errors.New("--run takes no baseline; sweep that with --csv, and name the CSV here")
	case sizes == nil || !strings.Contains(strings.Join(args, " "), sweep.Placeholder):
		return nil, errors.New("--run needs --sizes, and {n} among the program's arguments, as in --sizes 2^10..2^20 -- {n}")
	case f.repeat < 1:
		return nil, errors.New("--repeat must be at least 1")
	}
	built, order, err := (&runFlags{device: f.device}).build(cmd, words)
	if err != nil {
		return nil, err
	}
	defer built.Close()
	progress := newProgress(cmd.ErrOrStderr())
	defer progress.clear()
	s := &sweep.Series{Name: filepath.Base(order.Files[0]), Device: order.Device.Name}
	p := sweep.Program{Runnable: built, Args: args, Environment: launchLimit(limit), UnitUS: sweep.Units[f.unit], Runs: f.repeat, Limit: limit}
	return s, p.Measure(cmd.Context(), s, sizes, progress.show)
}
