package cpu

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// watchedWork is the warp instructions for which all of a kernel's launches are watched for races and unwritten reads. After
// it only those are whose number is a power of two, so that a program's time is that of its arithmetic.
const watchedWork = 1 << 24

// programThrift is how many times less of global memory a launch checks than an entry's, since all of a program's memory may be written.
const programThrift = 8

// unit is the device code of one of a program's source files.
type unit struct {
	*module
	records map[string]*record
}

// record is what is kept of a kernel from launch to launch.
type record struct {
	launches uint
	watched  int64
	pointers []entry.Pointer
	// meets says that it calls grid.sync().
	meets bool
}

// Load readies the PTX of one source file.
func (p *Program) Load(code string) (device.Unit, error) {
	mod, err := p.device.parse(device.Image{PTX: code, Source: "the program"})
	if err != nil {
		return nil, err
	}
	mod.paths = map[string]int{}
	for _, path := range mod.syntax.Files() {
		if file, ok := p.own(path); ok {
			mod.paths[path] = len(mod.files)
			mod.files, mod.text = append(mod.files, file), mod.text+file.Text+"\n"
		}
	}
	if err := mod.start(); err != nil {
		return nil, err
	}
	return &unit{mod, map[string]*record{}}, nil
}

// Variable gives a constant a second view in global memory, since constant addresses are each unit's own.
func (u *unit) Variable(symbol string) (plan.Address, error) {
	for v, r := range u.variables {
		if v.Name != symbol || v.Space != ptx.Const {
			continue
		}
		view := &region{variable: v}
		if !u.device.place(view, 0) {
			return 0, fmt.Errorf("the CPU device has no address left for %s", sourceName(v))
		}
		view.size, view.data = r.size, r.data
		return plan.Address(view.start), nil
	}
	return u.module.Variable(symbol)
}

// Launch runs a kernel under the checks.
func (u *unit) Launch(call plan.Launch) (out device.Outcome, err error) {
	past, checks := u.recordOf(call), newInquiry()
	if past.meets && !call.Cooperative {
		trap := report.Errorf(report.KindTrap, 0, "the kernel calls grid.sync(), so it must be launched with cudaLaunchCooperativeKernel")
		return device.Outcome{Stopped: true, Findings: []device.Finding{{Finding: trap}}}, nil
	}
	past.launches++
	// CUB's and Thrust's kernels read what nothing wrote on purpose, and have no lines of the user's to tell it by.
	library := strings.HasPrefix(call.Kernel, "_ZN3cub") || strings.HasPrefix(call.Kernel, "_ZN6thrust")
	checks.cursory, checks.thrift = library || past.watched >= watchedWork && bits.OnesCount(past.launches) != 1, programThrift
	defer u.nameArguments(past.pointers, call.Args)()
	out.US, err = u.launch(call, checks)
	past.watched += checks.spent
	for r, s := range checks.shadows {
		r.history.absorb(s)
		past.watched += int64(len(s.pages))
	}

	var findings []report.Finding
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		out.Stopped, out.Assertion, findings, err = true, rejection.Log, rejection.Findings, nil
	}
	for _, f := range slices.Concat(checks.races, checks.doubts, checks.clues) {
		// There is no answer to tell a harmless shuffle by.
		if harmless := f.Kind == report.KindBarrier && slices.Contains(checks.clues, f); f.Line == 0 || harmless || library {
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
			file, f.Line = u.fileOf(f.Line)
		}
		out.Findings = append(out.Findings, device.Finding{File: file.Name, Finding: f})
	}
	return out, err
}

func (u *unit) recordOf(call plan.Launch) *record {
	if u.records[call.Kernel] == nil {
		u.records[call.Kernel] = &record{
			pointers: entry.Pointers(u.text, call.Kernel, len(call.Args)), meets: u.syntax.SynchronisesGrid(u.syntax.Function(call.Kernel)),
		}
	}
	return u.records[call.Kernel]
}

// nameArguments has findings call each allocation by the first parameter that points to it, until the result is called.
func (u *unit) nameArguments(pointers []entry.Pointer, args []plan.Arg) (restore func()) {
	before := map[*region]*ptx.Variable{}
	for i, p := range pointers {
		r := u.device.around(args[i].Uint())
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
