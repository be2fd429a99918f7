package cpu

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// watchedWork is the warp instructions for which all of a kernel's launches are watched for races and unwritten reads. After
// it only those are whose number is a power of two, so that a program's time is that of its arithmetic.
const watchedWork = 1 << 24

// Unit is the device code of one of a program's source files.
type Unit struct {
	program *Program
	module  *module
	records map[string]*record
	symbols map[string]Allocation
}

// record is what is kept of a kernel from launch to launch.
type record struct {
	launches uint
	watched  int64
	pointers []entry.Pointer
}

// Load readies a unit. own returns the file at a path of the PTX's line table, and false for a library's.
func (p *Program) Load(code string, own func(path string) (SourceFile, bool)) (*Unit, error) {
	mod, err := p.device.parse(device.Image{PTX: code, Source: "the program"})
	if err != nil {
		return nil, err
	}
	mod.paths = map[string]int{}
	for _, path := range mod.syntax.Files() {
		if file, ok := own(path); ok {
			mod.paths[path] = len(mod.files)
			mod.files, mod.text = append(mod.files, file), mod.text+file.Text+"\n"
		}
	}
	if err := mod.start(); err != nil {
		return nil, err
	}
	return &Unit{program: p, module: mod, records: map[string]*record{}, symbols: map[string]Allocation{}}, nil
}

// Syntax returns the unit's PTX.
func (u *Unit) Syntax() *ptx.Module { return u.module.syntax }

// Reset gives the variables their initial values again.
func (u *Unit) Reset() error { return u.module.Reset() }

// Symbol returns where the host reaches a variable.
func (u *Unit) Symbol(name string) (Allocation, bool) {
	if known, ok := u.symbols[name]; ok {
		return known, true
	}
	i := slices.IndexFunc(u.module.syntax.Globals, func(v *ptx.Variable) bool { return v.Name == name && !v.Extern })
	if i < 0 {
		return Allocation{}, false
	}
	r := u.module.variables[u.module.syntax.Globals[i]]
	if r.space == ptx.Const {
		// Constant addresses are each unit's own, so the host gets a second view of the bytes in global memory.
		view := &region{variable: r.variable}
		if !u.module.device.place(view, 0) {
			return Allocation{}, false
		}
		view.size, view.data, r = r.size, r.data, view
	}
	u.symbols[name] = Allocation{Start: plan.Address(r.start), Bytes: int64(r.size)}
	return u.symbols[name], true
}

// Finding is a finding with the file that its line is in. File is empty where the code is all a library's.
type Finding struct {
	File string
	report.Finding
}

// Outcome is what became of a launch.
type Outcome struct {
	// US is the modelled time.
	US float64
	// Stopped says that the launch did not run to its end, and then the first finding says why. A race does not stop it.
	Stopped  bool
	Findings []Finding
}

// Launch runs a kernel under the checks.
func (u *Unit) Launch(call plan.Launch) (out Outcome, err error) {
	past, checks := u.recordOf(call), newInquiry()
	past.launches++
	checks.cursory = past.watched >= watchedWork && bits.OnesCount(past.launches) != 1
	defer u.nameArguments(past.pointers, call.Args)()
	out.US, err = u.module.execute(plan.Plan{call}, checks)
	past.watched += checks.spent
	for r, s := range checks.shadows {
		r.history.absorb(s)
		past.watched += int64(len(s.pages))
	}

	var findings []report.Finding
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		out.Stopped, findings, err = true, rejection.Findings, nil
	}
	for _, f := range slices.Concat(checks.races, checks.doubts, checks.clues) {
		// There is no answer to tell a harmless shuffle by, and a library knows what it does.
		if harmless := f.Kind == report.KindBarrier && slices.Contains(checks.clues, f); f.Line == 0 || harmless {
			continue
		}
		if f.Kind == report.KindRace {
			f.Severity = report.Error
		}
		findings = append(findings, f)
	}
	for _, f := range findings {
		var file SourceFile
		if f.Line != 0 {
			file, f.Line = u.module.fileOf(f.Line)
		}
		out.Findings = append(out.Findings, Finding{file.Name, f})
	}
	return out, err
}

func (u *Unit) recordOf(call plan.Launch) *record {
	if u.records[call.Kernel] == nil {
		u.records[call.Kernel] = &record{pointers: entry.Pointers(u.module.text, call.Kernel, len(call.Args))}
	}
	return u.records[call.Kernel]
}

// nameArguments has findings call each allocation by the first parameter that points to it, until the result is called.
func (u *Unit) nameArguments(pointers []entry.Pointer, args []plan.Arg) (restore func()) {
	before := map[*region]*ptx.Variable{}
	for i, p := range pointers {
		r := u.module.device.around(args[i].Uint())
		if p.Name == "" || r == nil || r.storage == "" || before[r] != nil {
			continue
		}
		switch before[r] = r.variable; {
		case r.start != args[i].Uint():
			r.variable = untyped(fmt.Sprintf("the allocation that %s points into", p.Name))
		case p.ElementBytes == 0 || int64(r.size)%p.ElementBytes != 0:
			r.variable = untyped(p.Name)
		default:
			r.variable, r.about = nil, device.Region{Name: p.Name, Shape: []int64{int64(r.size) / p.ElementBytes}, ElementBytes: p.ElementBytes}
		}
	}
	return func() {
		for r, variable := range before {
			r.variable = variable
		}
	}
}
