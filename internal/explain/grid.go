package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// GridOfThreads returns a warning when the grid looks like a count of threads, as OpenCL has it. The shape
// alone cannot tell, since a whole block may work on one element, so the code must step by more than one for each block.
func (l Launch) GridOfThreads(elements, elementBytes int64) []report.Finding {
	const leastSurplus = 16
	steps, known := l.blockSteps()
	if !known {
		return nil
	}
	byThreads, byTiles, divisible, reach := true, true, true, 1.0
	var blocks plan.Dim3
	for axis, count := range l.Grid {
		if blocks[axis] = divideUp(count, l.Block[axis]); count > 1 {
			byThreads = byThreads && steps[axis] == l.Block[axis]
			byTiles = byTiles && steps[axis] > max(elementBytes, floatBytes)
			divisible = divisible && count%l.Block[axis] == 0
			reach *= float64(count) * float64(steps[axis])
		}
	}
	surplus := float64(l.Grid.Count()) * float64(l.Block.Count()) / float64(elements)
	fullSized := l.Grid.Count() == elements && (byThreads || byTiles) && blocks != l.Grid
	// Along z, so many blocks are more likely to split a sum.
	tooMany := divisible && byTiles && l.Grid[2] == 1 && min(surplus, reach/float64(elements)) >= leastSurplus &&
		(!byThreads || l.Grid.Count() > elements)
	if !fullSized && !tooMany {
		return nil
	}
	cure := "divide each size by what one block covers, and round up"
	if fullSized && byThreads {
		cure = fmt.Sprintf("for one thread to an element, use %s", blocks)
	}
	return []report.Finding{report.Warningf(report.KindLaunch, 0,
		"the grid (global_size) %s looks like a count of threads, but it counts blocks: with blocks of %s it starts %.0f threads "+
			"for each element; %s", l.Grid, l.Block, surplus, cure)}
}

// WithGridAdvice returns the findings with GridOfThreads' warning: first where
// spare blocks may have caused them, by straying or by taking time, and else last.
func WithGridAdvice(findings, advice []report.Finding, verdict report.Verdict) []report.Finding {
	// No grid is too large for its first block.
	otherCause := slices.ContainsFunc(findings, func(f report.Finding) bool {
		return f.Kind == report.KindRace || f.Kind == report.KindBarrier || f.Kind == report.KindLaunch ||
			f.Severity == report.Error && blockOf(f) == plan.Dim3{}.String()
	})
	if otherCause || verdict != report.RuntimeError && verdict != report.TimeLimit {
		return slices.Concat(findings, advice)
	}
	return slices.Concat(WithSeverity(advice, report.Error), findings)
}

// multiple is blockIdx along an axis, times a constant and perhaps times a size.
type multiple struct {
	axis int
	by   int64
}

// blockSteps returns, along each axis, the least constant by which the kernel multiplies blockIdx before any
// other use. It is not known for a kernel that looks at gridDim, which may suit itself to any grid.
func (l Launch) blockSteps() (steps plan.Dim3, known bool) {
	if l.Code == nil {
		return steps, false
	}
	multiples, constants := map[string]multiple{}, map[string]int64{}
	for axis, name := range []string{"x", "y", "z"} {
		multiples["%ctaid."+name], constants["%ntid."+name] = multiple{axis, 1}, l.Block[axis]
	}
	for _, in := range l.Code.Body {
		name, _ := in.Mnemonic()
		if len(in.Operands) < 2 || name == "setp" {
			continue
		}
		target, sources := in.Operands[0].Name, in.Operands[1:]
		constant := func(i int) int64 { return max(sources[i].Value, constants[sources[i].Name]) }
		var product multiple
		for i, o := range sources {
			m, isMultiple := multiples[o.Name]
			switch multiplied := (name == "mul" || name == "mad") && i < 2 && len(sources) > 1; {
			case strings.HasPrefix(o.Name, "%nctaid"):
				return steps, false
			case !isMultiple:
				continue
			case multiplied:
				m.by *= max(1, constant(1-i))
			case name == "shl" && i == 0 && len(sources) > 1:
				m.by <<= uint64(constant(1))
			}
			if slices.Contains([]string{"mov", "cvt", "mul", "shl"}, name) {
				product = m
			} else if steps[m.axis] == 0 || m.by < steps[m.axis] {
				steps[m.axis] = m.by
			}
		}
		if delete(multiples, target); product.by > 0 {
			multiples[target] = product
		}
		if constants[target] = 0; name == "mov" || name == "cvt" {
			constants[target] = constant(0)
		}
	}
	return steps, true
}
