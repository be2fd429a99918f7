package runner

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/device/cuda"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// ErrNoGPU says that a GPU was asked for and the machine has none that works.
var ErrNoGPU = cuda.ErrNoGPU

// ErrDriver is the ErrNoGPU of a driver that is installed and does not work.
var ErrDriver = cuda.ErrDriver

// CheckDevice refuses a value of --device that is malformed.
func CheckDevice(text string) error {
	_, err := parseChoice(text)
	return err
}

// Devices describes the machine's GPUs and then its CPU device. noGPU says why
// there is no GPU, when there is none.
func Devices() (all []device.Info, noGPU error) {
	gpus, noGPU := cuda.List()
	return append(gpus, cpu.Describe()), noGPU
}

// Troubles returns what blurs a device's times, or slows its verdicts, at this moment.
func Troubles(info device.Info) []device.Trouble {
	if info.Kind != report.GPU {
		return nil
	}
	return cuda.Troubles(info)
}

// choice is a --device value. An empty Kind takes the first GPU if there is one.
type choice struct {
	Kind  report.DeviceKind
	Index int
	// UUID, where it is known, stands for Index, which changes with the GPUs that a child can see.
	UUID string
}

func parseChoice(text string) (choice, error) {
	switch name := strings.ToLower(strings.TrimSpace(text)); name {
	case "", "auto":
		return choice{}, nil
	case "cpu", "gpu":
		return choice{Kind: report.DeviceKind(name)}, nil
	default:
		number, isGPU := strings.CutPrefix(name, "gpu:")
		index, err := strconv.ParseUint(number, 10, 16)
		if !isGPU || err != nil {
			return choice{}, fmt.Errorf("there is no device %q; choose auto, cpu, gpu or gpu:N", text)
		}
		return choice{Kind: report.GPU, Index: int(index)}, nil
	}
}

func (c choice) find() (found, error) {
	if c.Kind == report.CPU {
		return found{Info: cpu.Describe()}, nil
	}
	gpus, err := cuda.List()
	switch {
	case errors.Is(err, cuda.ErrDriver) && c.Kind == "":
		return found{Info: cpu.Describe(), Warning: fmt.Sprintf("using the CPU device, since there is %v", err)}, nil
	case errors.Is(err, ErrNoGPU) && c.Kind == "":
		return found{Info: cpu.Describe()}, nil
	case errors.Is(err, ErrNoGPU):
		return found{}, fmt.Errorf("%w; --device cpu needs none", err)
	case err != nil:
		return found{}, err
	case c.UUID != "":
		// The slices of one GPU share its UUID, and a child sees one slice at most.
		if c.Index = slices.IndexFunc(gpus, func(gpu device.Info) bool { return gpu.UUID == c.UUID }); c.Index < 0 {
			return found{}, fmt.Errorf("the GPU %s is gone", c.UUID)
		}
	case c.Index >= len(gpus):
		return found{}, fmt.Errorf("there is no gpu:%d; the last is gpu:%d", c.Index, len(gpus)-1)
	}
	return found{Info: gpus[c.Index]}, nil
}

func openDevice(info device.Info, request deviceRequest, progress func(report.Progress)) (device.Device, error) {
	if info.Kind == report.GPU {
		return cuda.Open(cuda.Config{Index: info.Index, LibraryDirs: request.LibraryDirs, Preload: request.Preload})
	}
	return cpu.New(cpu.Config{
		Budget:    request.WarpInstructions,
		TimeLimit: request.CPULaunchTime,
		Output:    os.Stderr,
		Progress: func(done, total int64) {
			progress(report.Progress{Stage: report.Running, Done: done, Total: total})
		},
	}), nil
}

// NeedOf returns what a toolkit must suit to build for the device.
func NeedOf(info device.Info) toolkit.Need {
	capability := info.ComputeCapability
	return toolkit.Need{Capability: 10*capability.Major + capability.Minor, DriverMajor: info.DriverCUDA / 1000}
}

// Choose finds the device that a value of --device names, in this process and with no context made.
// The warning is that of Runner.Warning.
func Choose(text string) (info device.Info, warning string, err error) {
	c, err := parseChoice(text)
	if err != nil {
		return info, "", err
	}
	chosen, err := c.find()
	return chosen.Info, chosen.Warning, err
}
