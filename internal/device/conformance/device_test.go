package conformance

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/device/cuda"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// target is a device that the suite runs on. It lends itself to a function, or skips the test.
type target struct {
	name string
	use  func(*testing.T, func(device.Device) error) error
}

var (
	gpu     = target{"gpu", useGPU}
	targets = []target{{"cpu", useCPU(cpu.Config{Cores: 1})}, {"portable", useCPU(cpu.Config{Cores: 3, Portable: true})}, gpu}
)

func useCPU(cfg cpu.Config) func(*testing.T, func(device.Device) error) error {
	cfg.Budget = cpu.DefaultBudget / 8
	return func(_ *testing.T, f func(device.Device) error) error {
		d := cpu.New(cfg)
		return errors.Join(f(d), d.Close())
	}
}

var errOtherGPU = errors.New("the recordings are of compute capability 9.0")

func openGPU() (device.Device, error) {
	d, err := cuda.Open(cuda.Config{})
	if err == nil && d.Info().ComputeCapability != (device.Capability{Major: 9}) {
		return nil, errors.Join(errOtherGPU, d.Close())
	}
	return d, err
}

type gpuJob struct {
	work func(device.Device) error
	done chan error
}

// gpuJobs reach the one goroutine that may use the GPU. It opens the GPU anew after a failure.
var gpuJobs = sync.OnceValue(func() chan<- gpuJob {
	jobs := make(chan gpuJob)
	go func() {
		var d device.Device
		for job := range jobs {
			var err error
			if d == nil {
				d, err = openGPU()
			}
			if err == nil {
				err = job.work(d)
			}
			if err != nil && d != nil {
				_ = d.Close()
				d = nil
			}
			job.done <- err
		}
	}()
	return jobs
})

func useGPU(t *testing.T, f func(device.Device) error) error {
	job := gpuJob{f, make(chan error)}
	gpuJobs() <- job
	err := <-job.done
	if *recordTo == "" && (errors.Is(err, cuda.ErrNoGPU) || errors.Is(err, errOtherGPU)) {
		t.Skip(err)
	}
	return err
}

// output runs a case in a module of its own.
func (on target) output(t *testing.T, image device.Image, c kernelCase) (out []byte) {
	t.Helper()
	err := on.use(t, func(d device.Device) error {
		module, err := d.Load(image)
		if err != nil {
			return err
		}
		out, err = c.run(d, module)
		return errors.Join(err, module.Close())
	})
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		t.Fatalf("%s: %+v", rejection.Verdict, rejection.Findings)
	} else if err != nil {
		t.Fatal(err)
	}
	return out
}

func (c kernelCase) run(d device.Device, module device.Module) ([]byte, error) {
	input := c.input
	if len(input) == 0 {
		input = make([]byte, 4)
	}
	in, err1 := d.Alloc(device.Region{Name: "in", Shape: []int64{int64(len(input) / 4)}, ElementBytes: 4, Input: true})
	out, err2 := d.Alloc(device.Region{Name: "out", Shape: []int64{c.outWords}, ElementBytes: 4})
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	if err := errors.Join(d.Write(in, input), d.Fill(out, 0, c.outWords)); err != nil {
		return nil, err
	}
	p := plan.Plan{plan.Launch{Kernel: c.kernel, Shape: c.shape, Args: []plan.Arg{plan.Pointer(in), plan.Pointer(out)}}}
	if err := launch(d, module, p); err != nil {
		return nil, err
	}
	output := make([]byte, 4*c.outWords)
	return output, errors.Join(d.Read(output, out), d.Free(in), d.Free(out))
}

// launch times a plan only on the CPU device, where that turns the checks on.
func launch(d device.Device, module device.Module, p plan.Plan) error {
	if d.Info().Kind == report.GPU {
		return module.Run(p)
	}
	timing, err := module.Time(p)
	if err == nil && len(timing.Doubts) > 0 {
		return fmt.Errorf("the device has doubts: %+v", timing.Doubts)
	}
	return err
}

func describeGPU(t *testing.T) (card string) {
	t.Helper()
	err := gpu.use(t, func(d device.Device) error {
		card = d.Info().Name + ", driver " + d.Info().Driver()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return card
}
