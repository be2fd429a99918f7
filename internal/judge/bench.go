package judge

import (
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// bench is the memory, on the device and on the host, on which plans are sampled.
type bench struct {
	*Judge
	allocations
	// buffers are in the challenge's order, and so are the inputs and the outputs among them.
	buffers, inputs, outputs []*buffer
	// plain and spread hold the launch of each kind that is to be audited.
	plain, spread keepsake
	// flag is how the judge's kernels say that a sample is wrong.
	flag plan.Address
	// leeway has the scales of exact outputs while a user's data is judged.
	leeway map[*buffer][]float64
}

func (j *Judge) newBench(transposed []string) (*bench, error) {
	b := &bench{Judge: j, allocations: allocations{on: j.device}}
	var err error
	alloc := func(region device.Region) (address plan.Address) {
		if err == nil {
			address, err = b.alloc(region)
		}
		return address
	}
	own := func(name string, elements, elementBytes int64) plan.Address {
		return alloc(device.Region{Name: "the judge's " + name, Shape: []int64{elements}, ElementBytes: elementBytes})
	}

	for i, spec := range j.challenge.Buffers {
		buf := newBuffer(j.challenge, j.problem, i, transposed)
		// The CPU device checks every access and needs no guards.
		if j.onGPU() {
			buf.guard = guardBytes / buf.width()
		}
		buf.allocation = alloc(buf.region())
		buf.base = buf.allocation
		answers := buf.elements()
		if j.bandRows > 0 {
			answers = j.bandRows * buf.columns
		}
		switch {
		case buf.isInput() && j.bandRows > 0:
		case buf.isInput() && !j.onGPU() && !buf.transposed:
			// The CPU device lets no entry change an input.
			buf.clean = buf.base
		case buf.isInput():
			buf.clean = own("copy of "+spec.Name, buf.elements(), buf.width())
		default:
			buf.want = own("expected "+spec.Name, answers, doubleBytes)
			if !j.challenge.Exact() {
				buf.scale = own("scale of "+spec.Name, answers, doubleBytes)
			}
		}
		if b.buffers = append(b.buffers, buf); buf.isInput() {
			b.inputs = append(b.inputs, buf)
		} else {
			b.outputs = append(b.outputs, buf)
		}
	}
	if j.onGPU() {
		b.flag = own("flags", int64(len(flags{})), wordBytes)
	}
	if err != nil {
		b.free()
		return nil, fmt.Errorf("allocating the buffers of %s at %s: %w", j.challenge.Name, j.problem.Size, err)
	}
	return b, nil
}

// turn has the named inputs, and no others, lie otherwise in memory than the challenge has them.
func (b *bench) turn(transposed []string) {
	for _, buf := range b.buffers {
		buf.turn(transposed)
	}
}

// pointers returns the buffers as the entry gets them.
func (b *bench) pointers() []plan.Address {
	addresses := make([]plan.Address, len(b.buffers))
	for i, buf := range b.buffers {
		addresses[i] = buf.data()
	}
	return addresses
}

// timeOn launches the call once on a sample's inputs, with the module as it was loaded. On the CPU device they must be given.
func (b *bench) timeOn(s sample, module device.Module, call entry.Call) (device.Timing, error) {
	err := module.Reset()
	// For given inputs too, since this poisons the guards.
	if err == nil && b.onGPU() {
		err = b.prepareOnDevice(b.checkers, s)
	}
	if err == nil && s.given != nil {
		err = b.prepareOnHost(s)
	}
	if err != nil {
		return device.Timing{}, err
	}
	return module.Time(call.Plan(b.pointers()))
}

// ours wraps an error from the judge's own code, so that it cannot pass for the entry's fault.
func ours(doing string, err error) error {
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		err = errors.New(rejection.Error())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	return nil
}
