package cuda

import (
	"cmp"
	_ "embed" // for the kernels
	"fmt"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

//go:embed kernels.ptx
var kernelsPTX string

const (
	// patience is how long the stream is held for a plan to be queued.
	patience = 200 * time.Millisecond
	// The host sees the events' time and, on top, the end of the flush and its own waking up.
	hostLag = 2 * time.Millisecond
)

// gate is the struct Gate of kernels.cu, in host memory that the GPU sees.
type gate struct{ open, gaveUp atomic.Uint32 }

// timer times work from a clean, cold L2, with the cost of launching it hidden.
type timer struct {
	gpu         *gpu
	kernels     *module
	start, stop event
	gate        *gate
	// prelude reads the flush area back and then holds the stream.
	prelude    plan.Plan
	flushArea  plan.Address
	flushBytes int64
	persisting bool
}

func newTimer(g *gpu) (*timer, error) {
	kernels, err := g.load(device.Image{PTX: kernelsPTX})
	if err != nil {
		return nil, fmt.Errorf("loading the timer's kernels: %s", err.Error())
	}
	t := &timer{gpu: g, kernels: kernels, flushBytes: max(g.info.L2Bytes*5/2, 1<<20) &^ 255}
	const deviceMapped = 2
	var gateOnDevice plan.Address
	var persistingBytes int32
	err = cmp.Or(
		cu.CreateEvent(&t.start, 0),
		cu.CreateEvent(&t.stop, 0),
		cu.Alloc(&t.flushArea, t.flushBytes),
		cu.AllocHost(&t.gate, unsafe.Sizeof(gate{}), deviceMapped),
		cu.DeviceAttribute(&persistingBytes, attributePersistingBytes, ordinal(g.info.Index)),
	).err("making the timer")
	if err != nil {
		return nil, err
	}
	if err := cu.HostOnDevice(&gateOnDevice, t.gate, 0).err("mapping the timer's gate"); err != nil {
		return nil, err
	}
	t.persisting = persistingBytes > 0

	one := plan.Dim3{1, 1, 1}
	t.prelude = plan.Plan{{
		Kernel: "read_back",
		Shape:  plan.Shape{Grid: plan.Dim3{8 * int64(g.info.SMs), 1, 1}, Block: plan.Dim3{256, 1, 1}},
		Args:   []plan.Arg{plan.Pointer(t.flushArea), plan.Int(t.flushBytes/16, 8)},
	}, {
		Kernel: "hold",
		Shape:  plan.Shape{Grid: one, Block: one},
		Args:   []plan.Arg{plan.Pointer(gateOnDevice), plan.Int(patience.Nanoseconds(), 8)},
	}}
	return t, kernels.prepare(t.prelude)
}

// time runs what enqueue puts on the stream. Work that has never run is not
// held back, and its time does not count: the driver sets up stacks, printf and
// library code on first use, and waits for the whole GPU to do so.
func (t *timer) time(enqueue func() error, first bool) (device.Timing, error) {
	t.gate.gaveUp.Store(0)
	t.gate.open.Store(0)
	defer t.gate.open.Store(1)
	if first {
		t.gate.open.Store(1)
	}
	if err := t.flushAndHold(); err != nil {
		return device.Timing{}, err
	}
	if err := cu.RecordEvent(t.start, t.gpu.stream).err("starting the clock"); err != nil {
		return device.Timing{}, err
	}
	if err := enqueue(); err != nil {
		return device.Timing{}, err
	}
	if err := cu.RecordEvent(t.stop, t.gpu.stream).fault("stopping the clock"); err != nil {
		return device.Timing{}, err
	}

	opened := time.Now()
	t.gate.open.Store(1)
	// Waiting would also print what the kernel printed, on the host's clock alone.
	for running := true; running; {
		running = cu.QueryEvent(t.stop) == statusNotReady
	}
	onHost := time.Since(opened)
	if err := cu.Synchronize().fault("running a sample"); err != nil {
		return device.Timing{}, err
	}
	var milliseconds float32
	if err := cu.BetweenEvents(&milliseconds, t.start, t.stop).err("reading the clock"); err != nil {
		return device.Timing{}, err
	}
	us := float64(milliseconds) * 1e3
	steady := !first && t.gate.gaveUp.Load() == 0 && borneOut(time.Duration(us*1e3), onHost)
	return device.Timing{US: us, Unsteady: !steady}, nil
}

func (t *timer) flushAndHold() error {
	if t.persisting {
		if err := cu.ResetPersistence().err("releasing persisting L2 lines"); err != nil {
			return err
		}
	}
	if err := t.gpu.Fill(t.flushArea, 0, t.flushBytes/4); err != nil {
		return err
	}
	return t.kernels.enqueue(t.prelude)
}

// borneOut reports whether the two clocks agree, allowing them to drift by 1 %.
func borneOut(onGPU, onHost time.Duration) bool {
	drift := onGPU / 100
	return onGPU-drift <= onHost && onHost <= onGPU+drift+hostLag
}
