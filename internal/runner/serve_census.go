package runner

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/advice"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

func (work *entryRequest) serveCensus() (event, error) {
	t := work.Trials[0]
	code, err := work.readyForCPU(t)
	if err != nil {
		return event{}, err
	}
	call, err := t.bind(code, work.Challenge, cpu.Describe().Limits)
	if err != nil {
		return event{}, err
	}
	steps := call.Plan(nil)
	if call.Recording != nil {
		steps = call.Recording.Plan
	}
	census := &cpu.Census{Launches: len(steps.Launches())}
	found := &counted{Steps: len(steps)}
	if err := work.count(census, call); err != nil {
		if _, refused := errors.AsType[*report.Rejection](err); !refused {
			return event{}, fmt.Errorf("counting accesses: %w", err)
		}
		found.Obstacle, _, _ = strings.Cut(err.Error(), "; ")
	}
	for _, first := range firstLaunches(call) {
		k := kernelOf(first.Kernel, steps)
		if w := census.Kernels[first.Kernel]; w != nil {
			k.Work = *w
		}
		found.Kernels = append(found.Kernels, k)
	}
	return event{Counted: found}, nil
}

func (work *entryRequest) count(census *cpu.Census, call entry.Call) error {
	problem := work.Trials[0].Problem
	d := cpu.New(cpu.Config{Cores: 1, Search: &cpu.Search{Cursory: true}, Census: census})
	if room := d.Info().MemoryBytes; work.Challenge.BufferBytes(problem) > room {
		return report.Rejectf(report.Unsupported, report.KindUnsupported, 0,
			"the buffers do not fit the CPU device's %s", humanize.IBytes(uint64(room)))
	}
	module, err := d.Load(work.image())
	if err == nil {
		_, err = judge.Replay(d, work.Challenge, problem, work.Data, module, call)
	}
	return err
}

// kernelOf sums up a kernel's launches.
func kernelOf(symbol string, steps plan.Plan) (k advice.Kernel) {
	for i, step := range steps {
		if l, ok := step.(plan.Launch); ok && l.Kernel == symbol {
			k.Steps, k.Blocks = append(k.Steps, i), k.Blocks+l.Grid.Count()
			if l.Grid.Count() > k.Shape.Grid.Count() {
				k.Shape = l.Shape
			}
		}
	}
	return k
}
