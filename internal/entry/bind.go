package entry

import (
	"errors"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// Call is an entry's launch or its host function's recording, less the addresses that only a device can give.
type Call struct {
	// Symbol is the kernel's name in the module, and Name the one that people read.
	Symbol, Name string
	Shape        plan.Shape
	// Sizes are the arguments after the buffers.
	Sizes []plan.Arg
	// Transposed names the inputs that the kernel wants transposed in memory.
	Transposed []string
	// Code is the kernel's PTX, from which a wrong launch shape can be told.
	Code *ptx.Function `json:"-"`
	// Recording is nil for a kernel. With it, Shape is that of the launch which ends the output, and Code is nil unless that is alone.
	Recording *plan.Recording
}

// Plan returns the call as one launch on the challenge's buffers.
func (c Call) Plan(buffers []plan.Address) plan.Plan {
	var args []plan.Arg
	for _, address := range buffers {
		args = append(args, plan.Pointer(address))
	}
	return plan.Plan{plan.Launch{Kernel: c.Symbol, Shape: c.Shape, Args: append(args, c.Sizes...)}}
}

// Compiled is an entry with its PTX, read once for all sizes.
type Compiled struct {
	entry    Entry
	module   *ptx.Module
	function HostFunction
	// pointers holds what the source says of each kernel's parameters, once that is needed.
	pointers map[string][]Pointer
}

// With reads the entry's PTX.
func (e Entry) With(code string) (*Compiled, error) {
	module, err := ptx.Parse(code)
	if syntax, ok := errors.AsType[*ptx.SyntaxError](err); ok && e.Language == PTX {
		return nil, report.Rejectf(report.CompileError, report.KindCompile, syntax.Line, "%s", syntax.Message)
	} else if err != nil {
		return nil, report.Rejectf(report.CompileError, report.KindCompile, 0, "the compiled code cannot be read: %v", err)
	}
	function, _ := e.HostFunction()
	return &Compiled{e, module, function, map[string][]Pointer{}}, nil
}

// Bind chooses the entry's kernel, and checks that it can be launched on the challenge at that size within a device's limits.
func (compiled *Compiled) Bind(c *challenge.Challenge, size challenge.Size, limits plan.Limits) (Call, error) {
	e, module := compiled.entry, compiled.module
	k, err := e.chooseKernel(module)
	if err != nil {
		return Call{}, err
	}
	if err := compiled.checkLibraries(k.Function, c); err != nil {
		return Call{}, err
	}
	call := Call{Symbol: k.Name, Name: k.full, Code: k.Function}
	if call.Sizes, err = e.sizeArguments(k, c, size); err != nil {
		return Call{}, err
	}
	if call.Transposed, err = e.transposed(c); err != nil {
		return Call{}, err
	}
	if call.Shape, err = e.shape(size); err != nil {
		return Call{}, err
	}
	if e.Options.Block == "" || e.Options.Grid == "" {
		return Call{}, e.missingShape(c)
	}
	if err := limits.Check(call.Shape, module.StaticShared(k.Function)); err != nil {
		return Call{}, invalid(report.KindLaunch, 0, "%v", err)
	}
	return call, e.checkLaunchBounds(k, call.Shape.Block)
}

func (e Entry) checkLaunchBounds(k kernel, block plan.Dim3) error {
	if most := k.MaxThreads.Count(); most > 0 && block.Count() > most {
		return invalid(report.KindLaunch, e.lineOf(k), "the block (local_size) %s is %d threads, and the launch bounds of %s allow %d; "+
			"use a smaller block or raise the bounds", block, block.Count(), k.full, most)
	}
	if k.RequiredThreads != (plan.Dim3{}) && block != k.RequiredThreads {
		return invalid(report.KindLaunch, e.lineOf(k), "the block (local_size) is %s, and %s requires %s; use that",
			block, k.full, k.RequiredThreads)
	}
	return nil
}

func (e Entry) transposed(c *challenge.Challenge) ([]string, error) {
	var names []string
	inputs := c.Inputs()
	for i, on := range []*bool{e.Options.TransposeA, e.Options.TransposeB} {
		if on == nil || !*on {
			continue
		}
		if i >= len(inputs) || !inputs[i].Transposable() {
			return nil, invalid(report.KindOption, 0, "%s has no matrix for transpose_%c; leave the option out", c.Name, 'a'+i)
		}
		names = append(names, inputs[i].Name)
	}
	return names, nil
}
