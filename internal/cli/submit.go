package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

type submitFlags struct {
	remote
	options      entry.Options
	test, noWait bool
}

func submitCommand() *cobra.Command {
	var f submitFlags
	cmd := &cobra.Command{
		Use:   "submit FILE",
		Short: "Send a .cu or .ptx kernel to a competition, and wait for its verdict",
		Long: "Send a .cu or .ptx kernel to a competition, and wait for its verdict. FILE may be - for standard input.\n" +
			"Options win over the file's \"// warpcup:\" comment. The token is WARPCUP_TOKEN, or that of warpcup login.\n" +
			"The exit status is 0 when it is accepted, 1 when it is rejected, and 2 when the call or the server is at fault.",
		Example: "  warpcup submit matmul.cu --server https://cup.example.org\n  warpcup submit matmul.cu --block 16x16 --grid 64x64 --test",
		Args:    oneArgument("one file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.call(cmd, true, func(client *api.Client) error { return f.submit(cmd, client, args[0]) })
		},
	}
	addEntryFlags(cmd.Flags(), &f.options)
	cmd.Flag("challenge").Usage = "one of the server's (default: the one named like the file or kernel, else matmul)"
	cmd.Flags().BoolVar(&f.test, "test", false, "check, explain and time it, and never rank it")
	cmd.Flags().BoolVar(&f.noWait, "no-wait", false, "exit with 0 as soon as the server has stored it")
	f.addFlags(cmd)
	return cmd
}

func (f *submitFlags) submit(cmd *cobra.Command, client *api.Client, path string) error {
	// This tells a wrong address or token at once. From here on, a server that is lost is waited for.
	me, err := client.Me(cmd.Context())
	if err != nil {
		return err
	}
	name, data, err := readSource(cmd.Context(), cmd.InOrStdin(), path, me.MaxSourceBytes)
	if err != nil {
		return err
	}
	progress := bearWith(cmd, client)
	d, err := client.Submit(cmd.Context(), filepath.Base(name), data, f.options, f.test)
	if p, refused := errors.AsType[*api.Problem](err); refused {
		return f.printRefusal(cmd, p)
	} else if err != nil {
		return fmt.Errorf("%w; warpcup submissions will tell whether the entry arrived", err)
	}
	if f.noWait {
		return f.printDetails(cmd, client, d)
	}
	notef(cmd, "Submission %d is stored, and is judged even if you leave.", d.ID)
	if d, err = awaitVerdict(cmd, client, progress, d); err != nil {
		return err
	}
	switch err := f.printDetails(cmd, client, d); {
	case err != nil:
		return err
	case d.Verdict == nil:
		return fmt.Errorf("submission %d has no verdict", d.ID)
	case *d.Verdict != report.Accepted:
		return errRejected
	}
	return nil
}

// printRefusal reports an entry that was not taken in for a fault of its own, as judge would. It returns any other problem.
func (f *submitFlags) printRefusal(cmd *cobra.Command, p *api.Problem) error {
	if !p.Verdict.Rejects() {
		return p
	}
	r := report.New(p.File, p.Device)
	r.Challenge = p.Challenge
	r.Reject(&report.Rejection{Verdict: p.Verdict, Findings: p.Findings})
	if !f.asJSON {
		printReport(cmd.OutOrStdout(), &r)
	} else if err := printJSON(cmd.OutOrStdout(), refusedEntry{Report: r}); err != nil {
		return err
	}
	return errRejected
}

// refusedEntry is judge's object, with an id that is always null.
type refusedEntry struct {
	ID *job.ID `json:"id"`
	report.Report
}

// bearWith has the client outlast a restart of the server. It returns the progress that its notes make room in.
func bearWith(cmd *cobra.Command, client *api.Client) *progress {
	p := newProgress(cmd.ErrOrStderr())
	client.Patience, client.Retrying = restartTime, func(cause error) {
		p.interrupt()
		notef(cmd, "Lost the server (%v); trying again for %.0f minutes.", cause, restartTime.Minutes())
	}
	return p
}

// awaitVerdict returns the submission once it is judged or set aside.
func awaitVerdict(cmd *cobra.Command, client *api.Client, progress *progress, d api.Details) (api.Details, error) {
	defer progress.clear()
	for shown := ""; d.State == contest.Waiting; {
		if p := d.Progress; p != nil && p.Stage != "" {
			progress.show(report.Progress{Stage: report.Stage(printableLine(string(p.Stage))), Done: p.Done, Total: p.Total})
		} else if d.Status != shown {
			progress.interrupt()
			notef(cmd, "%s", d.Status)
		}
		shown = d.Status
		next, err := client.Next(cmd.Context(), d)
		if err != nil {
			return d, fmt.Errorf("%w; the entry is kept, and warpcup submissions %d will have its verdict", err, d.ID)
		}
		d = next
	}
	return d, nil
}
