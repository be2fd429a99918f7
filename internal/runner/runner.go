package runner

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// Config chooses a device, the limits and the confinement.
type Config struct {
	// Device is auto, cpu, gpu or gpu:N.
	Device  string
	Limits  Limits
	Sandbox sandbox.Sandbox
	// Expect, unless nil, has children started ahead of need, and made ready for
	// this challenge until another has been judged.
	Expect *challenge.Challenge
	// DataBytes is the most that a job's Data may ask back.
	DataBytes int64
}

// Runner judges entries on one device, and times one at a time. It is safe for concurrent use.
type Runner struct {
	limits    Limits
	sandbox   sandbox.Sandbox
	dataBytes int64
	// warm says that children are started ahead of need.
	warm     bool
	toolkits toolkit.Sources
	tools    atomic.Pointer[toolkit.Toolkit]
	info     device.Info
	warning  string

	turns             turns
	judges, compilers *pool
	// keepCompilers starts the spare compilers, once there is a toolkit.
	keepCompilers func()
	// expected is the problem that spare judges get ready for.
	expected  atomic.Pointer[problemRequest]
	baselines *baselines
	replays   replays
	// coolDown ends what is done ahead of need.
	coolDown func()
}

// New finds the device.
func New(ctx context.Context, cfg Config) (*Runner, error) {
	c, err := parseChoice(cfg.Device)
	if err = errors.Join(err, cfg.Limits.Validate()); err != nil {
		return nil, err
	}
	r := &Runner{limits: cfg.Limits, sandbox: cfg.Sandbox, warm: cfg.Expect != nil, toolkits: toolkit.System(), turns: newTurns()}
	r.dataBytes, r.keepCompilers, r.coolDown = cfg.DataBytes, func() {}, func() {}
	r.judges, r.compilers, r.baselines = newPool(r.startJudge), newPool(r.startCompiler), newBaselines(r.toolkits.Cache)
	finder, chosen, err := r.findDevice(ctx, c)
	if err != nil {
		return nil, err
	}
	r.info, r.warning = chosen.Info, chosen.Warning
	r.info.Attributes = chosen.Attributes
	r.replays = r.newReplays()

	if r.warm {
		// It can see every GPU.
		r.turns.retire(finder)
		r.warmUp(context.WithoutCancel(ctx), cfg.Expect)
	} else {
		r.judges.put(finder)
	}
	return r, nil
}

func (r *Runner) warmUp(ctx context.Context, c *challenge.Challenge) {
	ctx, cancel := context.WithCancel(ctx)
	// What fails here is tried again, and reported, with the first entry.
	expected, unfit := r.problemOf(c, nil, false)
	if unfit == nil {
		r.expected.Store(expected)
	}
	r.judges.keep(ctx, r.Capacity())
	r.keepCompilers = sync.OnceFunc(func() { r.compilers.keep(ctx, r.Capacity()) })
	var measuring sync.WaitGroup
	if unfit == nil {
		measuring.Go(func() { _, _ = r.baseline(ctx, expected) })
	}
	r.coolDown = func() {
		cancel()
		measuring.Wait()
	}
}

// Device describes the device that entries run on.
func (r *Runner) Device() device.Info { return r.info }

// Warning says why the CPU device was chosen on a machine that has an NVIDIA driver; else it is empty.
func (r *Runner) Warning() string { return r.warning }

// Capacity is how many entries at once keep the device busy.
func (r *Runner) Capacity() int {
	const fewest, most, bytesEach = 2, 8, 4 << 30
	if r.info.Kind == report.CPU {
		return fewest
	}
	return max(fewest, min(most, runtime.GOMAXPROCS(0)/2, int(r.info.MemoryBytes/bytesEach)))
}

// Prepare finds or installs the toolkit ahead of the first .cu entry, and
// proves that it works in the sandbox. progress may be nil.
func (r *Runner) Prepare(ctx context.Context, progress func(report.Progress)) error {
	if _, err := r.ensureToolkit(ctx, orIgnore(progress)); err != nil {
		return err
	}
	_, err := askCompiler(ctx, r, request{Prove: true}, isDone)
	return err
}

// TryDevice has a judging child open the device.
func (r *Runner) TryDevice(ctx context.Context) error {
	c, err := r.judges.take(ctx)
	if err != nil {
		return err
	}
	defer r.turns.retire(c)
	_, err = ask(ctx, c, request{Prove: true}, r.watch(nil), isDone)
	return err
}

// Toolkit returns the toolkit that suits the device, and installs none.
func (r *Runner) Toolkit() (toolkit.Toolkit, bool) {
	if known := r.tools.Load(); known != nil {
		return *known, true
	}
	return r.findToolkit()
}

// findToolkit looks again, as is done for each compiler: a server may outlive its toolkit.
func (r *Runner) findToolkit() (toolkit.Toolkit, bool) {
	tools, found := r.toolkits.Find(r.need())
	if found {
		r.tools.Store(&tools)
	} else {
		r.tools.Store(nil)
	}
	return tools, found
}

// Breaches returns what a child of any role could do to this process, the network or a folder.
func (r *Runner) Breaches(folder string) ([]sandbox.Breach, error) {
	tools, _ := r.Toolkit()
	var all []sandbox.Breach
	// A replay can reach no more than a judge, and a host function no more than a compiler.
	for _, q := range []quarters{compilerQuarters(tools, r.limits), judgeQuarters(r.info.Kind, r.info, r.libraryDirs())} {
		breaches, err := r.sandbox.Probe(q.Policy, folder)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(breaches, func(b sandbox.Breach) bool { return slices.Contains(all, b) })...)
	}
	return all, nil
}

// Close ends the children. It follows the return of every other call.
func (r *Runner) Close() error {
	r.coolDown()
	r.judges.close()
	r.compilers.close()
	r.replays.wait()
	return nil
}

func orIgnore(progress func(report.Progress)) func(report.Progress) {
	if progress == nil {
		return func(report.Progress) {}
	}
	return progress
}

func (r *Runner) watch(progress func(report.Progress)) watch {
	return watch{deadlines: r.limits.deadlines(r.info.Kind), progress: orIgnore(progress)}
}

func (r *Runner) need() toolkit.Need { return NeedOf(r.info) }

func (r *Runner) ensureToolkit(ctx context.Context, progress func(report.Progress)) (_ toolkit.Toolkit, err error) {
	tools, found := r.Toolkit()
	if !found {
		tools, err = r.toolkits.Ensure(ctx, r.need(), progress)
	}
	if err == nil {
		r.keepCompilers()
	}
	return tools, err
}
