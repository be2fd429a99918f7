package cuda

import (
	"cmp"
	"fmt"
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
	syntax *ptx.Module
	// handle is 0, and kernels empty, while the module is not on the GPU.
	handle  handle
	kernels map[string]*kernel
	hasRun  bool
}

// kernel is a function that is on the GPU, with the block that it was last found fit for.
type kernel struct {
	function    function
	cooperative bool
	block       plan.Dim3
	shared      int64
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
	var err error
	if m.cubin == nil {
		if g.cubins[image.PTX] == nil {
			if g.cubins[image.PTX], err = g.assemble(image.PTX); err != nil {
				return nil, err
			}
		}
		m.cubin = g.cubins[image.PTX]
	}
	if m.syntax, err = ptx.Parse(image.PTX); err != nil {
		return nil, fmt.Errorf("parsing PTX: %w", err)
	}
	return m, nil
}

// loadFailure blames the entry for a module that is too large or incomplete.
func (g *gpu) loadFailure(s status) error {
	if s.greedy() || s == statusNotFound {
		return report.Rejectf(report.RuntimeError, report.KindLaunch, 0,
			"%s cannot load the code: %s; check the size of its variables, and that every function has a body", g.info.Name, s)
	}
	return s.err("loading a module")
}

// Reset has the module loaded anew, which also reaches variables that have no name outside it.
func (m *module) Reset() error {
	if !m.syntax.HasGlobals() {
		return nil
	}
	return m.Close()
}

func (m *module) Close() error {
	loaded := m.handle
	if loaded == 0 {
		return nil
	}
	m.handle, m.kernels = 0, nil
	return cmp.Or(cu.Synchronize(), cu.UnloadModule(loaded)).err("unloading a module")
}

func (m *module) Run(p plan.Plan) error {
	if err := m.prepare(p); err != nil {
		return err
	}
	return m.enqueue(p)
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
	for _, launch := range p.Launches() {
		k, err := m.kernel(launch.Kernel)
		if err != nil {
			return err
		}
		if k.block == launch.Block && k.shared == launch.Shared {
			continue
		}
		if err := admit(k.function, launch.Shape); err != nil {
			return err
		}
		k.block, k.shared = launch.Block, launch.Shared
	}
	return nil
}

func (m *module) kernel(name string) (*kernel, error) {
	if m.handle == 0 {
		if err := m.gpu.loadFailure(cu.LoadModule(&m.handle, m.cubin)); err != nil {
			return nil, err
		}
		m.kernels = map[string]*kernel{}
	}
	if m.kernels[name] == nil {
		var f function
		if err := m.gpu.loadFailure(cu.GetFunction(&f, m.handle, name)); err != nil {
			return nil, err
		}
		m.kernels[name] = &kernel{function: f, cooperative: m.syntax.SynchronisesGrid(m.syntax.Function(name))}
	}
	return m.kernels[name], nil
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
	for _, l := range p.Launches() {
		args := make([]unsafe.Pointer, len(l.Args))
		for i, arg := range l.Args {
			args[i] = unsafe.Pointer(&arg[0])
			pinned.Pin(args[i])
		}
		if err := refusal(m.kernels[l.Kernel].launch(l.Shape, m.gpu.stream, args), l.Shape); err != nil {
			return err
		}
	}
	return nil
}

func (k *kernel) launch(shape plan.Shape, on stream, args []unsafe.Pointer) status {
	gridX, gridY, gridZ := uint32(shape.Grid[0]), uint32(shape.Grid[1]), uint32(shape.Grid[2])
	blockX, blockY, blockZ := uint32(shape.Block[0]), uint32(shape.Block[1]), uint32(shape.Block[2])
	if k.cooperative {
		return cu.LaunchTogether(k.function, gridX, gridY, gridZ, blockX, blockY, blockZ, uint32(shape.Shared), on, args)
	}
	return cu.Launch(k.function, gridX, gridY, gridZ, blockX, blockY, blockZ, uint32(shape.Shared), on, args, 0)
}

// refusal blames the entry for a launch that the driver turns down over its shape or its needs.
func refusal(s status, shape plan.Shape) error {
	const outOfResources, tooManyToCooperate, invalidCluster = 701, 720, 912
	if s == tooManyToCooperate {
		return report.Rejectf(report.InvalidEntry, report.KindLaunch, 0,
			"a kernel that calls grid.sync() needs all of its blocks on the GPU at once, and grid %s of block %s does not fit; "+
				"launch fewer blocks, and let each loop over its share", shape.Grid, shape.Block)
	}
	if s == statusInvalidValue || s == outOfResources || s == invalidCluster || s.greedy() {
		return report.Rejectf(report.InvalidEntry, report.KindLaunch, 0,
			"the driver refuses to launch grid %s, block %s with %d shared bytes: %s; use less shared or local memory, or another shape",
			shape.Grid, shape.Block, shape.Shared, s)
	}
	return s.fault("launching a kernel")
}
