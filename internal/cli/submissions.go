package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/job"
)

type submissionsFlags struct {
	remote
	query        api.HistoryQuery
	source, wait bool
}

func submissionsCommand() *cobra.Command {
	var f submissionsFlags
	cmd := &cobra.Command{
		Use:     "submissions [ID]",
		Short:   "List your submissions to a competition, or show one's report",
		Example: "  warpcup submissions --challenge matmul\n  warpcup submissions 42 --wait\n  warpcup submissions 42 --source > matmul.cu",
		Args:    atMostOneArgument("one submission's number, or none"),
		RunE:    f.run,
	}
	cmd.Flags().StringVar(&f.query.Challenge, "challenge", "", "list only those to this challenge")
	cmd.Flags().BoolVar(&f.source, "source", false, "print only the submission's source")
	cmd.Flags().BoolVar(&f.wait, "wait", false, "wait for the submission's verdict")
	addPageFlags(cmd, &f.query.PageQuery)
	f.addFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("source", "json")
	return cmd
}

func (f *submissionsFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		if f.source || f.wait {
			return errors.New("--source and --wait need a submission's number")
		}
		return f.call(cmd, true, func(client *api.Client) error { return f.list(cmd, client) })
	}
	id, err := submissionNumber(args[0])
	if err != nil {
		return fmt.Errorf("%q is not a submission's number; for those to one challenge, give --challenge", args[0])
	}
	return f.call(cmd, false, func(client *api.Client) error { return f.showOne(cmd, client, id) })
}

func (f *submissionsFlags) list(cmd *cobra.Command, client *api.Client) error {
	h, err := pager[api.History, api.Submission]{
		fetch: func(page api.PageQuery) (api.History, error) {
			return client.History(cmd.Context(), api.HistoryQuery{Challenge: f.query.Challenge, PageQuery: page})
		},
		parts: func(h *api.History) (*api.Paging, *[]api.Submission) { return &h.Paging, &h.Submissions },
		key:   func(s api.Submission) string { return fmt.Sprint(s.ID) },
	}.read(f.query.PageQuery, f.wantsAllPages(cmd))
	if err != nil {
		return err
	} else if f.asJSON {
		return printJSON(cmd.OutOrStdout(), h)
	}
	const headings = "ID|RECEIVED (UTC)|CHALLENGE|FILE|VERDICT|TIME|ROUND|MARKS"
	printList(cmd.OutOrStdout(), headings, h.Submissions, func(s api.Submission) []string {
		return []string{fmt.Sprint(s.ID), inUTC(s.Received), s.Challenge, s.File, s.Label, timeOf(s), valueOf(s.Round), marksOf(s)}
	})
	notef(cmd, "%s", marked(h.Total == 0, "There are no submissions yet."))
	notePage(cmd, h.Paging)
	return nil
}

func (f *submissionsFlags) showOne(cmd *cobra.Command, client *api.Client, id job.ID) error {
	if f.source {
		source, err := client.Source(cmd.Context(), id)
		if err != nil {
			return err
		}
		return printFile(cmd.OutOrStdout(), source)
	}
	d, err := client.Submission(cmd.Context(), id)
	if err == nil && f.wait {
		d, err = awaitVerdict(cmd, client, bearWith(cmd, client), d)
	}
	if err != nil {
		return err
	}
	return f.printDetails(cmd, client, d)
}
