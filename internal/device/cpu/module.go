package cpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// module is a loaded image. Its kernels are lowered when they are first launched.
type module struct {
	device *Device
	syntax *ptx.Module
	// cubin is only read for its figures, and may be nil.
	cubin []byte
	// source is the name of the contestant's file, and text its contents, unless that is the PTX.
	source, text string
	// files has a program's own files in place of those two, and paths their indices by the names in the line table.
	files []SourceFile
	paths map[string]int
	// variables has the .global and .const ones, and constants the latter in the order of their windows.
	variables map[*ptx.Variable]*region
	constants []*region
	kernels   map[string]*kernel
}

// Load parses an image's PTX and gives its variables their memory.
func (d *Device) Load(image device.Image) (device.Module, error) {
	mod, err := d.parse(image)
	if err == nil {
		err = mod.start()
	}
	if err != nil {
		return nil, err
	}
	return mod, nil
}

func (d *Device) parse(image device.Image) (*module, error) {
	mod := &module{device: d, source: image.Source, text: image.Text, variables: map[*ptx.Variable]*region{}, kernels: map[string]*kernel{}}
	mod.cubin = image.Cubin
	var err error
	if mod.syntax, err = ptx.Parse(image.PTX); err != nil {
		if syntax, ok := errors.AsType[*ptx.SyntaxError](err); ok && image.Source == "" {
			return nil, report.Rejectf(report.CompileError, report.KindCompile, syntax.Line, "%s", syntax.Message)
		}
		return nil, fmt.Errorf("parsing the PTX of %s: %w", image.Source, err)
	}
	if mod.syntax.AddressBits != 64 {
		return nil, report.Rejectf(report.CompileError, report.KindCompile, 0,
			"the PTX has 32-bit addresses; write .address_size 64 and use 64-bit pointers")
	}
	return mod, nil
}

func (mod *module) start() error {
	err := mod.placeVariables()
	if err == nil {
		err = mod.Reset()
	}
	if err != nil {
		return errors.Join(err, mod.Close())
	}
	return nil
}

// MachineCode returns the kernel's PTX, which is what this device executes.
func (mod *module) MachineCode(kernel string) ([]byte, error) {
	return mod.syntax.Canonical(mod.syntax.Function(kernel)), nil
}

// Resources are those that the kernel would take on the GPU that is modelled.
func (mod *module) Resources(kernel string) (report.Resources, error) {
	return device.ResourcesOf(mod.syntax, mod.cubin, kernel)
}

// Close frees the global variables.
func (mod *module) Close() error {
	for v, r := range mod.variables {
		delete(mod.variables, v)
		if mod.device.around(r.start) == r {
			if err := mod.device.Free(plan.Address(r.start)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Run executes the judge's own code, which may write inputs and has no budget.
func (mod *module) Run(p plan.Plan) error {
	_, err := mod.execute(p, nil)
	return err
}

// Time executes the plan under all checks and returns its modelled time.
func (mod *module) Time(p plan.Plan) (device.Timing, error) {
	checks := newInquiry()
	checks.cursory = mod.device.config.Search != nil && mod.device.config.Search.Cursory
	steps, err := mod.execute(p, checks)
	// Memory that nothing wrote can lead an index or a loop astray. With a race or a barrier at fault, it is only a symptom.
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		if kind := rejection.Findings[0].Kind; kind != report.KindRace && kind != report.KindBarrier {
			rejection.Findings = slices.Concat(rejection.Findings, checks.doubts, checks.clues)
		}
		return device.Timing{}, err
	}
	timing := device.Timing{StepsUS: steps, Doubts: checks.doubts, Clues: checks.clues}
	for _, us := range steps {
		timing.US += us
	}
	return timing, err
}

// execute returns the time that each step adds.
func (mod *module) execute(p plan.Plan, checks *inquiry) (steps []float64, err error) {
	for i, step := range p {
		var took float64
		if call, ok := step.(plan.Launch); ok {
			took, err = mod.launch(call, checks)
		} else {
			took, err = mod.transfer(step, checks)
		}
		if err != nil {
			return nil, err
		}
		if i > 0 {
			took -= model.OverlapUS
		}
		steps = append(steps, took)
	}
	return steps, nil
}

func (mod *module) launch(call plan.Launch, checks *inquiry) (us float64, err error) {
	if call.Cluster.Count() > 1 {
		return 0, mod.lacks(0, "clusters of blocks")
	}
	l, err := mod.prepare(call, checks)
	if err != nil {
		return 0, err
	}
	if census := mod.device.config.Census; census != nil && l.timed {
		return 0, census.take(l)
	}
	counted, err := l.run()
	if err != nil {
		return 0, err
	}
	return l.modelledUS(counted), nil
}
