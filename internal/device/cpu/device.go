// Package cpu is a device that executes PTX on the host's cores, checks every
// access, and models the time that an H100 would take.
//
// Package lower turns a kernel into ops on slots. A launch is cut into gangs,
// each one block or a few small ones, and every core runs gangs
// on a machine of its own. The machine dispatches an op once for all of a
// gang's threads, which are its lanes. A register is uniform (one value),
// patterned (one value plus a pattern of offsets that is shared between gangs
// and analysed once) or dense (a value for each lane). Indices and addresses
// stay in the first two forms, so their arithmetic and their bounds checks
// cost the same for a thousand threads as for one. Only data is dense, and
// package simd has the loops for it.
//
// Lanes that take different branches become groups, and the group that is
// earliest in the program runs first, until it meets the others. A ledger takes
// the gangs' outcomes in grid order, so that no result depends on the cores.
package cpu

import (
	"io"
	"runtime"
	"time"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/device/cpu/simd"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// DefaultBudget is the warp instructions that a timed launch may run.
const DefaultBudget = 12_800_000_000

// progressInterval is the least time between two calls of Config.Progress.
const progressInterval = 50 * time.Millisecond

// Config sets up a device.
type Config struct {
	// Cores is how many cores to use; 0 means all.
	Cores int
	// Budget is the warp instructions that a timed launch may run, of which one
	// block may take 1/32; 0 means no limit.
	Budget int64
	// TimeLimit, unless 0, bounds a timed launch by the clock. It ends soon after, and names where it was.
	TimeLimit time.Duration
	// Progress, unless nil, hears how many blocks of a timed launch are done. It
	// is called at most 20 times a second, and never concurrently.
	Progress func(done, total int64)
	// Output, unless nil, gets what kernels print, in the order of their blocks.
	Output io.Writer
	// Search, unless nil, has timed launches look for a fault until a deadline.
	Search *Search
	// Census, unless nil, has them count what a sample of their blocks do.
	Census *Census
	// Portable leaves the processor's vector instructions unused.
	Portable bool
}

// Device is the CPU device.
type Device struct {
	memory
	config       Config
	loops        *simd.Set
	lastProgress time.Time
	// gridBarrier is allocated when a kernel first calls grid.sync().
	gridBarrier plan.Address
}

var _ device.Device = (*Device)(nil)

// New returns a device with nothing allocated.
func New(cfg Config) *Device {
	if cfg.Cores <= 0 {
		cfg.Cores = runtime.GOMAXPROCS(0)
	}
	if cfg.Portable {
		return &Device{config: cfg, loops: simd.Portable()}
	}
	return &Device{config: cfg, loops: simd.Best()}
}

var limits = plan.Limits{
	ThreadsPerBlock: maxLanes,
	Block:           plan.Dim3{1024, 1024, 64},
	Grid:            plan.Dim3{1<<31 - 1, 65535, 65535},
	SharedPerBlock:  232448,
}

// Describe returns the figures of the modelled GPU, with the cores and the memory that the device itself has.
func Describe() device.Info {
	return device.Info{
		Device:            report.Device{Kind: report.CPU, Name: "CPU (modelled H100)"},
		ComputeCapability: device.Capability{Major: 9},
		SMs:               model.Multiprocessors,
		ClockMHz:          model.ClockMHz,
		MemoryBytes:       memoryBytes,
		BandwidthGBs:      model.BandwidthGBs,
		L2Bytes:           model.L2Bytes,
		Limits:            limits,
		Attributes:        attributes,
		Cores:             runtime.GOMAXPROCS(0),
	}
}

// Info is Describe with the cores that this device uses.
func (d *Device) Info() device.Info {
	info := Describe()
	info.Cores = d.config.Cores
	return info
}

// Close frees all memory.
func (d *Device) Close() error {
	d.memory, d.gridBarrier = memory{}, 0
	return nil
}

func (d *Device) progress(done, total int64) {
	if d.config.Progress == nil {
		return
	}
	if now := time.Now(); now.Sub(d.lastProgress) >= progressInterval {
		d.lastProgress = now
		d.config.Progress(done, total)
	}
}
