package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/sweep"
)

type sweepFlags struct {
	judgeFlags
	sizes, csv, plot, unit string
	run, rate              bool
	repeat                 int
}

func sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep FILE|@BASELINE|SAVED.csv... [--sizes RANGE]",
		Short: "Time entries and baselines over a range of sizes",
		Long: "Time entries and baselines over a range of sizes, checking each as the judge does. With no --sizes, compare them at one.\n" +
			"The baselines are " + strings.Join(sweep.Baselines, " ") + ". A saved CSV is shown beside them.\n" +
			"With --run, the files are one program, and the last number that it prints is taken on trust.\n" +
			"The exit status is 1 if a point is rejected.",
		Example: "  warpcup sweep matmul.cu @cublas @cpu --sizes 2^5..2^12 --plot sizes.pdf\n" +
			"  warpcup sweep --run task.cu scan.cu --sizes 2^10..2^20 --unit ms --csv scan.csv -- {n}",
		DisableFlagParsing: true,
		RunE:               withPrograms(&f.run, f.sweep, "sizes", "csv", "plot", "unit", "repeat"),
	}
	flags := cmd.Flags()
	f.add(flags)
	flags.Lookup("size").Usage = "the one size to compare at, or with --sizes those that stay fixed: k=64"
	f.timeLimit, flags.Lookup("time-limit").DefValue = "60s", "60s"
	flags.StringVar(&f.sizes, "sizes", "", "2^5..2^12 doubles, 100..500:100 adds, and 256,1000 lists")
	flags.StringVar(&f.csv, "csv", "", "save the points in this file")
	flags.StringVar(&f.plot, "plot", "", plotUsage)
	flags.BoolVar(&f.rate, "rate", false, "show TFLOP/s or GB/s in place of times")
	flags.BoolVar(&f.run, "run", false, "sweep a whole program, whose arguments after -- hold {n}")
	flags.StringVar(&f.unit, "unit", "", "the unit of a program's number, where it prints none: s, ms, us or ns")
	flags.IntVar(&f.repeat, "repeat", 3, "how often a program runs at each size")
	return cmd
}

func isCSV(word string) bool {
	return !strings.HasPrefix(word, "-") && strings.EqualFold(filepath.Ext(word), ".csv")
}

func isBaseline(word string) bool { return strings.HasPrefix(word, "@") }

func (f *sweepFlags) sweep(cmd *cobra.Command, words, args []string) error {
	sizes, err := f.check(words)
	if err != nil {
		return err
	}
	first := slices.IndexFunc(words, func(word string) bool { return !isCSV(word) })
	// series has those of each word.
	series := make([][]*sweep.Series, len(words))
	for i, word := range words {
		if isCSV(word) {
			_, data, err := readSource(cmd.Context(), nil, word, sweep.MaxCSVBytes)
			if err == nil {
				series[i], err = sweep.ReadCSV(word, data)
			}
			if err == nil {
				series[i], err = f.keepSizes(word, series[i], sizes, first < 0)
			}
			if err != nil {
				return err
			}
		}
	}
	saved := slices.Concat(series...)
	if f.run {
		var own *sweep.Series
		own, err = f.sweepProgram(cmd, slices.DeleteFunc(slices.Clone(words), isCSV), args, sizes)
		series = slices.Insert(series, max(first, 0), []*sweep.Series{own})
	} else if first >= 0 {
		err = f.sweepEntries(cmd, words, sizes, series)
	}
	// What was measured before an interruption or a failure is kept.
	var result sweep.Result
	result.Add(slices.DeleteFunc(slices.Concat(series...), func(s *sweep.Series) bool { return s == nil || s.Points == nil })...)
	if err != nil && len(result.Series) == len(saved) {
		return err
	}
	if err = cmp.Or(err, f.show(cmd, &result)); err != nil {
		return err
	}
	if slices.ContainsFunc(result.Series, func(s *sweep.Series) bool { return s.Failed() && !slices.Contains(saved, s) }) {
		return errRejected
	}
	return nil
}

// keepSizes leaves saved series the point at --size, or if nothing else is swept, those at --sizes.
func (f *sweepFlags) keepSizes(path string, saved []*sweep.Series, sizes []int64, alone bool) ([]*sweep.Series, error) {
	if sizes == nil {
		sizes, _ = formula.Series(f.size, 1) // a size that names its extents has no one n
	} else if !alone {
		sizes = nil
	}
	for _, s := range saved {
		s.Points = slices.DeleteFunc(s.Points, func(p sweep.Point) bool { return sizes != nil && !slices.Contains(sizes, p.N) })
	}
	if saved = slices.DeleteFunc(saved, func(s *sweep.Series) bool { return len(s.Points) == 0 }); len(saved) == 0 {
		return nil, fmt.Errorf("%s has no point at n = %s", path, cmp.Or(f.sizes, f.size))
	}
	return saved, nil
}

// check refuses, before any work, flags that cannot be met. It returns the values of --sizes.
func (f *sweepFlags) check(words []string) (sizes []int64, err error) {
	if f.sizes != "" {
		if sizes, err = formula.Series(f.sizes, sweep.MaxSizes); err == nil && slices.Min(sizes) < 1 {
			err = errors.New("a size must be at least 1")
		}
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("--sizes: %w", err)
	case len(words) == 0:
		return nil, errors.New("sweep needs a file or a baseline, as in warpcup sweep matmul.cu @cublas --sizes 2^5..2^12")
	case f.unit != "" && sweep.Units[f.unit] == 0:
		return nil, fmt.Errorf("--unit: %q is none of s, ms, us and ns", f.unit)
	case f.data.outputs != nil:
		return nil, errors.New("--output saves what one entry makes at one size, so use warpcup judge for it")
	case f.data.inputs != nil && sizes != nil:
		return nil, errors.New("the files of --input have one size, so leave --sizes out")
	}
	return sizes, cmp.Or(checkOutput("--csv", f.csv, words), checkOutput("--plot", f.plot, []string{f.csv}))
}

func (f *sweepFlags) show(cmd *cobra.Command, r *sweep.Result) (err error) {
	for _, s := range r.Series {
		s.InUnit(sweep.Units[f.unit])
	}
	if r.Compare(); f.asJSON {
		err = printJSON(cmd.OutOrStdout(), r)
	} else {
		printSweep(cmd.OutOrStdout(), r, f.rate)
	}
	return errors.Join(err, save(f.csv, r.WriteCSV), savePlot(cmd, f.plot, func() (plot.Chart, bool) { return r.Chart(f.rate) }))
}

func printSweep(w io.Writer, r *sweep.Result, rates bool) {
	subject, devices := r.Setting()
	fmt.Fprintf(w, "%s\n\n", printableLine(subject+marked(devices != "", ", on "+devices)))
	if sizes := r.Sizes(); len(sizes) == 1 {
		printTable(w, sweep.SingleColumns, r.Series, r.SingleCells)
	} else {
		printTable(w, r.Columns(), sizes, func(n int64) []string { return r.Cells(n, rates) })
	}
	printNotes(w, r.Notes())
}
