package cuda

import (
	"fmt"
	"path/filepath"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

type cublasFunctions struct {
	Create      func(h *handle) int32            `c:"cublasCreate_v2"`
	Destroy     func(h handle) int32             `c:"cublasDestroy_v2"`
	SetStream   func(h handle, s stream) int32   `c:"cublasSetStream_v2"`
	SetMathMode func(h handle, mode int32) int32 `c:"cublasSetMathMode"`
	Gemm        func(h handle, transA, transB, m, n, k int32, alpha unsafe.Pointer, a plan.Address, aType, lda int32,
		b plan.Address, bType, ldb int32, beta unsafe.Pointer, c plan.Address, cType, ldc, computeType, algorithm int32) int32 `c:"cublasGemmEx"`
}

// Values of cudaDataType, cublasComputeType_t, cublasMath_t and cublasGemmAlgo_t.
const (
	real32F, real64F, real16F               = 0, 1, 2
	compute32F, compute64F, compute32AsTF32 = 68, 70, 77
	noReducedPrecisionReduction             = 16
	defaultAlgorithm                        = -1
)

// products holds each routine's type of matrix, and the type in which it multiplies and adds.
var products = map[string]struct{ data, compute int32 }{
	"sgemm":      {real32F, compute32F},
	"sgemm_tf32": {real32F, compute32AsTF32},
	"dgemm":      {real64F, compute64F},
	"hgemm":      {real16F, compute32F},
}

// cublas is the library as a module whose kernels are the products. Each takes A, B, C, m, n, k, and whether all three are column-major.
type cublas struct {
	device.Routines
	gpu       *gpu
	functions *cublasFunctions
	handle    handle
	hasRun    bool
}

// loadCUBLAS returns the newest release that the driver and the GPU can run, or nil.
func loadCUBLAS(info device.Info, folders []string) *cublasFunctions {
	newest := min(info.DriverCUDA/1000, 13)
	if c := info.ComputeCapability; 10*c.Major+c.Minor < 75 {
		newest = 12
	}
	for major := newest; major >= 12; major-- {
		for _, folder := range append([]string{""}, folders...) {
			var functions cublasFunctions
			library, err := purego.Dlopen(filepath.Join(folder, fmt.Sprintf("libcublas.so.%d", major)), purego.RTLD_LAZY)
			if err == nil && bind(&functions, library) == nil {
				return &functions
			}
		}
	}
	return nil
}

func (g *gpu) Library(name string) (device.Module, error) {
	if name != "cuBLAS" {
		return nil, device.ErrNoLibrary
	}
	c := &cublas{gpu: g, functions: g.cublas()}
	if c.functions == nil || c.functions.Create(&c.handle) != 0 || c.functions.SetStream(c.handle, g.stream) != 0 ||
		c.functions.SetMathMode(c.handle, noReducedPrecisionReduction) != 0 {
		return nil, device.ErrNoLibrary
	}
	return c, nil
}

func (c *cublas) enqueue(p plan.Plan) error {
	for _, launch := range p.Launches() {
		types, known := products[launch.Kernel]
		if !known || len(launch.Args) != 7 {
			return fmt.Errorf("cuBLAS has no routine %s of %d arguments", launch.Kernel, len(launch.Args))
		}
		a, b, product, m, n, k := device.ProductArguments(launch.Args)
		// A zero has the same bits in either width.
		one, zero := unsafe.Pointer(new(float32(1))), unsafe.Pointer(new(float64))
		if types.compute == compute64F {
			one = unsafe.Pointer(new(float64(1)))
		}
		s := c.functions.Gemm(c.handle, 0, 0, int32(m), int32(n), int32(k), one, a, types.data, int32(m), b, types.data, int32(k),
			zero, product, types.data, int32(m), types.compute, defaultAlgorithm)
		if s != 0 {
			return fmt.Errorf("cublasGemmEx for %s: status %d", launch.Kernel, s)
		}
	}
	return nil
}

func (c *cublas) Run(p plan.Plan) error { return c.enqueue(p) }

func (c *cublas) Time(p plan.Plan) (device.Timing, error) {
	first := !c.hasRun
	c.hasRun = true
	return c.gpu.timer.time(func() error { return c.enqueue(p) }, 1, first)
}

func (c *cublas) Close() error {
	if s := c.functions.Destroy(c.handle); s != 0 {
		return fmt.Errorf("cublasDestroy: status %d", s)
	}
	return nil
}
