package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/author"
	"github.com/warpcup/warpcup/internal/challenge"
)

func challengeCheckCommand() *cobra.Command {
	var f runnerFlags
	cmd := &cobra.Command{
		Use:   "check FOLDER|NAME",
		Short: "Prove that a challenge accepts its house solutions and rejects wrong answers",
		Long: "Validate a challenge's files, compile its reference and starter, judge its house solutions, and see that\n" +
			"zeros, a copy of the input, one missed element and a narrower mantissa are rejected.\n" +
			"The exit status is 0 when it passes, 1 when it fails, and 2 when the call or the machine is at fault.",
		Example: "  warpcup challenge check row-sums\n  warpcup challenge check . --device cpu --size 256 --json",
		Args:    oneArgument("one folder or name"),
		RunE: func(cmd *cobra.Command, args []string) error {
			outcome, err := f.check(cmd, args[0])
			if err != nil {
				return err
			}
			if f.asJSON {
				err = printJSON(cmd.OutOrStdout(), outcome)
			} else {
				printOutcome(cmd.OutOrStdout(), outcome)
			}
			if err == nil && !outcome.Passed {
				return errRejected
			}
			return err
		},
	}
	f.add(cmd.Flags(), "take this for the ranked size")
	return cmd
}

func (f *runnerFlags) check(cmd *cobra.Command, text string) (author.Outcome, error) {
	s, err := f.settings()
	if err != nil {
		return author.Outcome{}, err
	}
	c, err := findChallenge(text)
	refused, _ := errors.AsType[unusable](err)
	if mistakes, ok := errors.AsType[challenge.Mistakes](err); ok {
		return author.Refused(refused.name, mistakes), nil
	} else if err != nil {
		return author.Outcome{}, err
	}
	r, err := f.open(cmd, s)
	if err != nil {
		return author.Outcome{}, err
	}
	defer r.Close()
	size, err := f.sizeOf(c, r)
	if err != nil {
		return author.Outcome{}, err
	}
	progress := newProgress(cmd.ErrOrStderr())
	defer progress.clear()
	if err := r.Prepare(cmd.Context(), progress.show); err != nil {
		return author.Outcome{}, err
	}
	if err := r.TryDevice(cmd.Context()); err != nil {
		return author.Outcome{}, err
	}
	return author.Check(cmd.Context(), r, c, size, progress.show)
}

func printOutcome(w io.Writer, o author.Outcome) {
	verdict := "Failed"
	if o.Passed {
		verdict = "Passed"
	}
	if len(o.Mistakes) > 0 {
		fmt.Fprintln(w, printable(fmt.Sprintf("%s: %s\n\n%v", verdict, o.Challenge, o.Mistakes)))
		return
	}
	fmt.Fprintf(w, "%s: %s, on %s\n\n", verdict, o.Challenge, o.Device.Name)
	printChecks(w, o.Steps)
}
