package cli

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func allCommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, allCommands(sub)...)
	}
	return all
}

// parse returns the command that a line of shell calls, if that takes the rest of the line.
func parse(line string) (*cobra.Command, error) {
	call := regexp.MustCompile(`(?:warpcup |/)(register .*)|warpcup ((?:'[^']*'|[^'>|#)])*)`).FindStringSubmatch(line)
	found, args, err := rootCommand().Find(regexp.MustCompile(`'[^']*'|\S+`).FindAllString(call[1]+call[2], -1))
	if err != nil || found.DisableFlagParsing {
		return found, err
	}
	return found, cmp.Or(found.ParseFlags(args), found.ValidateArgs(found.Flags().Args()))
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	for _, cmd := range allCommands(rootCommand()) {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			if found, err := parse(line); err != nil || !strings.HasPrefix(found.CommandPath()+" ", cmd.CommandPath()+" ") {
				t.Errorf("%s has the example %q: %v", cmd.CommandPath(), line, err)
			}
		}
	}
}
