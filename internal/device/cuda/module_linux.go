package cuda

import (
	"cmp"
	"fmt"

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
	functionCarveout      = 9
	functionLargeClusters = 14
)

type module struct {
	gpu    *gpu
	cubin  []byte
	syntax *ptx.Module
	// handle is 0, and kernels empty, while the module is not on the GPU.
	handle  handle
	kernels map[string]*kernel
	// launched has the kernels that have run, in this load or an earlier one.
	launched map[string]bool
}

// kernel is a function that is on the GPU, with the launch that it was last found fit for.
type kernel struct {
	function    function
	cooperative bool
	block       plan.Dim3
	shared      int64
	manner      plan.Manner
}

func (g *gpu) Load(image device.Image) (device.Module, error) {
	m, err := g.load(image)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (g *gpu) load(image device.Image) (*module, error) {
	m := &module{gpu: g, cubin: image.Cubin, launched: map[string]bool{}}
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
	first := false
	for _, launch := range p.Launches() {
		first, m.launched[launch.Kernel] = first || !m.launched[launch.Kernel], true
	}
	return m.gpu.timer.time(func() error { return m.enqueue(p) }, len(p), first)
}

// prepare loads the plan's kernels and stages its uploads. The driver would wait for a held stream to do either.
func (m *module) prepare(p plan.Plan) error {
	for _, launch := range p.Launches() {
		k, err := m.kernel(launch.Kernel)
		if err != nil {
			return err
		}
		if k.block == launch.Block && k.shared == launch.Shared && k.manner == launch.Manner {
			continue
		}
		if err := cmp.Or(admit(k.function, launch.Shape), prefer(k.function, launch)); err != nil {
			return err
		}
		k.block, k.shared, k.manner = launch.Block, launch.Shared, launch.Manner
	}
	return m.gpu.stageUploads(p)
}

func (m *module) open() error {
	if m.handle != 0 {
		return nil
	}
	m.kernels = map[string]*kernel{}
	return m.gpu.loadFailure(cu.LoadModule(&m.handle, m.cubin))
}

func (m *module) Variable(symbol string) (address plan.Address, err error) {
	if err := m.open(); err != nil {
		return 0, err
	}
	err = m.gpu.loadFailure(cu.GetVariable(&address, new(int64), m.handle, symbol))
	return address, err
}

func (m *module) kernel(name string) (*kernel, error) {
	if err := m.open(); err != nil {
		return nil, err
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

// prefer sets what the driver keeps with a kernel and not with a launch.
func prefer(f function, l plan.Launch) error {
	var s status
	if l.Carveout > 0 {
		s = cu.SetAttribute(f, functionCarveout, l.Carveout-1)
	}
	if l.LargeClusters {
		s = cmp.Or(s, cu.SetAttribute(f, functionLargeClusters, 1))
	}
	return refusal(s, l.Shape)
}
