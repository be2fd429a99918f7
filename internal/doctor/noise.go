package doctor

import (
	"fmt"
	"os"
	"runtime"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// noiseChecks has a check for each source of noise, or one that says that there is none.
func noiseChecks(devices []device.Info) []report.Check {
	var checks []report.Check
	add := func(name string, troubles []device.Trouble, quiet string) {
		for _, t := range troubles {
			checks = append(checks, report.Warned(name, t.What, t.Cure))
		}
		if len(troubles) == 0 {
			checks = append(checks, report.Passed(name, quiet))
		}
	}
	for _, info := range devices {
		if info.Kind == report.GPU {
			add("noise: "+info.Choice(), runner.Troubles(info), "no other process, display or throttling")
		}
	}
	if len(checks) == 0 {
		add("noise", nil, "none: a modelled time does not depend on the machine")
		return checks
	}
	// Only Linux has GPUs, and this file. Where it is missing, the load counts as none.
	var load float64
	text, _ := os.ReadFile("/proc/loadavg")
	_, _ = fmt.Sscan(string(text), &load)
	add("noise: host", hostTroubles(runtime.GOMAXPROCS(0), load), "a core is free to watch the GPU's clock")
	return checks
}

// hostTroubles are those of the thread that watches each sample, and has it taken again when it is late.
func hostTroubles(cores int, load float64) []device.Trouble {
	switch {
	case cores < 2:
		return []device.Trouble{{What: "one core must both compile and watch the GPU's clock", Cure: "give warpcup two cores or more"}}
	case load > float64(cores)-1:
		return []device.Trouble{{What: fmt.Sprintf("the load is %.1f on %d cores", load, cores), Cure: "move other work to another machine"}}
	}
	return nil
}
