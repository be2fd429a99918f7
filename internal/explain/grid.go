package explain

import (
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// GridOfThreads returns a finding when the grid looks like a count of threads,
// as OpenCL has it. That is no fault in itself, since a whole block may work on
// one element, so an accepted entry is warned only when the likeness is exact:
// the grid is the output's size, and the block has the same axes.
func GridOfThreads(shape plan.Shape, outputs int64, accepted bool) []report.Finding {
	const leastSurplus = 16
	surplus := float64(shape.Grid.Count()) * float64(shape.Block.Count()) / float64(outputs)
	outputSized := shape.Grid.Count() == outputs
	divisible, sameAxes := true, true
	var blocks plan.Dim3
	for i := range blocks {
		blocks[i] = (shape.Grid[i] + shape.Block[i] - 1) / shape.Block[i]
		divisible = divisible && shape.Grid[i]%shape.Block[i] == 0
		sameAxes = sameAxes && (shape.Grid[i] > 1) == (shape.Block[i] > 1)
	}
	exact := outputSized && sameAxes
	likely := (outputSized || divisible) && surplus >= leastSurplus
	if shape.Block.Count() == 1 || !exact && (accepted || !likely) {
		return nil
	}

	finding := report.Warningf(report.KindLaunch, 0,
		"the grid (global_size) %s looks like a count of threads, but it counts blocks: with blocks of %s it starts %.0f threads "+
			"for each output element; unless that is meant, use %s", shape.Grid, shape.Block, surplus, blocks)
	if exact && !accepted {
		finding.Severity = report.Error
	}
	return []report.Finding{finding}
}
