package cpu

import (
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// constantBytes is the constant memory that a module may have.
const constantBytes = 64 << 10

// module is a loaded image. Its kernels are lowered when they are first launched.
type module struct {
	device *Device
	syntax *ptx.Module
	source string
	// variables has the .global and .const ones, and constants the latter in the order of their windows.
	variables map[*ptx.Variable]*region
	constants []*region
	kernels   map[string]*kernel
}

// Load parses an image's PTX and gives its variables their memory.
func (d *Device) Load(image device.Image) (device.Module, error) {
	mod := &module{device: d, source: image.Source, variables: map[*ptx.Variable]*region{}, kernels: map[string]*kernel{}}
	var err error
	if mod.syntax, err = ptx.Parse(image.PTX); err != nil {
		var syntax *ptx.SyntaxError
		if image.Source == "" && errors.As(err, &syntax) {
			return nil, report.Rejectf(report.CompileError, report.KindCompile, syntax.Line, "%s", syntax.Message)
		}
		return nil, fmt.Errorf("parsing the PTX of %s: %w", image.Source, err)
	}
	if mod.syntax.AddressBits != 64 {
		return nil, report.Rejectf(report.CompileError, report.KindCompile, 0,
			"the PTX has 32-bit addresses; write .address_size 64 and use 64-bit pointers")
	}
	if err = mod.placeVariables(); err == nil {
		err = mod.Reset()
	}
	if err != nil {
		return nil, errors.Join(err, mod.Close())
	}
	return mod, nil
}

func (mod *module) placeVariables() error {
	var constant int64
	for _, v := range mod.syntax.Globals {
		r := &region{space: v.Space, variable: v}
		switch {
		case v.Extern:
			continue
		case v.Space == ptx.Global:
			if !mod.device.place(r, v.Bytes()) {
				return report.Rejectf(report.RuntimeError, report.KindLaunch, mod.ownLine(v.Line),
					"the variable %s has %d bytes and the CPU device has %d left; make it smaller",
					sourceName(v), v.Bytes(), memoryBytes-mod.device.used)
			}
		default:
			if constant += v.Bytes(); constant > constantBytes {
				return report.Rejectf(report.CompileError, report.KindCompile, mod.ownLine(v.Line),
					"%s takes constant memory past its limit of %d bytes; move it to global memory", sourceName(v), constantBytes)
			}
			r.start, r.size = nearWindows.start(1+len(mod.constants)), uint64(v.Bytes())
			r.data = alignedBytes(r.size)
			mod.constants = append(mod.constants, r)
		}
		mod.variables[v] = r
	}
	return nil
}

// Reset gives the global variables their initial values again.
func (mod *module) Reset() error {
	named := map[string]*region{}
	for _, v := range mod.syntax.Globals {
		if r := mod.variables[v]; r != nil && named[v.Name] == nil {
			named[v.Name] = r
		}
	}
	for _, v := range mod.syntax.Globals {
		r := mod.variables[v]
		if r == nil {
			continue
		}
		clear(r.data)
		for _, value := range v.Values {
			r.initialise(value.Index, value.Bits)
		}
		for _, pointer := range v.Pointers {
			address, ok := mod.resolve(pointer, named[pointer.Symbol])
			if !ok {
				return report.Rejectf(report.CompileError, report.KindCompile, mod.ownLine(v.Line),
					"%s starts as the address of %.80s, which is not defined; check the spelling", sourceName(v), pointer.Symbol)
			}
			r.initialise(pointer.Index, ptx.Masked(address, pointer.Mask))
		}
	}
	return nil
}

func (mod *module) resolve(pointer ptx.InitialPointer, target *region) (address uint64, ok bool) {
	if target == nil {
		// Nothing can call through a pointer, so a function needs only an address that is unmapped and not null.
		if f := mod.syntax.Function(pointer.Symbol); f != nil {
			return uint64(f.Line), true
		}
		return 0, false
	}
	address = target.start + uint64(pointer.Offset)
	if pointer.Generic {
		address += genericShift(target.space)
	}
	return address, true
}

func (r *region) initialise(index int64, bits uint64) {
	width := r.variable.Type.Bytes()
	for i := range min(width, 8) {
		r.data[index*width+i] = byte(bits >> (8 * i))
	}
}

// MachineCode returns the kernel's PTX, which is what this device executes.
func (mod *module) MachineCode(kernel string) ([]byte, error) {
	return mod.syntax.Canonical(mod.syntax.Function(kernel)), nil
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
	_, err := mod.execute(p, false)
	return err
}

// Time executes the plan under all checks and returns its modelled time.
func (mod *module) Time(p plan.Plan) (device.Timing, error) {
	us, err := mod.execute(p, true)
	return device.Timing{US: us}, err
}

func (mod *module) execute(p plan.Plan, timed bool) (us float64, err error) {
	for _, call := range p {
		l, err := mod.prepare(call, timed)
		if err != nil {
			return 0, err
		}
		counted, err := l.run()
		if err != nil {
			return 0, err
		}
		us += l.modelledUS(counted)
	}
	return us, nil
}

// ownLine returns a line of the PTX if the PTX is the contestant's file, and otherwise 0.
func (mod *module) ownLine(line int) int {
	if mod.source != "" {
		return 0
	}
	return line
}

// line returns the line of the contestant's file that an op comes from, or 0. A library's function counts as its call.
func (mod *module) line(at lower.Origin) int {
	switch {
	case at.Function == nil:
		return 0
	case mod.source == "":
		return at.Instruction().Line
	}
	line := mod.syntax.SourceLine(at.Function, at.Index, mod.source)
	if line == 0 && at.Call != nil {
		return mod.line(*at.Call)
	}
	return line
}
