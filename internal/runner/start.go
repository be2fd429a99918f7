package runner

import (
	"context"
	"path/filepath"

	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit"
)

func (r *Runner) start(as role, q quarters, outputBytes int) (*child, error) {
	// JSON spends up to six bytes on one. The rest is room for logs, and for hours of progress.
	return startChild(as, r.sandbox, q, bounds{outputBytes, 6*r.limits.CodeBytes + 2*r.dataBytes + 64<<20})
}

func (r *Runner) startCompiler(ctx context.Context) (*child, error) {
	tools, ok := r.findToolkit()
	if !ok {
		return nil, toolkit.ErrUnavailable
	}
	c, err := r.start(roleCompiler, compilerQuarters(tools, r.limits), report.MaxLogBytes)
	if err != nil {
		return nil, err
	}
	setup := setupRequest{
		Compiler: compiler.Compiler{Toolkit: tools, MaxCodeBytes: r.limits.CodeBytes},
		Arch:     r.info.ComputeCapability.Arch(), MemoryBytes: r.limits.CompileBytes, WarmUp: r.warm,
	}
	if _, err := ask(ctx, c, request{Setup: &setup}, r.watch(nil), isDone); err != nil {
		c.dismiss()
		return nil, err
	}
	return c, nil
}

// findDevice returns as soon as its child knows the device, which it then goes on to open.
func (r *Runner) findDevice(ctx context.Context, chosen choice) (*child, *found, error) {
	c, err := r.start(roleJudge, judgeQuarters(chosen.Kind, r.info, r.libraryDirs()), r.limits.OutputBytes)
	if err != nil {
		return nil, nil, err
	}
	wanted := deviceRequest{
		Choice: chosen, WarpInstructions: r.limits.WarpInstructions, CPULaunchTime: r.limits.CPULaunchTime,
		MemoryBytes: r.limits.CompileBytes, LibraryDirs: r.libraryDirs(), Preload: !r.warm && !r.baselines.anySaved(),
	}
	answer, err := ask(ctx, c, request{Device: &wanted}, r.watch(nil), func(e event) *found { return e.Found })
	if err != nil {
		c.finish()
		return nil, nil, err
	}
	return c, answer, nil
}

func (r *Runner) startJudge(ctx context.Context) (c *child, err error) {
	err = r.turns.whileChurning(ctx, func() error {
		if c, _, err = r.findDevice(ctx, choice{Kind: r.info.Kind, UUID: r.info.UUID}); err != nil {
			return err
		}
		if expected := r.expected.Load(); expected != nil {
			if err = r.pose(ctx, c, expected); err != nil {
				c.stop()
			}
		}
		return err
	})
	return c, err
}

func (r *Runner) pose(ctx context.Context, c *child, problem *problemRequest) error {
	c.problem = problem.key()
	_, err := ask(ctx, c, request{Problem: problem}, r.watch(nil), isDone)
	return err
}

// takeJudge returns a child that is ready for the problem. The caller retires it or puts it back.
func (r *Runner) takeJudge(ctx context.Context, problem *problemRequest) (*child, error) {
	c, err := r.judges.take(ctx)
	if err != nil || c.problem == problem.key() {
		return c, err
	}
	if err := r.turns.whileChurning(ctx, func() error { return r.pose(ctx, c, problem) }); err != nil {
		r.turns.retire(c)
		return nil, err
	}
	return c, nil
}

// poseAhead readies a GPU for the problem while an entry compiles, unless spare children see to that.
func (r *Runner) poseAhead(ctx context.Context, problem *problemRequest) error {
	if r.warm || r.info.Kind != report.GPU {
		return nil
	}
	c, err := r.takeJudge(ctx, problem)
	if err == nil {
		r.judges.put(c)
	}
	return err
}

// libraryDirs are where the vendor's libraries may be.
func (r *Runner) libraryDirs() []string {
	var folders []string
	for _, root := range r.toolkits.Roots {
		if absolute, err := filepath.Abs(root); root != "" && err == nil {
			folders = append(folders, filepath.Join(absolute, "lib64"), filepath.Join(absolute, "lib"))
		}
	}
	return folders
}
