package cuda

import (
	"fmt"

	"github.com/ebitengine/purego"

	"github.com/warpcup/warpcup/internal/device"
)

// meter reads the state of one GPU from the driver's management library. It changes nothing.
type meter struct {
	gpu  handle
	nvml struct {
		Init            func() int32                                          `c:"nvmlInit_v2"`
		Find            func(uuid string, gpu *handle) int32                  `c:"nvmlDeviceGetHandleByUUID"`
		ThrottleReasons func(gpu handle, reasons *uint64) int32               `c:"nvmlDeviceGetCurrentClocksThrottleReasons"`
		Processes       func(gpu handle, count *uint32, list uintptr) int32   `c:"nvmlDeviceGetComputeRunningProcesses_v3"`
		Display         func(gpu handle, active *int32) int32                 `c:"nvmlDeviceGetDisplayActive"`
		Persistence     func(gpu handle, enabled *int32) int32                `c:"nvmlDeviceGetPersistenceMode"`
		ComputeMode     func(gpu handle, mode *int32) int32                   `c:"nvmlDeviceGetComputeMode"`
		MIG             func(gpu handle, current *uint32, next *uint32) int32 `c:"nvmlDeviceGetMigMode"`
	}
}

// openMeter returns nil where the library is missing or does not know the GPU.
func openMeter(info device.Info) *meter {
	var m meter
	library, err := purego.Dlopen("libnvidia-ml.so.1", purego.RTLD_LAZY)
	if err != nil || bind(&m.nvml, library) != nil || m.nvml.Init() != 0 || m.nvml.Find(info.UUID, &m.gpu) != 0 {
		return nil
	}
	return &m
}

// throttling returns what holds the clock down, or "". Being idle or set to a lower clock is no throttling.
func (m *meter) throttling() string {
	var reasons uint64
	if m == nil || m.nvml.ThrottleReasons(m.gpu, &reasons) != 0 {
		return ""
	}
	return throttledBy(reasons)
}

func throttledBy(reasons uint64) string {
	const powerCap, slowdown, softwareThermal, hardwareThermal, powerBrake = 0x4, 0x8, 0x20, 0x40, 0x80
	switch {
	case reasons&(softwareThermal|hardwareThermal) != 0:
		return "heat"
	case reasons&(powerCap|slowdown|powerBrake) != 0:
		return "its power limit"
	}
	return ""
}

// Troubles returns what blurs the times of a GPU, or slows its verdicts, at this moment.
func Troubles(info device.Info) []device.Trouble {
	m := openMeter(info)
	if m == nil {
		return []device.Trouble{{
			What: "libnvidia-ml is missing, so a clock that is throttled all the time goes unnoticed",
			Cure: "install the driver's package that has nvidia-smi",
		}}
	}
	var s state
	// Each keeps its harmless value where the GPU does not know the question.
	s.persistent = 1
	var nextMIG uint32
	m.nvml.Processes(m.gpu, &s.processes, 0)
	m.nvml.Display(m.gpu, &s.display)
	m.nvml.Persistence(m.gpu, &s.persistent)
	m.nvml.ComputeMode(m.gpu, &s.computeMode)
	m.nvml.MIG(m.gpu, &s.mig, &nextMIG)
	s.throttling = m.throttling()
	return s.troubles()
}

type state struct {
	processes, mig                   uint32
	display, persistent, computeMode int32
	throttling                       string
}

func (s state) troubles() []device.Trouble {
	var troubles []device.Trouble
	add := func(present bool, what, cure string) {
		if present {
			troubles = append(troubles, device.Trouble{What: what, Cure: cure})
		}
	}
	add(s.processes > 0, fmt.Sprintf("other processes hold the GPU (%d), and disturb samples whenever they use it", s.processes),
		"end those that nvidia-smi lists, or choose another GPU with --device gpu:N; a running warpcup serve has some of its own")
	add(s.display != 0, "the GPU drives a display, whose drawing disturbs samples",
		"use another GPU for the display, or log out of the desktop")
	add(s.throttling != "", "the clock is throttled by "+s.throttling,
		"cool the card, or lock its clock at one that it can hold: nvidia-smi --lock-gpu-clocks=MHZ")
	add(s.mig != 0, "the GPU is split (MIG), and its other parts share the clock and the power", "judge on a whole GPU")
	add(s.persistent == 0, "persistence mode is off, so the driver starts anew for each warpcup judge", "run nvidia-persistenced")
	add(s.computeMode != 0, "the compute mode admits one process at most, and a server keeps several ready",
		"nvidia-smi --compute-mode=DEFAULT")
	return troubles
}
