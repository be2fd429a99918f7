package cuda

import (
	"cmp"
	"runtime"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// Values of CUfunction_attribute.
const (
	functionMaxThreads    = 0
	functionRegisters     = 4
	functionDynamicShared = 8
)

type module struct {
	gpu    *gpu
	cubin  []byte
	handle handle
	// functions holds the kernels that prepare has loaded.
	functions  map[string]function
	hasGlobals bool
	hasRun     bool
}

func (g *gpu) Load(image device.Image) (device.Module, error) {
	m, err := g.load(image)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (g *gpu) load(image device.Image) (*module, error) {
	m := &module{gpu: g, cubin: image.Cubin}
	if m.cubin == nil {
		var err error
		if m.cubin, err = g.assemble(image.PTX); err != nil {
			return nil, err
		}
	}
	parsed, err := ptx.Parse(image.PTX)
	m.hasGlobals = err != nil || parsed.HasGlobals()
	return m, m.open()
}

func (m *module) open() error {
	m.functions = map[string]function{}
	return m.gpu.loadFailure(cu.LoadModule(&m.handle, m.cubin))
}

// loadFailure blames the entry for a module that is too large or incomplete.
func (g *gpu) loadFailure(s status) error {
	if s.greedy() || s == statusNotFound {
		return report.Rejectf(report.RuntimeError, report.KindLaunch, 0,
			"%s cannot load the code: %s; check the size of its variables, and that every function has a body", g.info.Name, s)
	}
	return s.err("loading a module")
}

// Reset loads the module anew, which also reaches variables that have no name outside it.
func (m *module) Reset() error {
	if !m.hasGlobals || !m.hasRun {
		return nil
	}
	if err := m.Close(); err != nil {
		return err
	}
	return m.open()
}

func (m *module) Close() error { return cu.UnloadModule(m.handle).err("unloading a module") }

func (m *module) Run(p plan.Plan) error {
	if err := m.prepare(p); err != nil {
		return err
	}
	if err := m.enqueue(p); err != nil {
		return err
	}
	return cu.Synchronize().fault("running a plan")
}

func (m *module) Time(p plan.Plan) (device.Timing, error) {
	if err := m.prepare(p); err != nil {
		return device.Timing{}, err
	}
	first := !m.hasRun
	m.hasRun = true
	return m.gpu.timer.time(func() error { return m.enqueue(p) }, first)
}

// prepare loads the plan's kernels. The driver loads lazily, and would wait for a held stream to do it.
func (m *module) prepare(p plan.Plan) error {
	for _, launch := range p {
		f, loaded := m.functions[launch.Kernel]
		if !loaded {
			if err := m.gpu.loadFailure(cu.GetFunction(&f, m.handle, launch.Kernel)); err != nil {
				return err
			}
			m.functions[launch.Kernel] = f
		}
		if err := admit(f, launch.Shape); err != nil {
			return err
		}
	}
	return nil
}

// admit checks the block against the kernel's registers, and opts in to its shared memory.
func admit(f function, shape plan.Shape) error {
	var threads, registers, shared int32
	s := cmp.Or(
		cu.GetAttribute(&threads, functionMaxThreads, f),
		cu.GetAttribute(&registers, functionRegisters, f),
		cu.GetAttribute(&shared, functionDynamicShared, f),
	)
	if s != 0 {
		return s.err("describing a kernel")
	}
	if shape.Block.Count() > int64(threads) {
		return report.Rejectf(report.InvalidEntry, report.KindLaunch, 0,
			"the kernel uses %d registers a thread, which leaves room for %d threads in a block, and the block (local_size) %s has %d; "+
				"use a smaller block, or add __launch_bounds__(%[4]d)", registers, threads, shape.Block, shape.Block.Count())
	}
	if shape.Shared > int64(shared) {
		return refusal(cu.SetAttribute(f, functionDynamicShared, int32(shape.Shared)), shape)
	}
	return nil
}

func (m *module) enqueue(p plan.Plan) error {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	for _, l := range p {
		args := make([]unsafe.Pointer, len(l.Args))
		for i, arg := range l.Args {
			args[i] = unsafe.Pointer(&arg[0])
			pinned.Pin(args[i])
		}
		s := cu.Launch(m.functions[l.Kernel], uint32(l.Grid[0]), uint32(l.Grid[1]), uint32(l.Grid[2]),
			uint32(l.Block[0]), uint32(l.Block[1]), uint32(l.Block[2]), uint32(l.Shared), m.gpu.stream, args, 0)
		if err := refusal(s, l.Shape); err != nil {
			return err
		}
	}
	return nil
}

// refusal blames the entry for a launch that the driver turns down over its shape or its needs.
func refusal(s status, shape plan.Shape) error {
	const outOfResources, invalidCluster = 701, 912
	if s == statusInvalidValue || s == outOfResources || s == invalidCluster || s.greedy() {
		return report.Rejectf(report.InvalidEntry, report.KindLaunch, 0,
			"the driver refuses to launch grid %s, block %s with %d shared bytes: %s; use less shared or local memory, or another shape",
			shape.Grid, shape.Block, shape.Shared, s)
	}
	return s.fault("launching a kernel")
}
