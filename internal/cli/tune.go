package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/tune"
)

type tuneFlags struct {
	judgeFlags
	tries, constraints []string
	budget, plot       string
}

func tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune FILE",
		Short: "Find the fastest block shape and #define values",
		Long: "Find the fastest block shape and #define values of an entry, checking each as the judge does.\n" +
			"With no --try, it tries sensible blocks. The exit status is 1 if no configuration is right.",
		Example: "  warpcup tune matmul.cu --plot blocks.pdf\n" +
			"  warpcup tune tiled.cu --try block=32x1,64x1 --try TILE=8..64 --where 'TILE <= block.x'",
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error { return f.tune(cmd, args[0]) },
	}
	f.add(cmd.Flags())
	cmd.Flags().StringArrayVar(&f.tries, "try", nil, "values to try: block=32x1,64x1, block.y=1..32, TILE=16,32 or TILE=16..64:16")
	cmd.Flags().StringArrayVar(&f.constraints, "where", nil, "try only what meets this, such as 'TILE % block.x == 0'")
	cmd.Flags().StringVar(&f.budget, "budget", "2m", "how long to search")
	cmd.Flags().StringVar(&f.plot, "plot", "", plotUsage)
	return cmd
}

func (f *tuneFlags) tune(cmd *cobra.Command, path string) error {
	budget, err := parseTime("--budget", f.budget)
	if err = cmp.Or(err, checkOutput("--plot", f.plot, nil)); err != nil {
		return err
	}
	w, err := f.openWorkbench(cmd, path)
	if err != nil {
		return err
	}
	defer w.close()
	job, refused, err := w.job(path)
	if refused != nil {
		return w.conclude(refused)
	} else if err != nil {
		return err
	}
	space, err := tune.NewSpace(job.Entry, w.timedSize(job), w.Device().Limits, f.tries, f.constraints)
	if err == nil {
		err = w.install(job)
	}
	if err != nil {
		return err
	}
	study := w.NewStudy()
	result, err := tune.Search(cmd.Context(), study, w.withoutOutputs(job), space, budget, w.progress.show)
	if study.End(); err == nil && result.Best != nil && f.data.outputs != nil {
		_, err = w.judgeAndSave(result.WinningJob(job))
	}
	// What was measured before an interruption or a failure is still shown.
	if w.progress.clear(); err != nil && len(result.Rows()) == 0 {
		return err
	}

	if f.asJSON {
		err = cmp.Or(err, printJSON(cmd.OutOrStdout(), result))
	} else {
		printTuning(cmd.OutOrStdout(), result)
	}
	err = cmp.Or(err, savePlot(cmd, f.plot, func() (plot.Chart, bool) {
		if result.Best == nil {
			return plot.Chart{}, false
		}
		return result.Chart(), true
	}))
	if err == nil && result.Best == nil {
		return errRejected
	}
	return err
}

func printTuning(w io.Writer, r *tune.Result) {
	printTable(w, tune.Columns, r.Rows(), r.Cells)
	fmt.Fprintln(w)
	printFacts(w, r.Facts())
	printNotes(w, r.Notes)
	if r.Report != nil {
		fmt.Fprint(w, "\nNo configuration is right. This is the first:\n\n")
		printReport(w, r.Report)
	} else if r.Best != nil && !r.OwnIsFaster() {
		fmt.Fprintf(w, "\nThe winning line, in place of the file's own:\n%s\n", printableLine(r.Line))
	}
}
