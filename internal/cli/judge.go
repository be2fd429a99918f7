package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

type judgeFlags struct {
	runnerFlags
	options entry.Options
}

func judgeCommand() *cobra.Command {
	var f judgeFlags
	cmd := &cobra.Command{
		Use:   "judge FILE",
		Short: "Compile, check and time a .cu or .ptx kernel",
		Long: "Compile, check and time a .cu or .ptx kernel. FILE may be - for standard input.\n" +
			"Options win over the file's \"// warpcup:\" comment.\n" +
			"The exit status is 0 when it is accepted, 1 when it is rejected, and 2 when the call or the machine is at fault.",
		Example: "  warpcup judge examples/matmul.cu\n  warpcup judge matmul.cu --block 16x16 --grid '(N/16, N/16)' --json",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("judge takes one file and was given %d; put quotes around a name or a shape with spaces", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := f.judge(cmd, args[0])
			if err != nil {
				return err
			}
			if f.asJSON {
				err = printJSON(cmd.OutOrStdout(), r)
			} else {
				printReport(cmd.OutOrStdout(), &r)
			}
			if err == nil && r.Verdict != report.Accepted {
				return errRejected
			}
			return err
		},
	}
	addEntryFlags(cmd.Flags(), &f.options)
	f.add(cmd.Flags(), "run only at this size")
	return cmd
}

var flagAliases = map[string]string{"local-size": "block", "global-size": "grid", "shared-bytes": "shared"}

// addEntryFlags adds the flags that describe an entry. Discord's spellings of them work too.
func addEntryFlags(flags *pflag.FlagSet, o *entry.Options) {
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		name = strings.ReplaceAll(name, "_", "-")
		return pflag.NormalizedName(cmp.Or(flagAliases[name], name))
	})
	flags.StringVar(&o.Challenge, "challenge", "", "a name or a folder (default: the one named like the file or kernel, else matmul)")
	flags.StringVar(&o.Name, "name", "", "the kernel (default: the one named like the file, else the only one)")
	flags.StringVar(&o.Block, "block", "", "threads of a block, such as 16,16 (also --local-size)")
	flags.StringVar(&o.Grid, "grid", "", "blocks of the grid, such as 64,64 or 'cdiv(n,16),cdiv(m,16)' (also --global-size)")
	flags.StringVar(&o.Shared, "shared", "", "bytes of dynamic shared memory")
	for name, option := range map[string]**bool{"a": &o.TransposeA, "b": &o.TransposeB} {
		flags.BoolFunc("transpose-"+name, "give the kernel "+strings.ToUpper(name)+" transposed in memory", func(text string) error {
			on, err := strconv.ParseBool(text)
			*option = &on
			return err
		})
	}
}

func (f *judgeFlags) judge(cmd *cobra.Command, path string) (report.Report, error) {
	s, err := f.settings()
	if err != nil {
		return report.Report{}, err
	}
	catalog, err := f.catalog()
	if err != nil {
		return report.Report{}, err
	}
	name, data, err := readSource(cmd.Context(), cmd.InOrStdin(), path, s.MaxSourceBytes)
	if err != nil {
		return report.Report{}, err
	}
	r, err := f.open(cmd, s)
	if err != nil {
		return report.Report{}, err
	}
	defer r.Close()

	var job runner.Job
	job.Entry, job.Challenge, err = entry.Read(name, data, f.options, catalog, s.MaxSourceBytes)
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		refused := r.NewReport(job.Entry.File)
		refused.Challenge = cmp.Or(job.Entry.Options.Challenge, f.options.Challenge, challenge.Default)
		refused.Reject(rejection)
		if named := job.Entry.Options.Challenge; named != "" && catalog.Find(named) == nil {
			hint := report.Warningf(report.KindOption, 0, "for a challenge of your own, give --challenge FOLDER")
			refused.Findings = append(refused.Findings, hint)
		}
		return refused, nil
	}
	if job.Size, err = f.sizeOf(job.Challenge, r); err != nil {
		return report.Report{}, err
	}
	progress := newProgress(cmd.ErrOrStderr())
	defer progress.clear()
	if job.Challenge.ReferencePTX == "" {
		if err := r.Install(cmd.Context(), progress.show); err != nil {
			return report.Report{}, err
		}
		if job.Challenge, err = r.Ready(cmd.Context(), job.Challenge); err != nil {
			return report.Report{}, unusable{f.options.Challenge, err}
		}
	}
	return r.Judge(cmd.Context(), job, progress.show)
}

// catalog returns the built-in challenges, or the one whose folder --challenge names, which then has its name in the options.
func (f *judgeFlags) catalog() (challenge.Catalog, error) {
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		return nil, err
	}
	folder, err := folderOf(catalog, f.options.Challenge)
	if err != nil || folder == "" {
		return catalog, err
	}
	c, err := loadFolder(catalog, folder)
	if err != nil {
		return nil, err
	}
	f.options.Challenge = c.Name
	return challenge.Catalog{c}, nil
}

// readSource reads one byte past the limit at most, which is enough to refuse the file.
func readSource(ctx context.Context, stdin io.Reader, path string, maxBytes int64) (string, []byte, error) {
	name, source := "stdin", stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", nil, err
		}
		defer file.Close()
		name, source = path, file
	}
	// Nothing interrupts a read from a terminal, so Ctrl-C leaves it behind.
	var data bytes.Buffer
	done := make(chan error, 1)
	go func() {
		_, err := data.ReadFrom(io.LimitReader(source, maxBytes+1))
		done <- err
	}()
	select {
	case err := <-done:
		return name, data.Bytes(), err
	case <-ctx.Done():
		return "", nil, ctx.Err()
	}
}
