package runner

import (
	"math"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// describeKernels gives each trial the resources of the kernels that it launches.
func describeKernels(code *entry.Compiled, module device.Module, trials []bound) error {
	known := map[string]report.Resources{}
	for i, t := range trials {
		for _, launch := range firstLaunches(t.call) {
			r, seen := known[launch.Kernel]
			if !seen {
				var err error
				if r, err = module.Resources(launch.Kernel); err != nil {
					return err
				}
				r.Kernel = shownName(code, t.call, launch)
				known[launch.Kernel] = r
			}
			trials[i].Resources = append(trials[i].Resources, r)
		}
	}
	return nil
}

// firstLaunches returns the first launch of each kernel, for as many as a report describes.
func firstLaunches(call entry.Call) (first []plan.Launch) {
	if call.Recording == nil {
		return call.Plan(nil).Launches()
	}
	for _, launch := range call.Recording.Plan.Launches() {
		if len(first) < report.MaxResources && !slices.ContainsFunc(first, func(l plan.Launch) bool { return l.Kernel == launch.Kernel }) {
			first = append(first, launch)
		}
	}
	return first
}

// shownName is the kernel's name in the summary of a call that has this launch alone.
func shownName(code *entry.Compiled, call entry.Call, launch plan.Launch) string {
	if call.Recording != nil {
		call.Recording = &plan.Recording{Plan: plan.Plan{launch}}
	}
	alone, _ := code.Summary(call)
	return alone.Kernel
}

// boundedResources keeps a child from filling a report.
func boundedResources(said []report.Resources) (kept []report.Resources) {
	const nameBytes = 1 << 10
	for _, r := range said[:min(len(said), report.MaxResources)] {
		if len(r.Kernel) > nameBytes {
			r.Kernel = strings.ToValidUTF8(r.Kernel[:nameBytes], "") + "…"
		}
		kept = append(kept, r)
	}
	return kept
}

// boundedSamples does the same for times, and rounds them to nanoseconds.
func boundedSamples(said []float64) (kept []float64) {
	for _, us := range said[:min(len(said), report.MaxSamples)] {
		// The bound keeps the product finite, as JSON needs.
		kept = append(kept, math.Round(min(max(us, 0), math.MaxFloat32)*1e3)/1e3)
	}
	return kept
}
