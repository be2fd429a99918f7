package cli

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

type deviceList struct {
	Devices []device.Info `json:"devices"`
}

func devicesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "devices",
		Short:   "Describe the GPUs and the CPU device",
		Example: "  warpcup devices --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			devices, noGPU := runner.Devices()
			if noGPU != nil {
				cmd.PrintErrln(noGPU)
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), deviceList{devices})
			}
			for _, info := range devices {
				printDevice(cmd.OutOrStdout(), info)
			}
			return nil
		},
	}
	addJSONFlag(cmd.Flags(), &asJSON)
	return cmd
}

func printDevice(w io.Writer, info device.Info) {
	var facts []report.Fact
	add := func(label, format string, args ...any) {
		facts = append(facts, report.Fact{Label: label, Value: fmt.Sprintf(format, args...)})
	}
	fmt.Fprintf(w, "%s  %s\n", info.Choice(), info.Name)
	if info.Kind == report.GPU {
		add("Driver", "%s", info.Driver())
	} else {
		add("Host cores", "%d; the figures below, apart from memory, are those of the GPU that it models", info.Cores)
	}
	add("Compute capability", "%s", info.ComputeCapability)
	add("SMs", "%d at %d MHz", info.SMs, info.ClockMHz)
	add("Memory", "%s, with %s of L2", humanize.IBytes(uint64(info.MemoryBytes)), humanize.IBytes(uint64(info.L2Bytes)))
	add("Bandwidth", "%.0f GB/s", info.BandwidthGBs)
	add("Largest block", "%d threads, within %s", info.Limits.ThreadsPerBlock, info.Limits.Block)
	add("Largest grid", "%s blocks", info.Limits.Grid)
	add("Shared memory", "%d bytes a block", info.Limits.SharedPerBlock)
	printFacts(w, facts)
}
