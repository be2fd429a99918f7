package cli

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/doctor"
	"github.com/warpcup/warpcup/internal/report"
)

type diagnosis struct {
	Checks []report.Check `json:"checks"`
}

func doctorCommand() *cobra.Command {
	var cfg doctor.Config
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the toolkit, driver, devices, sandbox and timing noise",
		Long: "Check the toolkit, the driver, the devices, each layer of the sandbox and any source of timing noise,\n" +
			"and give the cure for each problem. The exit status is 1 when a check fails; a warning leaves it 0.",
		Example: "  warpcup doctor --data /srv/warpcup\n  warpcup doctor --install",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := loadSettings()
			if err != nil {
				return err
			}
			progress := newProgress(cmd.ErrOrStderr())
			cfg.Limits, cfg.Progress = s.Limits, progress.show
			checks, err := doctor.Examine(cmd.Context(), cfg)
			progress.clear()
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), diagnosis{checks})
			} else {
				printChecks(cmd.OutOrStdout(), checks)
			}
			if err == nil && slices.ContainsFunc(checks, func(c report.Check) bool { return c.Status == report.StatusFailed }) {
				return errRejected
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&cfg.Device, "device", "auto", "the device to try: auto, cpu, gpu or gpu:N")
	flags.StringVar(&cfg.Data, "data", "", "the folder that entries must not reach (default: a temporary one)")
	flags.BoolVar(&cfg.Install, "install", false, "install a CUDA toolkit if none suits the device")
	addJSONFlag(flags, &asJSON)
	return cmd
}

func printChecks(w io.Writer, checks []report.Check) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, c := range checks {
		fmt.Fprintf(table, "%s\t%s\t%s\n", c.Status, printable(c.Name), printable(c.Detail))
		if c.Cure != "" {
			fmt.Fprintf(table, "\t\tcure: %s\n", c.Cure)
		}
	}
	_ = table.Flush()
}
