package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// Build keeps an entry's compiled code, or why it does not compile. Jobs may share it at once.
type Build struct {
	mutex    sync.Mutex
	compiled *compiled
	refusal  error
}

// Image returns the code, once a job has compiled it. It is empty for PTX that no toolkit has assembled.
func (b *Build) Image() device.Image {
	if b.compiled == nil {
		return device.Image{}
	}
	return b.compiled.Image
}

// byDriver is the compiler's name for PTX that the GPU's driver assembles.
const byDriver = "driver"

// prepare does all that needs no device.
func (a *attempt) prepare(ctx context.Context) (err error) {
	if a.built, err = a.build(ctx); err != nil {
		return err
	}
	if f, onHost := a.Entry.HostFunction(); onHost {
		return a.recordAll(ctx, f)
	}
	return nil
}

// build returns nil where the entry's source is all that the device gets.
func (a *attempt) build(ctx context.Context) (built *compiled, err error) {
	if a.Entry.Language == entry.CUDA {
		return a.compile(ctx)
	}
	if a.info.Kind != report.GPU {
		return nil, nil
	}
	// PTX installs no toolkit, but gets the same assembler as a .cu file where there is one.
	if _, found := a.Toolkit(); found {
		if built, err = a.compile(ctx); err != nil || built.Image.Cubin != nil {
			return built, err
		}
	}
	a.builtWith(a.info.DriverVersion()).Name = byDriver
	return nil, nil
}

func (a *attempt) builtWith(version string) *report.Compiler {
	flags := append([]string{}, a.Entry.Options.Flags...)
	a.report.Compiler = &report.Compiler{Version: version, Arch: a.info.ComputeCapability.Arch(), Flags: flags}
	return a.report.Compiler
}

func (a *attempt) compile(ctx context.Context) (*compiled, error) {
	tools, err := a.ensureToolkit(ctx, a.progress)
	if err != nil {
		return nil, err
	}
	with := a.builtWith(tools.Version())

	built, err := a.compileInto(ctx, cmp.Or(a.Build, &Build{}))
	if err != nil {
		return nil, err
	}
	with.Name, a.report.Log, a.warnings = built.Route, built.Log, slices.Clip(built.Warnings)
	if a.Listing && a.Entry.Language == entry.CUDA {
		a.report.PTX = ptx.Listing(built.Image.PTX, entry.CompiledName, a.Entry.File, report.MaxPTXBytes)
	}
	return built, nil
}

func (a *attempt) compileInto(ctx context.Context, build *Build) (*compiled, error) {
	build.mutex.Lock()
	defer build.mutex.Unlock()
	if build.compiled != nil || build.refusal != nil {
		return build.compiled, build.refusal
	}
	a.progress(report.Progress{Stage: report.Compiling})
	var err error
	build.compiled, err = askCompiler(ctx, a.Runner, request{Compile: &a.Entry}, isCompiled)
	if r, ok := errors.AsType[*report.Rejection](err); ok && (r.Verdict == report.CompileError || r.Verdict == report.Unsupported) {
		build.refusal = err
	}
	return build.compiled, err
}

func isCompiled(e event) *compiled { return e.Compiled }

// askCompiler has one request answered by a compiling child.
func askCompiler[A any](ctx context.Context, r *Runner, work request, answer func(event) *A) (*A, error) {
	c, err := r.compilers.take(ctx)
	if err != nil {
		return nil, err
	}
	defer c.dismiss()
	return ask(ctx, c, work, r.watch(nil), answer)
}
