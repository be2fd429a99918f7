// Package doctor examines a machine's fitness to judge, and gives the cure for each problem.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// Config says what to examine.
type Config struct {
	// Device is auto, cpu, gpu or gpu:N.
	Device string
	Limits runner.Limits
	// Data is the folder that entries must not reach; empty for a temporary one.
	Data string
	// Install has a toolkit installed where none suits the device.
	Install  bool
	Progress func(report.Progress)
}

// Examine returns its checks. An error says that the call is at fault.
func Examine(ctx context.Context, cfg Config) ([]report.Check, error) {
	if err := runner.CheckDevice(cfg.Device); err != nil {
		return nil, err
	}
	if info, err := os.Stat(cfg.Data); cfg.Data != "" && (err != nil || !info.IsDir()) {
		return nil, fmt.Errorf("--data: there is no folder %s", cfg.Data)
	}
	devices, noGPU := runner.Devices()
	// This goes before the runner, whose own children would count as noise.
	noise := noiseChecks(devices)
	offers := sandbox.Survey()

	var tools, proof []report.Check
	r, err := runner.New(ctx, runner.Config{Device: cfg.Device, Limits: cfg.Limits, Sandbox: sandbox.Of(offers)})
	if err == nil {
		defer r.Close()
		tools, proof = []report.Check{toolkitCheck(ctx, r, cfg)}, []report.Check{proofCheck(r, cfg.Data)}
		err = r.TryDevice(ctx)
	}
	if err == nil && r.Warning() != "" && noGPU == nil {
		err = errors.New(r.Warning())
	}
	var judging report.Check
	if err == nil {
		judging = report.Passed("judging", "a confined child opens "+r.Device().Name)
	} else {
		judging = report.Failed("judging", oneLine(err), "choose a device that is listed above; if it is, and judge works only with "+
			"--insecure-no-sandbox, put the folder of the driver's libraries in LD_LIBRARY_PATH")
	}
	return slices.Concat(tools, deviceChecks(devices, noGPU), []report.Check{judging}, layerChecks(offers), proof, noise), ctx.Err()
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

func toolkitCheck(ctx context.Context, r *runner.Runner, cfg Config) report.Check {
	const name = "toolkit"
	if _, found := r.Toolkit(); !found && !cfg.Install {
		return report.Warned(name, "none suits "+r.Device().Name+"; one is installed for the first .cu file, and a .ptx file needs none",
			"run warpcup doctor --install while there is a network, or put nvcc on PATH")
	}
	err := r.Prepare(ctx, cfg.Progress)
	tools, found := r.Toolkit()
	switch {
	case !found:
		return report.Failed(name, oneLine(err), toolkit.Cure())
	case err != nil:
		return report.Failed(name, fmt.Sprintf("CUDA %s does not work: %s", tools.Version(), oneLine(err)),
			"install g++, or name one that this CUDA takes in NVCC_CCBIN; if judge then works only with --insecure-no-sandbox, "+
				"the toolkit needs files outside its own folders, so use one from NVIDIA or conda-forge")
	}
	return report.Passed(name, fmt.Sprintf("CUDA %s in %s", tools.Version(), filepath.Dir(tools.Bin)))
}

func deviceChecks(devices []device.Info, noGPU error) []report.Check {
	var driver report.Check
	switch {
	case noGPU == nil:
		driver = report.Passed("driver", devices[0].Driver())
	case errors.Is(noGPU, runner.ErrDriver):
		driver = report.Failed("driver", oneLine(noGPU), "restart the machine if the driver has been updated; else install driver 525 or newer")
	default:
		driver = report.Warned("driver", oneLine(noGPU)+"; times will be modelled, on the CPU device",
			"for measured times, install NVIDIA's driver on a Linux machine with a GPU, and leave CUDA_VISIBLE_DEVICES unset")
	}
	checks := []report.Check{driver}
	for _, info := range devices {
		detail := fmt.Sprintf("%s, compute capability %s", info.Name, info.ComputeCapability)
		if info.Kind == report.CPU {
			detail = fmt.Sprintf("%s on %d cores", info.Name, info.Cores)
		}
		checks = append(checks, report.Passed("device "+info.Choice(), detail))
	}
	return checks
}

var duties = map[sandbox.Layer]string{
	sandbox.Namespaces: "a child sees only its own files, processes and network",
	sandbox.Landlock:   "a child opens only the files that it needs",
	sandbox.Seccomp:    "a child cannot connect, or signal or trace another process",
	sandbox.Limits:     "a child's memory and files are bounded",
}

func layerChecks(offers []sandbox.Offer) []report.Check {
	var checks []report.Check
	for _, offer := range offers {
		c := report.Passed("sandbox: "+string(offer.Layer), duties[offer.Layer])
		if offer.Missing != nil {
			c = report.Warned(c.Name, oneLine(offer.Missing), offer.Cure)
		}
		checks = append(checks, c)
	}
	return checks
}

func proofCheck(r *runner.Runner, folder string) report.Check {
	const name = "sandbox: proof"
	if folder == "" {
		folder = os.TempDir()
	}
	breaches, err := r.Breaches(folder)
	switch {
	case err != nil:
		return report.Failed(name, oneLine(err), "give --data a folder that you can write to")
	case len(breaches) > 0:
		return report.Failed(name, "an entry could "+report.List(breaches),
			"get namespaces, or both Landlock and seccomp; "+
				"and keep the data folder out of the toolkit's, the system's and LD_LIBRARY_PATH's folders")
	}
	return report.Passed(name, "a confined child reached neither "+folder+", the network nor this process")
}
