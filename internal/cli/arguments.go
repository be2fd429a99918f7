package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// sortWords parts a command line into the flags of a set, the files with nvcc's flags, and the program's arguments.
func sortWords(flags *pflag.FlagSet, words []string) (own, forNVCC, args []string) {
	for i := 0; i < len(words); i++ {
		name, _, attached := strings.Cut(words[i], "=")
		flag := flags.Lookup(strings.TrimPrefix(name, "--"))
		switch {
		case name == "--":
			return own, forNVCC, words[i+1:]
		case name == "-h":
			own = append(own, words[i])
		case flag != nil && strings.HasPrefix(name, "--"):
			if own = append(own, words[i]); !attached && flag.NoOptDefVal == "" && i+1 < len(words) {
				i++
				own = append(own, words[i])
			}
		default:
			forNVCC = append(forNVCC, words[i])
		}
	}
	return own, forNVCC, nil
}

// parseWords is for a command that leaves its flags unparsed, since nvcc's follow no rule that the flag library knows.
// It reports false if the command is over.
func parseWords(cmd *cobra.Command, words []string) (goOn bool, err error) {
	if err := cmd.Flags().Parse(words); err != nil {
		return false, cmd.FlagErrorFunc()(cmd, err)
	}
	if help, _ := cmd.Flags().GetBool("help"); help {
		return false, cmd.Help()
	}
	return true, nil
}

// withPrograms runs a command whose files, with --run, are a program's. That leaves only some of its flags a meaning.
func withPrograms(run *bool, do func(cmd *cobra.Command, words, args []string) error, forPrograms ...string,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, words []string) (err error) {
		own, forNVCC, args := sortWords(cmd.Flags(), words)
		if !slices.Contains(own, "--run") {
			own, forNVCC, args = words, nil, nil
		}
		if goOn, err := parseWords(cmd, own); !goOn {
			return err
		}
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if *run && !slices.Contains(append(forPrograms, "run", "device", "time-limit", "json"), flag.Name) {
				err = fmt.Errorf("--%s is for an entry, and means nothing with --run", flag.Name)
			}
		})
		if err != nil {
			return err
		}
		return do(cmd, append(forNVCC, cmd.Flags().Args()...), args)
	}
}

// oneArgument is cobra.ExactArgs(1) in words that say what is wanted.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes %s, and was given %d arguments; see --help", cmd.CommandPath(), what, len(args))
		}
		return nil
	}
}

func atMostOneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		return oneArgument(what)(cmd, args)
	}
}

// parseTime reads "30s", or a bare number of seconds.
func parseTime(flag, text string) (time.Duration, error) {
	for _, unit := range []string{"", "s"} {
		if limit, err := time.ParseDuration(text + unit); err == nil && limit > 0 {
			return limit, nil
		}
	}
	return 0, fmt.Errorf("%s: %q is not a time such as 30s or 2m", flag, text)
}

func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("%s needs a .cu or .ptx file; warpcup challenge show matmul --starter prints one to begin with", cmd.Name())
	} else if len(args) > 1 {
		return fmt.Errorf("%s takes one file and was given %d; put quotes around a name or a shape with spaces", cmd.Name(), len(args))
	}
	return nil
}

// needsSubcommand is all that a command does which only holds others.
func needsSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return cmd.Help()
	}
	cmd.SuggestionsMinimumDistance = 2
	advice := "see " + cmd.CommandPath() + " --help"
	if extension := filepath.Ext(args[0]); extension == ".cu" || extension == ".ptx" {
		advice = "warpcup judge takes a kernel, and warpcup run a whole program"
	} else if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		advice = "did you mean " + strings.Join(near, ", or ") + "?"
	}
	return fmt.Errorf("unknown command %q for %s; %s", args[0], cmd.CommandPath(), advice)
}
