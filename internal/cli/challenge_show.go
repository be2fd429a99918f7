package cli

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// description is a challenge for people's programs.
type description struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	challenge.Manifest
	Statement string `json:"statement,omitempty"`
	Starter   string `json:"starter,omitempty"`
}

type challengeList struct {
	Challenges []description `json:"challenges"`
}

func challengeListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the built-in challenges",
		Example: "  warpcup challenge list",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			catalog, err := challenge.Load(challenges.Files)
			if err != nil {
				return err
			}
			if asJSON {
				var list challengeList
				for _, c := range catalog {
					list.Challenges = append(list.Challenges, description{Name: c.Name, Version: c.Version, Manifest: c.Manifest})
				}
				return printJSON(cmd.OutOrStdout(), list)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, c := range catalog {
				fmt.Fprintf(table, "%s\t%s\n", c.Name, c.Summary)
			}
			return table.Flush()
		},
	}
	addJSONFlag(cmd.Flags(), &asJSON)
	return cmd
}

func challengeShowCommand() *cobra.Command {
	var asJSON, starter bool
	cmd := &cobra.Command{
		Use:     "show NAME|FOLDER",
		Short:   "Print a challenge's statement and figures, or its starter",
		Example: "  warpcup challenge show scan\n  warpcup challenge show scan --starter > scan.cu",
		Args:    oneArgument("one name or folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := findChallenge(args[0])
			switch w := cmd.OutOrStdout(); {
			case errors.As(err, new(*report.Rejection)):
				err = fmt.Errorf("%w\nwarpcup show has those that a competition has added, with --statement or --starter", err)
			case err != nil:
			case asJSON:
				err = printJSON(w, description{c.Name, c.Version, c.Manifest, c.Statement, c.Starter})
			case !starter:
				fmt.Fprintln(w, printable(c.Statement))
				printFacts(w, c.Facts())
			case c.Starter == "":
				err = fmt.Errorf("%s has no %s", c.Name, challenge.StarterFile)
			default:
				err = printFile(w, c.Starter)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&starter, "starter", false, "print only the file to begin with")
	addJSONFlag(cmd.Flags(), &asJSON)
	cmd.MarkFlagsMutuallyExclusive("starter", "json")
	return cmd
}
