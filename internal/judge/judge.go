// Package judge is the judging protocol: it feeds a kernel fresh secret inputs,
// checks every launch, and times it, on any device. docs/judging.md has the
// steps and their reasons.
package judge

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// Judge judges at one size of one challenge. Its modules go when its device is closed.
type Judge struct {
	device    device.Device
	challenge *challenge.Challenge
	problem   challenge.Problem
	// kernels and reference check each sample on a GPU.
	kernels, reference device.Module
}

// New readies a device for the problem. It needs no entry, so it can run while one compiles.
func New(d device.Device, c *challenge.Challenge, problem challenge.Problem) (*Judge, error) {
	j := &Judge{device: d, challenge: c, problem: problem}
	if !j.onGPU() {
		return j, nil
	}
	var err1, err2 error
	j.kernels, err1 = d.Load(device.Image{PTX: kernelsPTX})
	j.reference, err2 = d.Load(device.Image{PTX: c.ReferencePTX})
	return j, ours("loading the judge's kernels", errors.Join(err1, err2))
}

// CheckFit refuses a problem that the device has no room for.
func CheckFit(info device.Info, c *challenge.Challenge, problem challenge.Problem) error {
	// An input has its clean copy and a keystream, an output two doubles.
	copies := map[challenge.Role]int64{challenge.Input: 3, challenge.Output: 5}
	var bytes int64
	for i, b := range c.Buffers {
		bytes += copies[b.Role] * challenge.F32Bytes * challenge.Elements(problem.Shapes[i])
	}
	if bytes > info.MemoryBytes {
		return fmt.Errorf("%s at %s needs %s with its reference, and %s has %s; choose a smaller size",
			c.Name, problem.Size, humanize.IBytes(uint64(bytes)), info.Name, humanize.IBytes(uint64(info.MemoryBytes)))
	}
	if info.Limits.Check(problem.Reference, 0) != nil {
		return fmt.Errorf("the reference of %s cannot be launched at %s; choose a smaller size", c.Name, problem.Size)
	}
	return nil
}

func (j *Judge) onGPU() bool { return j.device.Info().Kind == report.GPU }

// sizes returns the sizes as the reference and the vendor's routine take them.
func (j *Judge) sizes() []plan.Arg {
	var args []plan.Arg
	for _, extent := range j.problem.Size {
		args = append(args, plan.Int(extent.Value, 8))
	}
	return args
}

// Entry proves the call right and returns its time in microseconds, or a
// *report.Rejection that says why it is wrong.
func (j *Judge) Entry(module device.Module, call entry.Call, progress func(report.Progress)) (stats.Summary, error) {
	b, err := j.newBench(call.Transposed)
	if err != nil {
		return stats.Summary{}, err
	}
	defer b.close()

	take := b.sampleOnCPU
	if j.onGPU() {
		take = b.sampleOnGPU
	}
	progress(report.Progress{Stage: report.Running})
	var audited snapshot
	summary, err := take(module, call.Plan(b.pointers()), &audited)
	if err != nil {
		return stats.Summary{}, err
	}
	progress(report.Progress{Stage: report.Checking})
	return summary, b.audit(&audited)
}

// Baseline times the challenge's vendor routine as it would an entry, or returns device.ErrNoLibrary.
func (j *Judge) Baseline() (stats.Summary, error) {
	vendor := j.challenge.Baseline
	if vendor == nil {
		return stats.Summary{}, device.ErrNoLibrary
	}
	library, err := j.device.Library(vendor.Library)
	if err != nil {
		return stats.Summary{}, err
	}
	defer library.Close()
	b, err := j.newBench(nil)
	if err != nil {
		return stats.Summary{}, err
	}
	defer b.close()

	call := entry.Call{Symbol: vendor.Routine, Sizes: j.sizes()}
	summary, err := b.sampleOnGPU(library, call.Plan(b.pointers()), nil)
	return summary, ours("timing "+vendor.Library, err)
}
