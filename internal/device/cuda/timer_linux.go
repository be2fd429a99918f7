package cuda

import (
	"cmp"
	_ "embed" // for the kernels
	"fmt"
	"math/rand/v2"
	"sync"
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
	// calibrations is how many empty samples show what the host's clock adds.
	calibrations = 6
	// The driver's queue has room for about a thousand steps, and for a short plan whatever its arguments.
	// A longer plan that takes more than stepTime a step to queue has filled it.
	shortPlan = 32
	stepTime  = 10 * time.Microsecond
)

// gate is the struct Gate of kernels.cu, in host memory that the GPU sees.
type gate struct{ kHzBefore, open, password, kHzAfter atomic.Uint32 }

// timer times work from a clean, cold L2, with the cost of launching it hidden.
type timer struct {
	gpu         *gpu
	kernels     *module
	start, stop event
	gate        *gate
	gateOnGPU   plan.Address
	flushArea   plan.Address
	flushBytes  int64
	norms       norms
}

var oneThread = plan.Shape{Grid: plan.Dim3{1, 1, 1}, Block: plan.Dim3{1, 1, 1}}

func newTimer(g *gpu) (*timer, error) {
	t := &timer{gpu: g, flushBytes: max(g.info.L2Bytes*5/2, 1<<20) &^ 255}
	const deviceMapped = 2
	err := cmp.Or(
		cu.CreateEvent(&t.start, 0),
		cu.CreateEvent(&t.stop, 0),
		cu.Alloc(&t.flushArea, t.flushBytes),
		cu.AllocHost(&t.gate, unsafe.Sizeof(gate{}), deviceMapped),
	).err("making the timer")
	if err != nil {
		return nil, err
	}
	if err := cu.HostOnDevice(&t.gateOnGPU, t.gate, 0).err("mapping the timer's gate"); err != nil {
		return nil, err
	}
	if err := t.calibrate(); err != nil {
		// With %w, a fault in these kernels would pass for the entry's.
		return nil, fmt.Errorf("trying the timer's kernels: %s", err.Error())
	}
	return t, nil
}

func (t *timer) calibrate() (err error) {
	if t.kernels, err = t.gpu.load(device.Image{PTX: kernelsPTX}); err != nil {
		return err
	}
	if err := t.kernels.prepare(append(t.prelude(), t.finish(0)...)); err != nil {
		return err
	}
	leastLag := patience
	for range calibrations {
		r, err := t.read(func() error { return nil }, 0, false)
		if err != nil {
			return err
		}
		leastLag = min(leastLag, max(r.onHost-r.onGPU, 0))
	}
	t.norms = normsOf(t.gpu.info, t.flushBytes, leastLag)
	meter := sync.OnceValue(func() *meter { return openMeter(t.gpu.info) })
	t.norms.throttling = func() bool { return meter().throttling() != "" }
	return nil
}

// prelude reads the flush area back and then holds the stream.
func (t *timer) prelude() plan.Plan {
	return plan.Plan{plan.Launch{
		Kernel: "read_back",
		Shape:  plan.Shape{Grid: plan.Dim3{8 * int64(t.gpu.info.SMs), 1, 1}, Block: plan.Dim3{256, 1, 1}},
		Args:   []plan.Arg{plan.Pointer(t.flushArea), plan.Int(t.flushBytes/16, 8)},
	}, plan.Launch{
		Kernel: "hold",
		Shape:  oneThread,
		Args:   []plan.Arg{plan.Pointer(t.gateOnGPU), plan.Int(patience.Nanoseconds(), 8)},
	}}
}

func (t *timer) finish(password uint32) plan.Plan {
	args := []plan.Arg{plan.Pointer(t.gateOnGPU), plan.Int(int64(password), 4)}
	return plan.Plan{plan.Launch{Kernel: "finish", Shape: oneThread, Args: args}}
}

// time runs the steps that enqueue puts on the stream. Work that has never run is not
// held back, and its time must not count: the driver sets up stacks, printf and
// library code on first use, and waits for the whole GPU to do so.
func (t *timer) time(enqueue func() error, steps int, first bool) (device.Timing, error) {
	r, err := t.read(enqueue, steps, first)
	if err != nil {
		return device.Timing{}, err
	}
	return t.norms.timing(r), nil
}

// read takes all that it can from the gate before the entry runs, since the entry can reach the gate.
func (t *timer) read(enqueue func() error, steps int, unheld bool) (r reading, err error) {
	var kHzBefore uint32
	var opened time.Time
	open := sync.OnceFunc(func() {
		kHzBefore, opened = t.gate.kHzBefore.Load(), time.Now()
		t.gate.open.Store(1)
	})
	defer open()
	if err := t.flushAndHold(unheld); err != nil {
		return r, err
	}
	held := time.Now()
	if steps > shortPlan {
		// A full queue keeps the GPU busy while the rest is queued.
		defer time.AfterFunc(time.Millisecond+time.Duration(steps)*stepTime, open).Stop()
	}
	password := rand.Uint32() | 1
	if err := t.enqueueTimed(enqueue, password); err != nil {
		return r, err
	}
	queued := time.Now()
	// Some drivers submit nothing until they are asked.
	if cu.QueryStream(t.gpu.stream) == statusNotReady {
		t.spin(func() bool { return t.gate.kHzBefore.Load() != 0 })
	}
	r.waited = time.Since(queued)

	open()
	t.spin(func() bool { return t.gate.password.Load() == password })
	r.onHost, r.held = time.Since(opened), opened.Sub(held)

	if err := cu.Synchronize().fault("running a sample"); err != nil {
		return r, err
	}
	var milliseconds float32
	if err := cu.BetweenEvents(&milliseconds, t.start, t.stop).err("reading the clock"); err != nil {
		return r, err
	}
	r.onGPU = time.Duration(float64(milliseconds) * 1e6)
	r.clockMHz = float64(min(kHzBefore, t.gate.kHzAfter.Load())) / 1e3
	return r, nil
}

// flushAndHold starts from an idle GPU, which a stranger that has work is given at once.
func (t *timer) flushAndHold(unheld bool) error {
	if err := cu.Synchronize().err("preparing a sample"); err != nil {
		return err
	}
	if t.gpu.info.Attributes[device.PersistingBytes] > 0 {
		if err := cu.ResetPersistence().err("releasing persisting L2 lines"); err != nil {
			return err
		}
	}
	*t.gate = gate{}
	if unheld {
		t.gate.open.Store(1)
	}
	if err := t.gpu.Fill(t.flushArea, 0, t.flushBytes/4); err != nil {
		return err
	}
	return t.kernels.enqueue(t.prelude())
}

func (t *timer) enqueueTimed(enqueue func() error, password uint32) error {
	if err := cu.RecordEvent(t.start, t.gpu.stream).err("starting the clock"); err != nil {
		return err
	}
	if err := enqueue(); err != nil {
		return err
	}
	if err := cu.RecordEvent(t.stop, t.gpu.stream).fault("stopping the clock"); err != nil {
		return err
	}
	return t.kernels.enqueue(t.finish(password))
}

// spin watches the gate, which is quicker than asking the driver. It asks now and then, since a fault ends the stream.
func (t *timer) spin(until func() bool) {
	for asked := time.Now(); !until(); {
		if time.Since(asked) < time.Millisecond {
			continue
		}
		if cu.QueryStream(t.gpu.stream) != statusNotReady {
			return
		}
		asked = time.Now()
	}
}
