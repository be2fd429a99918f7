package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/store"
)

// admin is one command of whoever holds a competition's data folder.
type admin struct {
	*contest.Contest
	adminFlags
	caller contest.Identity
	// postgres is "" where the competition is in the data folder.
	data, postgres string
	db             *store.Store
	// out takes results, and notes takes what a script should not read as one.
	out, notes io.Writer
}

// adminAction is a subcommand of admin.
type adminAction struct {
	// use also gives the count of the arguments, of which those in brackets may be left out.
	use, short string
	// example is what follows "warpcup admin".
	example string
	// flags are names that adminFlags.define knows, with spaces between them.
	flags string
	run   adminWork
}

type adminWork func(a *admin, ctx context.Context, args []string) error

func adminCommand() *cobra.Command {
	cmd := adminGroup("admin", "Organise a competition: users, rounds, winners and the audit log",
		slices.Concat(adminTokens, adminUsers, adminSubmissions, adminCompetition, adminCopies))
	cmd.Long = `Organise the competition in a data folder or on PostgreSQL, whether or not a server runs on it.
USER is a name, a Discord id, or a number in quotes such as '#12'.`
	cmd.PersistentFlags().String("data", defaultData, "the folder that holds the competition")
	cmd.PersistentFlags().String("database", "", databaseUsage)
	cmd.AddCommand(
		adminGroup("round", "Hold rounds, and find their winners", adminRounds),
		adminGroup("set", "Change a setting", adminSettings))
	return cmd
}

func adminGroup(use, short string, actions []adminAction) *cobra.Command {
	group := &cobra.Command{
		Use:     use,
		Short:   short,
		Example: actions[0].command().Example,
		Args:    cobra.ArbitraryArgs,
		RunE:    needsSubcommand,
	}
	for _, action := range actions {
		group.AddCommand(action.command())
	}
	return group
}

func (action adminAction) command() *cobra.Command {
	a := &admin{}
	cmd := &cobra.Command{
		Use:     action.use,
		Short:   action.short,
		Example: "  warpcup admin " + action.example,
		Args:    action.checkArguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.checkPaging(cmd.Flags()); err != nil {
				return err
			}
			err := a.open(cmd, func() error { return action.run(a, cmd.Context(), args) })
			if contest.Refused(err) && strings.HasPrefix(err.Error(), "give a reason") {
				return fmt.Errorf("%w, as in\n%s", err, cmd.Example)
			}
			return err
		},
	}
	cmd.Flags().SortFlags = false
	for name := range strings.FieldsSeq(action.flags) {
		a.define(cmd.Flags(), name)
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
	fmt.Fprintln(a.out, printableLine(fmt.Sprintf(format, values...)))
}

func (a *admin) note(format string, values ...any) {
	fmt.Fprintln(a.notes, printableLine(fmt.Sprintf(format, values...)))
}

// confirm says what was done, unless err says that it was not.
func (a *admin) confirm(err error, format string, values ...any) error {
	if err == nil {
		a.say(format, values...)
	}
	return err
}
