package cpu

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/report"
)

// A census spends warp instructions, and examinedCharge for each request whose addresses it looks at.
const (
	// After ampleCensus, shared among the launches, none starts a second gang, and after longestCensus all stop where they are.
	ampleCensus    = 4 << 20
	longestCensus  = 32 << 20
	examinedCharge = 64
	// spreadGangs of a launch are spread over its grid, which is more than a census gets to.
	spreadGangs = 4096
)

// Census has timed launches run only a sample of their blocks, and count what each line does.
// It needs one core, and what it counts is then the same on every machine.
type Census struct {
	// Launches is how many will share the work.
	Launches int
	// Kernels gets each kernel's work, by its symbol.
	Kernels map[string]*device.Work
	spent   int64
}

// take runs a launch. A fault only ends it: the blocks that earlier launches left out may have caused it.
func (c *Census) take(l *launch) error {
	l.sheet = &sheet{census: c, start: c.spent, sites: map[siteKey]*site{}, lines: map[int]*device.LineWork{}}
	if l.batchLength = 1; !l.program.Waits {
		l.search.first = spreadOver(l.gangs)
		l.search.passed = slices.Sorted(slices.Values(l.search.first))
	}
	l.search.census = c
	counted, err := l.run()

	if c.Kernels == nil {
		c.Kernels = map[string]*device.Work{}
	}
	if c.Kernels[l.function.Name] == nil {
		c.Kernels[l.function.Name] = &device.Work{}
	}
	work := c.Kernels[l.function.Name]
	scale := float64(l.Grid.Count()) / float64(max(l.sheet.started, 1))
	l.sheet.addTo(work, scale)
	work.Issue += scale * float64(counted.Issue) / model.Unit
	work.Tensor += scale * float64(counted.Tensor) / model.Unit
	rejection, rejected := errors.AsType[*report.Rejection](err)
	switch {
	case errors.Is(err, ErrDeadline):
		work.Obstacle = "its blocks run too long for the CPU device to follow them to their end"
	case rejected:
		work.Obstacle, _, _ = strings.Cut(rejection.Error(), "; ")
		work.Obstacle = "with only some blocks run, " + work.Obstacle
	case err != nil:
		return err
	}
	work.Counted += l.sheet.ended
	return nil
}

func (c *Census) exhausted() bool { return c != nil && c.spent > longestCensus }

// hasEnough reports whether the launch needs to start no more gangs. Those that meet at grid.sync() must all run.
func (l *launch) hasEnough() bool {
	s := l.sheet
	return s != nil && l.gridBarrier == 0 && s.census.spent-s.start > ampleCensus/int64(max(s.census.Launches, 1))
}

// spreadOver returns gangs that cover the grid evenly however few are taken, starting in its middle.
func spreadOver(gangs int64) (order []int64) {
	taken := map[int64]bool{}
	for i := range min(gangs, spreadGangs) {
		_, place := math.Modf(0.5 + float64(float64(i)*math.Phi))
		if gang := int64(place * float64(gangs)); !taken[gang] {
			taken[gang], order = true, append(order, gang)
		}
	}
	return order
}
