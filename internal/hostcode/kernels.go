package hostcode

import (
	"github.com/ianlancetaylor/demangle"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// maxSymbols bounds each of the modules, kernels and variables that a process registers.
const maxSymbols = 1 << 16

// kernel is a registered one, with what cudaFuncSetAttribute has set.
type kernel struct {
	Kernel
	code   *Code
	symbol string
	// dynamicShared is the most that a launch may ask for.
	dynamicShared int64
	manner        plan.Manner
}

func launchOf(symbol string) string { return "the launch of " + readable(symbol) }

// readable returns a symbol as its source spells it.
func readable(symbol string) string {
	const longest = 120
	name := []rune(demangle.Filter(symbol, demangle.NoParams, demangle.MaxLength(9)))
	return string(name[:min(len(name), longest)])
}

func (s *session) addModule(c *call) (answer, error) {
	if len(s.modules) == maxSymbols {
		return answer{}, errGarbled
	}
	code, err := s.backend.load(c)
	s.modules[c.Words[0]], s.release = code, c.int32(1)
	return answer{}, err
}

// registration returns the module and the symbol that a call names, unless its table is full.
func (s *session) registration(c *call, registered int) (*Code, string, error) {
	code := s.modules[c.Words[0]]
	if code == nil || registered == maxSymbols {
		return nil, "", errGarbled
	}
	symbol, err := c.read(maxNameBytes)
	return code, string(symbol), err
}

func (s *session) addKernel(c *call) (answer, error) {
	code, symbol, err := s.registration(c, len(s.kernels))
	if err != nil {
		return answer{}, err
	}
	if k, ok := code.Kernels[symbol]; ok {
		s.kernels[c.Words[1]] = &kernel{Kernel: k, code: code, symbol: symbol, dynamicShared: max(s.attribute(device.SharedPerBlock)-k.Shared, 0)}
	}
	return answer{}, nil
}

func (s *session) attribute(a device.Attribute) int64 { return int64(s.info.Attributes[a]) }

func (s *session) kernelOf(c *call) (*kernel, error) {
	if k := s.kernels[c.Words[0]]; k != nil {
		return k, nil
	}
	return nil, refuse(invalidDeviceFunction, report.KindLaunch, "a call", "its function is no kernel; pass the name of a __global__ function")
}

func (s *session) parameters(c *call) (answer, error) {
	k, err := s.kernelOf(c)
	if err != nil {
		return answer{}, err
	}
	return answer{data: array(k.Parameters)}, nil
}

// roomFor returns the threads of a block that the kernel's registers leave room for.
func (s *session) roomFor(k *kernel) int64 {
	// Each of a multiprocessor's four parts holds whole warps, whose registers come in units.
	const parts, warp, unit = 4, device.WarpLanes, 256
	perWarp := max((k.Registers*warp+unit-1)/unit, 1) * unit
	return min(s.attribute(device.RegistersPerBlock)/parts/perWarp*parts*warp, s.info.Limits.ThreadsPerBlock)
}

func (s *session) kernelAttributes(c *call) (answer, error) {
	k, err := s.kernelOf(c)
	if err != nil {
		return answer{}, err
	}
	threads := s.roomFor(k)
	if k.MaxThreads > 0 {
		threads = min(threads, k.MaxThreads)
	}
	version := int64(10*s.info.ComputeCapability.Major + s.info.ComputeCapability.Minor)
	return words(k.Shared, k.Constant, k.Local, threads, k.Registers, version, k.dynamicShared, int64(k.manner.Carveout)-1), nil
}

// Values of cudaFuncAttribute. The cluster's width is followed by its height and its depth.
const (
	maxDynamicShared = 8
	sharedCarveout   = 9
	clusterWidth     = 11
	largeClusters    = 14
	clusterPolicy    = 15
)

func (s *session) setKernelAttribute(c *call) (answer, error) {
	k, err := s.kernelOf(c)
	if err != nil {
		return answer{}, err
	}
	const what = "cudaFuncSetAttribute"
	switch attribute, value := c.int32(1), c.int32(2); {
	case attribute == maxDynamicShared:
		if most := s.info.Limits.SharedPerBlock - k.Shared; value < 0 || int64(value) > most {
			return answer{}, refuse(invalidValue, report.KindLaunch, what,
				"%s can have %d bytes of dynamic shared memory on %s, and not %d", readable(k.symbol), most, s.info.Name, value)
		}
		k.dynamicShared = int64(value)
	case attribute == sharedCarveout && value >= -1 && value <= 100:
		k.manner.Carveout = value + 1
	case attribute >= clusterWidth && attribute < largeClusters && value >= 0:
		k.manner.Cluster[attribute-clusterWidth] = int64(value)
	case attribute == largeClusters:
		k.manner.LargeClusters = value != 0
	case attribute != clusterPolicy:
		return answer{}, refuse(invalidValue, report.KindLaunch, what, "attribute %d cannot be set to %d", attribute, value)
	}
	return answer{}, nil
}

func (s *session) launch(c *call) (answer, error) {
	k, err := s.kernelOf(c)
	if err != nil {
		return answer{}, err
	}
	l := plan.Launch{Kernel: k.symbol, Shape: plan.Shape{Grid: c.dim3(1), Block: c.dim3(4), Shared: c.count(7)}, Manner: k.manner}
	l.Cooperative, l.Early = c.Words[9] != 0, c.Words[10] != 0
	if cluster := c.dim3(11); cluster != (plan.Dim3{}) {
		l.Cluster = cluster
	}
	if err := s.checkLaunch(k, l); err != nil {
		return answer{}, err
	}
	var bytes int64
	for _, width := range k.Parameters {
		bytes += width
	}
	if c.data.N != bytes {
		return answer{}, errGarbled
	}
	packed, err := c.read(bytes)
	if err != nil {
		return answer{}, err
	}
	for _, width := range k.Parameters {
		l.Args, packed = append(l.Args, packed[:width:width]), packed[width:]
	}
	return answer{}, s.backend.do(k.code, l, c.Words[8])
}

func (s *session) checkLaunch(k *kernel, l plan.Launch) error {
	fail := func(code errorCode, format string, args ...any) error {
		return refuse(code, report.KindLaunch, launchOf(k.symbol), format, args...)
	}
	badShape := invalidValue
	if s.release < 13000 {
		badShape = invalidConfiguration
	}
	if min(l.Grid[0], l.Grid[1], l.Grid[2], l.Block[0], l.Block[1], l.Block[2]) < 1 {
		return fail(badShape, "its grid %s or its block %s is empty; round up where you divide, as in (n + 255) / 256",
			l.Grid, l.Block)
	}
	if err := s.info.Limits.Check(plan.Shape{Grid: l.Grid, Block: l.Block}, 0); err != nil {
		return fail(badShape, "%s", plan.WithoutOptionNames(err.Error()))
	}
	threads := l.Block.Count()
	switch {
	case k.MaxThreads > 0 && threads > k.MaxThreads:
		return fail(invalidValue, "the block %s is %d threads, and the launch bounds allow %d; use a smaller block or raise the bounds",
			l.Block, threads, k.MaxThreads)
	case threads > s.roomFor(k):
		return fail(outOfResources, "its %d registers a thread leave room for %d threads in a block; "+
			"use a smaller block than %s, or add __launch_bounds__(%d)", k.Registers, s.roomFor(k), l.Block, threads)
	case l.Shared > s.info.Limits.SharedPerBlock-k.Shared:
		return fail(invalidValue, "%v", s.info.Limits.Check(l.Shape, k.Shared))
	case l.Shared > k.dynamicShared:
		return fail(invalidValue, "it asks for %d bytes of dynamic shared memory and may have %d; first call "+
			"cudaFuncSetAttribute(%s, cudaFuncAttributeMaxDynamicSharedMemorySize, %[1]d)", l.Shared, k.dynamicShared, readable(k.symbol))
	}
	for axis, blocks := range l.Cluster {
		if l.Cluster != (plan.Dim3{}) && (blocks < 1 || blocks > mostClustered || l.Grid[axis]%blocks != 0) {
			return fail(invalidClusterSize, "the grid %s is no whole number of clusters of %s; round it up", l.Grid, l.Cluster)
		}
	}
	return nil
}

// mostClustered is the blocks of the largest cluster on any GPU.
const mostClustered = 16
