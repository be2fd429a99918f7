package explain

import (
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// GridOfThreads returns a finding when the grid looks like a count of threads,
// as OpenCL has it. That is no fault in itself, since a whole block may work on
// one element, so an accepted entry is warned only when the likeness is exact.
func GridOfThreads(shape plan.Shape, outputs int64, accepted bool) []report.Finding {
	const surplus = 16
	threads := float64(shape.Grid.Count()) * float64(shape.Block.Count())
	if shape.Block.Count() == 1 || threads < surplus*float64(outputs) || (accepted && shape.Grid.Count() != outputs) {
		return nil
	}
	var blocks plan.Dim3
	for i := range blocks {
		if shape.Grid[i]%shape.Block[i] != 0 && shape.Grid.Count() != outputs {
			return nil
		}
		blocks[i] = (shape.Grid[i] + shape.Block[i] - 1) / shape.Block[i]
	}
	finding := report.Errorf(report.KindLaunch, 0,
		"the grid (global_size) %s looks like a count of threads, but it counts blocks: with blocks of %s it starts %.0f threads "+
			"for each output element; try %s", shape.Grid, shape.Block, threads/float64(outputs), blocks)
	if accepted {
		finding.Severity = report.Warning
	}
	return []report.Finding{finding}
}
