package entry

import (
	"cmp"
	"slices"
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
			if err := compiled.checkNotHosts(l, i); err != nil {
				return Call{}, err
			}
			r.EachStandIn(arg, func(_ []byte, place int, _ int64) {
				if place == c.FirstOutput() {
					call.Shape = l.Shape
				} else if p := &r.Places[place]; p.Scratch && p.ElementBytes == 0 {
					nameScratch(c, p, compiled.pointer(l, i))
				}
			})
		}
	}
	return call, nil
}

// pointer returns what the source says of a launch's parameter.
func (compiled *Compiled) pointer(l plan.Launch, parameter int) Pointer {
	pointers, known := compiled.pointers[l.Kernel]
	if !known {
		pointers = Pointers(compiled.entry.Source, l.Kernel, len(l.Args))
		compiled.pointers[l.Kernel] = pointers
	}
	if pointers == nil {
		return Pointer{}
	}
	return pointers[parameter]
}

// checkNotHosts refuses a pointer into the host function's process, which is gone when the kernel runs.
func (compiled *Compiled) checkNotHosts(l plan.Launch, parameter int) error {
	const lowest, beyond = 1 << 22, 1 << 48
	if arg := l.Args[parameter]; len(arg) != len(plan.Pointer(0)) || arg.Uint() < lowest || arg.Uint() >= beyond {
		return nil
	}
	name := compiled.pointer(l, parameter).Name
	if name == "" {
		return nil
	}
	return invalid(report.KindHost, compiled.function.Line,
		"%s gives %s an address on the host as %s, which no kernel can reach, pinned or not; "+
			"copy the data to memory from cudaMalloc, or for a __device__ variable call cudaGetSymbolAddress",
		compiled.function.Name, baseOf(l.Kernel), name)
}

// nameScratch gives scratch the name and the type of the parameter that first takes it.
func nameScratch(c *challenge.Challenge, p *plan.Place, taker Pointer) {
	p.Name, p.ElementBytes = cmp.Or(taker.Name, p.Name), taker.ElementBytes
	if slices.ContainsFunc(c.Buffers, func(b challenge.Buffer) bool { return b.Name == p.Name }) {
		p.Name = "scratch_" + p.Name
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
