package runner

import (
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/hostcode"
	"github.com/warpcup/warpcup/internal/report"
)

// Limits bound what one entry may cost. Each tag names the limit's setting.
type Limits struct {
	CompileTime  time.Duration `env:"WARPCUP_MAX_COMPILE_TIME"`
	CompileBytes int64         `env:"WARPCUP_MAX_COMPILE_BYTES"`
	CodeBytes    int64         `env:"WARPCUP_MAX_CODE_BYTES"`
	// ScratchBytes bounds each file that the compiler writes.
	ScratchBytes int64 `env:"WARPCUP_MAX_SCRATCH_BYTES"`
	// LaunchTime bounds one launch on a GPU.
	LaunchTime time.Duration `env:"WARPCUP_MAX_LAUNCH_TIME"`
	// WarpInstructions bounds one launch on the CPU device, alike on every
	// machine; 0 lifts it. CPULaunchTime stands behind it.
	WarpInstructions int64         `env:"WARPCUP_MAX_WARP_INSTRUCTIONS"`
	CPULaunchTime    time.Duration `env:"WARPCUP_MAX_CPU_LAUNCH_TIME"`
	OutputBytes      int           `env:"WARPCUP_MAX_OUTPUT_BYTES"`
	// ReplayTime bounds the replay of an entry that failed on a GPU; with 0 there is none.
	ReplayTime time.Duration `env:"WARPCUP_MAX_REPLAY_TIME"`
	// HostBytes bounds the address space of a host function's process.
	HostBytes int64 `env:"WARPCUP_MAX_HOST_BYTES"`
	Host      hostcode.Limits
}

// DefaultLimits returns the limits that apply where no setting says otherwise.
func DefaultLimits() Limits {
	return Limits{
		CompileTime:      60 * time.Second,
		CompileBytes:     4 << 30,
		CodeBytes:        16 << 20,
		ScratchBytes:     128 << 20,
		LaunchTime:       5 * time.Second,
		WarpInstructions: cpu.DefaultBudget,
		CPULaunchTime:    2 * time.Minute,
		OutputBytes:      64 << 10,
		ReplayTime:       1800 * time.Millisecond,
		HostBytes:        512 << 20,
		Host:             hostcode.Limits{HostTime: 3 * time.Second, Steps: 1024, DeviceBytes: 2 << 30, UploadBytes: 16 << 20},
	}
}

// WithTimeLimit returns the limits with one launch bounded by the clock alone, on either device.
func (l Limits) WithTimeLimit(limit time.Duration) Limits {
	l.LaunchTime, l.CPULaunchTime, l.WarpInstructions = limit, limit, 0
	return l
}

// Validate names a limit under which nothing could be judged.
func (l Limits) Validate() error {
	for _, limit := range []struct {
		setting string
		usable  bool
	}{
		{"WARPCUP_MAX_COMPILE_TIME", l.CompileTime > 0},
		{"WARPCUP_MAX_COMPILE_BYTES", l.CompileBytes > 0},
		{"WARPCUP_MAX_CODE_BYTES", l.CodeBytes > 0},
		{"WARPCUP_MAX_SCRATCH_BYTES", l.ScratchBytes > 0},
		{"WARPCUP_MAX_LAUNCH_TIME", l.LaunchTime > 0},
		{"WARPCUP_MAX_WARP_INSTRUCTIONS", l.WarpInstructions >= 0},
		{"WARPCUP_MAX_CPU_LAUNCH_TIME", l.CPULaunchTime > 0},
		{"WARPCUP_MAX_OUTPUT_BYTES", l.OutputBytes > 0},
		{"WARPCUP_MAX_REPLAY_TIME", l.ReplayTime >= 0},
		{"WARPCUP_MAX_HOST_BYTES", l.HostBytes > 0},
		{"WARPCUP_MAX_HOST_TIME", l.Host.HostTime > 0},
		{"WARPCUP_MAX_STEPS", l.Host.Steps > 0},
		{"WARPCUP_MAX_DEVICE_BYTES", l.Host.DeviceBytes > 0},
		{"WARPCUP_MAX_UPLOAD_BYTES", l.Host.UploadBytes > 0},
	} {
		if !limit.usable {
			return fmt.Errorf("%s must be greater than zero", limit.setting)
		}
	}
	return nil
}

// deadline is how long a child may stay on one clock, and what it means when it stays longer.
type deadline struct {
	after time.Duration
	err   error
	// hungry, unless nil, is what it means when the child runs out of memory.
	hungry error
}

func (l Limits) deadlines(kind report.DeviceKind) map[clock]deadline {
	launch, setting := l.LaunchTime, "WARPCUP_MAX_LAUNCH_TIME"
	var hungry error
	var slack time.Duration
	if kind == report.CPU {
		hungry = report.Rejectf(report.RuntimeError, report.KindLaunch, 0,
			"the launch took more memory than the CPU device may use (WARPCUP_MAX_COMPILE_BYTES adds to it); "+
				"each core holds a whole block, so try smaller local arrays or a smaller block")
		launch, setting = l.CPULaunchTime, "WARPCUP_MAX_CPU_LAUNCH_TIME"
		// The CPU device stops by itself, and needs a moment to say where.
		slack = 2 * time.Second
	}
	// The judge's own work on a large problem takes about as long as the entry's.
	ours := max(10*time.Minute, launch)
	return map[clock]deadline{
		clockOurs: {after: ours, err: fmt.Errorf("the judge was stuck for %s", ours)},
		clockCompile: {after: l.CompileTime, err: report.Rejectf(report.TimeLimit, report.KindCompile, 0,
			"compiling took longer than the limit of %s (WARPCUP_MAX_COMPILE_TIME); look for templates, macros or unrolling that grow too far",
			l.CompileTime)},
		clockLaunch: {after: launch + slack, hungry: hungry, err: report.Rejectf(report.TimeLimit, report.KindTimeLimit, 0,
			"one launch ran longer than the limit of %s (%s, or --time-limit); look for a loop that never ends, "+
				"or a barrier that some threads never reach", launch, setting)},
	}
}
