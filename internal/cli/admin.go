package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/warpcup/warpcup/internal/contest"
)

// admin is a competition as the holder of its data folder has opened it.
type admin struct {
	*contest.Contest
	caller contest.Identity
	data   string
	// out takes results, and notes takes what a script should not read as one.
	out, notes io.Writer
}

// adminAction is a subcommand of admin.
type adminAction struct {
	// use also gives the count of the arguments, of which those in brackets may be left out.
	use, short string
	// example is what follows "warpcup admin".
	example string
	flags   func(*pflag.FlagSet)
	// starts says that it may start a competition in a folder that --data names.
	starts bool
	run    func(ctx context.Context, a *admin, args []string) error
}

func adminCommand() *cobra.Command {
	cmd := adminGroup("admin", "Organise a competition: users, rounds, winners and the audit log")
	cmd.Long = `Organise the competition in a data folder, whether or not a server runs on it.
USER is a name, a Discord id, or a number in quotes such as '#12'.`
	cmd.Example = "  warpcup admin --data /srv/warpcup verify first"
	cmd.PersistentFlags().String("data", defaultData, "the folder that holds the competition")
	for _, action := range slices.Concat(tokenActions(), userActions()) {
		cmd.AddCommand(action.command())
	}
	return cmd
}

func adminGroup(use, short string) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
}

func (action adminAction) command() *cobra.Command {
	cmd := &cobra.Command{
		Use:     action.use,
		Short:   action.short,
		Example: "  warpcup admin " + action.example,
		Args:    action.checkArguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withCompetition(cmd, action.starts, func(a *admin) error { return action.run(cmd.Context(), a, args) })
		},
	}
	if action.flags != nil {
		action.flags(cmd.Flags())
	}
	return cmd
}

func (action adminAction) checkArguments(cmd *cobra.Command, args []string) error {
	most := strings.Count(action.use, " ")
	if len(args) <= most && len(args) >= most-strings.Count(action.use, "[") {
		return nil
	}
	return fmt.Errorf("the command is %s %s, as in\n%s\nPut quotes round a text that has spaces or starts with #",
		cmd.Parent().CommandPath(), action.use, cmd.Example)
}

// say prints one line of the result, which may hold people's text.
func (a *admin) say(format string, values ...any) {
	fmt.Fprintln(a.out, printable(fmt.Sprintf(format, values...)))
}

func (a *admin) note(format string, values ...any) {
	fmt.Fprintln(a.notes, printable(fmt.Sprintf(format, values...)))
}
