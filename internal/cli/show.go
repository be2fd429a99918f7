package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/report"
)

type showFlags struct {
	remote
	query                       api.BoardQuery
	overall, statement, starter bool
}

func showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use:   "show [CHALLENGE]",
		Short: "Show a competition's challenges, or the standings of one",
		Long: "Show a competition's challenges with their leaders, or the standings of one.\n" +
			"It needs no token. With one, from WARPCUP_TOKEN or warpcup login, it shows your own rank too.",
		Example: "  warpcup show --server https://cup.example.org\n  warpcup show matmul --round all-time\n" +
			"  warpcup show scan --starter > scan.cu",
		Args: atMostOneArgument("one challenge, or none"),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.query.Round, "round", "", "a round's name, or all-time (default the open round, else all time)")
	flags.Int64Var((*int64)(&f.query.Board), "board", 0, "the number of another of the challenge's boards, such as another device's")
	flags.BoolVar(&f.overall, "overall", false, "show the standings over all challenges")
	flags.BoolVar(&f.statement, "statement", false, "print the challenge's statement and figures")
	flags.BoolVar(&f.starter, "starter", false, "print only the challenge's file to begin with")
	addPageFlags(cmd, &f.query.PageQuery)
	f.addFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("overall", "statement", "starter", "board")
	cmd.MarkFlagsMutuallyExclusive("starter", "json")
	return cmd
}

func (f *showFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		f.query.Challenge = args[0]
	}
	show, named := f.showBoard, f.query.Challenge != ""
	switch {
	case f.overall && named:
		return errors.New("--overall takes no challenge")
	case f.overall:
		show = f.showOverall
	case !named && (f.statement || f.starter || f.query.Board != 0):
		return errors.New("name a challenge; warpcup show lists them")
	case !named && f.query.Round != "":
		return errors.New("--round needs a challenge, or --overall")
	case !named:
		show = f.showChallenges
	case f.statement || f.starter:
		show = f.showStatement
	}
	return f.call(cmd, false, func(client *api.Client) error { return show(cmd, client) })
}

func boardPager(ctx context.Context, client *api.Client, q api.BoardQuery) pager[api.Standings, api.Standing] {
	return pager[api.Standings, api.Standing]{
		fetch: func(page api.PageQuery) (api.Standings, error) {
			q.PageQuery = page
			return client.Standings(ctx, q)
		},
		parts: func(s *api.Standings) (*api.Paging, *[]api.Standing) { return &s.Paging, &s.Standings },
		key:   func(s api.Standing) string { return fmt.Sprint(s.UserID) },
	}
}

func (f *showFlags) showBoard(cmd *cobra.Command, client *api.Client) error {
	s, err := boardPager(cmd.Context(), client, f.query).read(f.query.PageQuery, f.wantsAllPages(cmd))
	if err != nil {
		return err
	} else if f.asJSON {
		return printJSON(cmd.OutOrStdout(), s)
	}
	printBoard(cmd, s)
	return nil
}

func (f *showFlags) showOverall(cmd *cobra.Command, client *api.Client) error {
	o, err := pager[api.Overall, api.Total]{
		fetch: func(page api.PageQuery) (api.Overall, error) {
			return client.Overall(cmd.Context(), api.RankingQuery{Round: f.query.Round, PageQuery: page})
		},
		parts: func(o *api.Overall) (*api.Paging, *[]api.Total) { return &o.Paging, &o.Totals },
		key:   func(t api.Total) string { return fmt.Sprint(t.UserID) },
	}.read(f.query.PageQuery, f.wantsAllPages(cmd))
	if err != nil {
		return err
	} else if f.asJSON {
		return printJSON(cmd.OutOrStdout(), o)
	}
	printOverall(cmd, o)
	return nil
}

// allBoards is what show prints for programs when no challenge is named.
type allBoards struct {
	api.Challenges
	// Standings holds each of the challenges' boards in turn.
	Standings []api.Standing `json:"standings"`
}

func (f *showFlags) showChallenges(cmd *cobra.Command, client *api.Client) error {
	list, err := pager[api.Challenges, api.ChallengeSummary]{
		fetch: func(page api.PageQuery) (api.Challenges, error) { return client.Challenges(cmd.Context(), page) },
		parts: func(c *api.Challenges) (*api.Paging, *[]api.ChallengeSummary) { return &c.Paging, &c.Challenges },
		key:   func(c api.ChallengeSummary) string { return c.Name },
	}.read(f.query.PageQuery, f.wantsAllPages(cmd))
	if err != nil {
		return err
	} else if !f.asJSON {
		printChallenges(cmd, list)
		return nil
	}
	all := allBoards{list, []api.Standing{}}
	for _, c := range list.Challenges {
		if c.Leader == nil && c.Own == nil {
			continue
		}
		board, err := boardPager(cmd.Context(), client, api.BoardQuery{Challenge: c.Name}).readAll()
		if err != nil {
			return err
		}
		all.Standings = append(all.Standings, board.Standings...)
	}
	return printJSON(cmd.OutOrStdout(), all)
}

func (f *showFlags) showStatement(cmd *cobra.Command, client *api.Client) error {
	c, err := client.Challenge(cmd.Context(), f.query.Challenge)
	switch w := cmd.OutOrStdout(); {
	case err != nil:
	case f.asJSON:
		err = printJSON(w, c)
	case f.statement:
		err = printFile(w, cmp.Or(c.Statement, c.Summary)+"\n")
		printKnownFacts(w, mapped(c.Facts, func(f api.Fact) report.Fact { return report.Fact(f) }))
	case c.Starter == "":
		err = fmt.Errorf("%s has no starter", c.Name)
	default:
		err = printFile(w, c.Starter)
	}
	return err
}
