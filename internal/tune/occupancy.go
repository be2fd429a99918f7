package tune

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// Choice is what cudaOccupancyMaxPotentialBlockSize says of the best configuration's kernel.
type Choice struct {
	Threads int64 `json:"threads"`
	// Configuration is the fastest with so many threads. It is nil where the block follows from defines and none has.
	Configuration *Trial `json:"configuration,omitempty"`
	// Slower is its time over the best one's, where it is right.
	Slower float64 `json:"slower,omitempty"`
}

// compareWithOccupancy measures a block of the chosen size if the space has none.
func (s *search) compareWithOccupancy(ctx, limited context.Context) error {
	best := s.Best
	if best == nil || best.report.Launch == nil || len(best.report.Resources) != 1 || best.report.Resources[0].Registers == 0 {
		return nil
	}
	kernel := best.report.Resources[0]
	threads := s.study.Device().FullestBlock(int64(kernel.Registers), kernel.SharedBytes+best.report.Launch.SharedBytes, kernel.MaxThreads)
	s.Occupancy = &Choice{Threads: threads}
	// The block alone changes, unless it follows from the defines or a constraint ties it to them.
	free := s.space.shaped && (!s.space.constrained || len(best.Defines) == 0)
	alike := slices.DeleteFunc(slices.Clone(s.Configurations), func(t *Trial) bool {
		return t.threads() != threads || t.Status == Untried || free && !maps.Equal(t.Defines, best.Defines)
	})
	chosen := cmp.Or(fastest(alike, Timed), fastest(alike, Dropped))
	switch {
	case chosen == nil && len(alike) > 0:
		chosen = alike[0]
	case chosen == nil && free:
		options, block := best.options, shapedLike(threads, *best.Block, s.space.isFlat())
		options.Block = blockText(block)
		chosen = s.newTrial(options, block)
	case chosen == nil:
		return nil
	}
	chosen.Suggested, s.Occupancy.Configuration = true, chosen
	if chosen.Status == Timed || chosen.Status == Rejected || over(limited) {
		return nil
	}
	s.progress(report.Progress{Stage: report.Confirming})
	return s.measure(ctx, chosen)
}

// shapedLike shapes so many threads like another block.
func shapedLike(threads int64, like plan.Dim3, flat bool) plan.Dim3 {
	switch {
	case flat && like[1] == 1 || threads%device.WarpLanes != 0:
		return plan.Dim3{threads, 1, 1}
	case threads%like[0] == 0:
		return plan.Dim3{like[0], threads / like[0], 1}
	}
	return plan.Dim3{device.WarpLanes, threads / device.WarpLanes, 1}
}

// text says how far the choice is from the best.
func (c *Choice) text(best *Trial) string {
	start, t := fmt.Sprintf("cudaOccupancyMaxPotentialBlockSize chooses %d threads", c.Threads), c.Configuration
	switch {
	case t == nil:
		return start + ", which no configuration has"
	case t == best:
		return start + ", as the best has"
	case t.Status == Rejected:
		return fmt.Sprintf("%s, and %s is rejected", start, t.Name())
	case t.Status == Untried:
		return start + ", for which no time was left"
	case c.Slower < 1:
		return fmt.Sprintf("%s, and %s, which was not among those to try, takes %.1f %% less time than the best",
			start, t.Name(), 100*(1-c.Slower))
	}
	return fmt.Sprintf("%s, and %s takes %.1f %% longer than the best", start, t.Name(), 100*(c.Slower-1))
}
