package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/runner"
)

type judgeFlags struct {
	runnerFlags
	options entry.Options
	data    dataFlags
}

// add adds the flags of judge, which profile, tune and sweep take too.
func (f *judgeFlags) add(flags *pflag.FlagSet) {
	addEntryFlags(flags, &f.options)
	f.runnerFlags.add(flags, "run only at this size")
	f.data.add(flags)
}

func judgeCommand() *cobra.Command {
	var f judgeFlags
	var sanitize []string
	cmd := &cobra.Command{
		Use:   "judge FILE",
		Short: "Compile, check and time a .cu or .ptx kernel",
		Long: "Compile, check and time a .cu or .ptx kernel. FILE may be - for standard input.\n" +
			"Options win over the file's \"// warpcup:\" comment.\n" +
			"The exit status is 0 when it is accepted, 1 when it is rejected, and 2 when the call or the machine is at fault.",
		Example: "  warpcup judge matmul.cu\n  warpcup judge matmul.cu --block 16x16 --grid '(N/16, N/16)' --json",
		RunE:    func(cmd *cobra.Command, args []string) error { return f.judge(cmd, args[0], sanitize) },
	}
	f.add(cmd.Flags())
	addSanitize(cmd, &sanitize)
	return cmd
}

func (f *judgeFlags) judge(cmd *cobra.Command, path string, sanitize []string) error {
	w, err := f.openWorkbench(cmd, path)
	if err != nil {
		return err
	}
	defer w.close()
	var sanitizer string
	if len(sanitize) > 0 {
		if sanitizer, err = w.findSanitizer(); err != nil {
			return err
		}
	}
	job, refused, err := w.job(path)
	if refused != nil {
		return w.conclude(refused)
	} else if err != nil {
		return err
	}
	job.Build = &runner.Build{}
	r, err := w.judge(job)
	if err != nil {
		return err
	} else if sanitizer != "" {
		return w.concludeSanitized(r, job, sanitizer, sanitize)
	}
	return w.conclude(&r)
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
