package cuda

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

// gpu does all of its work in order on one stream.
type gpu struct {
	info   device.Info
	cublas func() *cublasFunctions
	stream stream
	timer  *timer
	// cubins holds what the driver has made of each PTX, since the reference is loaded again and again.
	cubins map[string][]byte
	// stage is pinned host memory for the uploads of a plan.
	stage []byte
}

// Open takes a GPU. A context belongs to a thread, so the calling goroutine is
// locked to its thread until Close, and it alone may use the device.
func Open(cfg Config) (device.Device, error) {
	if err := loadDriver(); err != nil {
		return nil, err
	}
	info, err := describe(ordinal(cfg.Index))
	if err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	g := &gpu{info: info, cubins: map[string][]byte{}}
	g.cublas = sync.OnceValue(func() *cublasFunctions { return loadCUBLAS(info, cfg.LibraryDirs) })
	if cfg.Preload {
		go g.cublas()
	}
	const nonBlocking = 1
	var c context
	err = cmp.Or(cu.RetainContext(&c, ordinal(cfg.Index)), cu.SetContext(c), cu.CreateStream(&g.stream, nonBlocking)).
		err("making a context on " + info.Name)
	if err == nil {
		g.timer, err = newTimer(g)
	}
	if err != nil {
		_ = g.Close()
		return nil, err
	}
	return g, nil
}

func (g *gpu) Info() device.Info { return g.info }

func (g *gpu) Alloc(region device.Region) (plan.Address, error) {
	var address plan.Address
	s := cu.Alloc(&address, region.Bytes())
	if s == statusOutOfMemory {
		return 0, fmt.Errorf("%w for the %d bytes of %s", device.ErrNoRoom, region.Bytes(), region.Name)
	}
	return address, s.err(fmt.Sprintf("allocating %d bytes for %s", region.Bytes(), region.Name))
}

func (g *gpu) Free(address plan.Address) error { return cu.Free(address).err("freeing memory") }

func (g *gpu) Write(dst plan.Address, src []byte) error {
	return cmp.Or(cu.CopyToDevice(dst, src, len(src), g.stream), cu.Synchronize()).err("copying to the GPU")
}

func (g *gpu) Read(dst []byte, src plan.Address) error {
	return cmp.Or(cu.CopyToHost(dst, src, len(dst), g.stream), cu.Synchronize()).err("copying from the GPU")
}

func (g *gpu) Fill(dst plan.Address, value uint32, words int64) error {
	return cu.Fill(dst, value, words, g.stream).err("filling memory")
}

// Close frees all memory and modules with the context.
func (g *gpu) Close() error {
	defer runtime.UnlockOSThread()
	return cu.ResetContext(ordinal(g.info.Index)).err("closing the context")
}

// StartProfiler has a profiler that runs this process count the launches that follow. The caller has a GPU open.
func StartProfiler() error { return cu.StartProfiler().err("starting the profiler") }
