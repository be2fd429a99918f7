package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/sweep"
)

// loadsCompletion has, for each shell, the line that turns completion on.
var loadsCompletion = map[string]string{
	"bash":       "source <(warpcup completion bash)",
	"zsh":        "source <(warpcup completion zsh)",
	"fish":       "warpcup completion fish | source",
	"powershell": "warpcup completion powershell | Out-String | Invoke-Expression",
}

var (
	completeEntry  = withExtension("cu", "ptx")
	completeFolder = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
)

// flagValues complete a flag by its command's name and its own, or else by its own. Any other gets the names of files.
var flagValues = map[string]cobra.CompletionFunc{
	"challenge": completeChallenge, "challenges": completeChallenge, "from": completeChallenge,
	"data": completeFolder, "dir": completeFolder, "register-dir": completeFolder,
	"device": oneOf("auto", "cpu", "gpu"), "serve device": oneOf("auto", "cpu", "gpu", "none"),
	"create device": oneOf(), "edit device": oneOf(), "unit": oneOf("s", "ms", "us", "ns"),
}

// arguments complete those of a command, by its path. Any other that has arguments gets the names of files.
var arguments = map[string]cobra.CompletionFunc{
	"judge": completeEntry, "tune": completeEntry, "submit": completeEntry, "profile": completeEntry,
	"sweep": completeSeries, "show": completeChallenge, "challenge show": completeChallenge, "admin board": completeChallenge,
	"challenge check": completeFolder, "admin export-site": completeFolder,
}

// addCompletion gives the root its completion command, and every command what to offer.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short, completion.Example = "Print the script that lets a shell complete commands", "  "+loadsCompletion["bash"]
	for _, shell := range completion.Commands() {
		shell.Example = "  " + loadsCompletion[shell.Name()]
	}
	for _, cmd := range root.Commands() {
		offerValues(cmd)
	}
}

func offerValues(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		for _, key := range []string{cmd.Name() + " " + flag.Name, flag.Name} {
			if complete := flagValues[key]; complete != nil {
				// It refuses a second function for the flag.
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete)
			}
		}
	})
	complete := arguments[strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" ")]
	switch takesNone := !strings.Contains(cmd.Use, " ") || strings.HasPrefix(cmd.Use, cmd.Name()+" --"); {
	case cmd.ValidArgsFunction != nil:
	case takesNone:
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	case cmd.DisableFlagParsing:
		cmd.ValidArgsFunction = orFlagValue(complete)
	default:
		cmd.ValidArgsFunction = complete
	}
	for _, sub := range cmd.Commands() {
		offerValues(sub)
	}
}

// orFlagValue is for a command that parses its own flags, whose values the library takes for arguments.
func orFlagValue(argument cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, before []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		complete := argument
		if strings.HasPrefix(typed, "-") {
			complete = cobra.NoFileCompletions
		} else if len(before) > 0 {
			name, isFlag := strings.CutPrefix(before[len(before)-1], "--")
			if flag := cmd.Flag(name); isFlag && flag != nil && flag.NoOptDefVal == "" {
				complete, _ = cmd.GetFlagCompletionFunc(name)
			}
		}
		if complete == nil {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return complete(cmd, before, typed)
	}
}

func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

func withExtension(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// completeChallenge leaves the shell to offer a path where no built-in challenge fits.
func completeChallenge(_ *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	catalog, _ := challenge.Load(challenges.Files)
	for _, c := range catalog {
		if strings.HasPrefix(c.Name, typed) {
			names = append(names, cobra.CompletionWithDesc(c.Name, c.Title))
		}
	}
	if names == nil {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeSeries(cmd *cobra.Command, before []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if isBaseline(typed) {
		return oneOf(sweep.Baselines...)(cmd, before, typed)
	}
	return withExtension("cu", "ptx", "csv")(cmd, before, typed)
}
