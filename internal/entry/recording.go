package entry

import (
	"cmp"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// BindRecording returns the call that replays what the entry's host function did. It names the recording's scratch.
func (compiled *Compiled) BindRecording(c *challenge.Challenge, r *plan.Recording) (call Call, err error) {
	call.Name, call.Recording = compiled.function.Name, r
	if call.Transposed, err = compiled.entry.transposed(c); err != nil {
		return Call{}, err
	}
	launches, checked := r.Plan.Launches(), map[string]bool{}
	for _, l := range launches {
		f := compiled.module.Function(l.Kernel)
		if !checked[l.Kernel] {
			if err := compiled.checkLibraries(f, c); err != nil {
				return Call{}, err
			}
		}
		if checked[l.Kernel] = true; len(launches) == 1 {
			call.Code = f
		}
		for i, arg := range l.Args {
			r.EachStandIn(arg, func(_ []byte, place int, _ int64) {
				if place == c.FirstOutput() {
					call.Shape = l.Shape
				} else if p := &r.Places[place]; p.Scratch && p.ElementBytes == 0 {
					compiled.nameScratch(p, l, i)
				}
			})
		}
	}
	return call, nil
}

// nameScratch gives scratch the name and the type of the parameter that first takes it.
func (compiled *Compiled) nameScratch(p *plan.Place, l plan.Launch, parameter int) {
	pointers, known := compiled.pointers[l.Kernel]
	if !known {
		pointers = Pointers(compiled.entry.Source, l.Kernel, len(l.Args))
		compiled.pointers[l.Kernel] = pointers
	}
	if pointers != nil {
		p.Name, p.ElementBytes = cmp.Or(pointers[parameter].Name, p.Name), pointers[parameter].ElementBytes
	}
}

// Summary returns what a report says of the call: the launch if it is alone, and the plan of a host function.
func (compiled *Compiled) Summary(call Call) (*report.Launch, *report.Plan) {
	launchOf := func(name string, s plan.Shape) report.Launch {
		return report.Launch{Kernel: name, Block: s.Block, Grid: s.Grid, SharedBytes: s.Shared}
	}
	if call.Recording == nil {
		return new(launchOf(call.Name, call.Shape)), nil
	}
	p := report.Plan{Function: call.Name}
	for _, step := range call.Recording.Plan {
		switch s := step.(type) {
		case plan.Launch:
			if p.Launches++; p.Launches <= report.ListedLaunches {
				name := describe(compiled.module.Function(s.Kernel)).full
				p.First = append(p.First, launchOf(strings.ReplaceAll(name, "(anonymous namespace)::", ""), s.Shape))
			}
		case plan.Set:
			p.Memsets++
		default:
			p.Copies++
		}
	}
	p.ScratchBytes = call.Recording.ScratchBytes()
	if p.Launches == 1 {
		return &p.First[0], &p
	}
	return nil, &p
}
