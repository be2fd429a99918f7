package cuda

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/ebitengine/purego"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

type cublasFunctions struct {
	Create    func(h *handle) int32          `c:"cublasCreate_v2"`
	Destroy   func(h handle) int32           `c:"cublasDestroy_v2"`
	SetStream func(h handle, s stream) int32 `c:"cublasSetStream_v2"`
	Sgemm     func(h handle, transA, transB, m, n, k int32, alpha *float32, a uint64, lda int32,
		b uint64, ldb int32, beta *float32, c uint64, ldc int32) int32 `c:"cublasSgemm_v2"`
}

// cublas is the library as a module with one kernel: sgemm(A, B, C, m, n, k), row-major, in true fp32.
type cublas struct {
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
	if c.functions == nil || c.functions.Create(&c.handle) != 0 || c.functions.SetStream(c.handle, g.stream) != 0 {
		return nil, device.ErrNoLibrary
	}
	return c, nil
}

func (c *cublas) enqueue(p plan.Plan) error {
	for _, launch := range p.Launches() {
		if launch.Kernel != "sgemm" || len(launch.Args) != 6 {
			return fmt.Errorf("cuBLAS has no routine %s of %d arguments", launch.Kernel, len(launch.Args))
		}
		a, b, product := launch.Args[0].Uint(), launch.Args[1].Uint(), launch.Args[2].Uint()
		m, n, k := int32(launch.Args[3].Uint()), int32(launch.Args[4].Uint()), int32(launch.Args[5].Uint())
		one, zero := float32(1), float32(0)
		// cuBLAS is column-major, where these bytes mean Cᵀ = Bᵀ·Aᵀ.
		if s := c.functions.Sgemm(c.handle, 0, 0, n, m, k, &one, b, n, a, k, &zero, product, n); s != 0 {
			return fmt.Errorf("cublasSgemm: status %d", s)
		}
	}
	return nil
}

func (c *cublas) Run(p plan.Plan) error { return c.enqueue(p) }

func (c *cublas) Time(p plan.Plan) (device.Timing, error) {
	first := !c.hasRun
	c.hasRun = true
	return c.gpu.timer.time(func() error { return c.enqueue(p) }, first)
}

func (c *cublas) Reset() error { return nil }

func (c *cublas) Variable(string) (plan.Address, error) { return 0, errors.ErrUnsupported }

func (c *cublas) MachineCode(string) ([]byte, error) { return nil, errors.ErrUnsupported }

func (c *cublas) Close() error {
	if s := c.functions.Destroy(c.handle); s != 0 {
		return fmt.Errorf("cublasDestroy: status %d", s)
	}
	return nil
}
