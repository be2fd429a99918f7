package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// Config chooses a device and the limits.
type Config struct {
	// Device is auto, cpu, gpu or gpu:N.
	Device string
	Limits Limits
}

// Runner judges entries on one device, one at a time. It is safe for concurrent use.
type Runner struct {
	limits   Limits
	toolkits toolkit.Sources
	info     device.Info
	warning  string

	// turn is held by whoever uses the device, and guards the children.
	turn chan struct{}
	// spare is the child that found the device, and serves the first entry.
	// previous served the last one, and may still hold the device as it dies.
	spare, previous *child
}

// New finds the device.
func New(ctx context.Context, cfg Config) (*Runner, error) {
	c, err := parseChoice(cfg.Device)
	if err = errors.Join(err, cfg.Limits.Validate()); err != nil {
		return nil, err
	}
	r := &Runner{limits: cfg.Limits, toolkits: toolkit.System(), turn: make(chan struct{}, 1)}
	spare, chosen, err := r.startJudge(ctx, c)
	if err != nil {
		return nil, err
	}
	r.spare, r.info, r.warning = spare, chosen.Info, chosen.Warning
	return r, nil
}

// Device describes the device that entries run on.
func (r *Runner) Device() device.Info { return r.info }

// Warning says why the CPU device was chosen on a machine that has an NVIDIA driver; else it is empty.
func (r *Runner) Warning() string { return r.warning }

// Prepare finds or installs the toolkit ahead of the first .cu entry, and
// proves that it works. progress may be nil.
func (r *Runner) Prepare(ctx context.Context, progress func(report.Progress)) error {
	tools, err := r.toolkit(ctx, orIgnore(progress))
	if err != nil {
		return err
	}
	return r.withCompiler(tools, func(c compiler.Compiler) error { return c.ProveNVCC(ctx, r.info.ComputeCapability.Arch()) })
}

// withCompiler lends a compiler a scratch folder for the length of use.
func (r *Runner) withCompiler(tools toolkit.Toolkit, use func(compiler.Compiler) error) error {
	scratch, err := os.MkdirTemp("", "warpcup-")
	if err != nil {
		return fmt.Errorf("making a folder for the compiler: %w", err)
	}
	defer os.RemoveAll(scratch)
	return use(compiler.Compiler{Toolkit: tools, Scratch: scratch, MaxCodeBytes: r.limits.CodeBytes})
}

// Close waits for the entry being judged, and ends the children.
func (r *Runner) Close() error {
	r.turn <- struct{}{}
	defer func() { <-r.turn }()
	if r.spare != nil {
		r.spare.finish()
		r.spare = nil
	}
	return nil
}

func orIgnore(progress func(report.Progress)) func(report.Progress) {
	if progress == nil {
		return func(report.Progress) {}
	}
	return progress
}

func (r *Runner) toolkit(ctx context.Context, progress func(report.Progress)) (toolkit.Toolkit, error) {
	capability := r.info.ComputeCapability
	need := toolkit.Need{Capability: 10*capability.Major + capability.Minor, DriverMajor: r.info.DriverCUDA / 1000}
	return r.toolkits.Ensure(ctx, need, progress)
}

func (r *Runner) startJudge(ctx context.Context, c choice) (*child, found, error) {
	judge, err := startChild(roleJudge, r.limits.OutputBytes)
	if err != nil {
		return nil, found{}, err
	}
	request := deviceRequest{Choice: c, WarpInstructions: r.limits.WarpInstructions}
	for _, root := range r.toolkits.Roots {
		if root != "" {
			request.LibraryDirs = append(request.LibraryDirs, filepath.Join(root, "lib64"), filepath.Join(root, "lib"))
		}
	}
	var answer event
	if err = send(judge, request); err == nil {
		answer, err = judge.await(ctx, r.limits.deadlines(c.Kind), orIgnore(nil))
	}
	if err != nil {
		judge.finish()
		return nil, found{}, err
	}
	return judge, *answer.Found, nil
}

// takeDevice waits for the device, and returns a judging child that has it alone until release.
func (r *Runner) takeDevice(ctx context.Context) (judge *child, release func(), err error) {
	select {
	case r.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	if judge, err = r.nextJudge(ctx); err != nil {
		<-r.turn
		return nil, nil, err
	}
	return judge, func() {
		judge.stop()
		r.previous = judge
		<-r.turn
	}, nil
}

func (r *Runner) nextJudge(ctx context.Context) (*child, error) {
	if spare := r.spare; spare != nil {
		r.spare = nil
		return spare, nil
	}
	if r.previous != nil {
		select {
		case <-r.previous.exited:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	judge, chosen, err := r.startJudge(ctx, choice{Kind: r.info.Kind, Index: r.info.Index})
	if err == nil && chosen.Info.Device != r.info.Device {
		judge.finish()
		return nil, fmt.Errorf("the device was %s and is now %s", r.info.Name, chosen.Info.Name)
	}
	return judge, err
}
