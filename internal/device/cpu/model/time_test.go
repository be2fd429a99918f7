package model_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/device/cpu/model"
)

// A contestant who takes instructions, conflicts or waits out of a kernel must not fall on the board.
func TestMoreWorkIsNeverFaster(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := model.Work{
			Blocks: rapid.Int64Range(1, 1<<20).Draw(t, "blocks"), Threads: rapid.Int64Range(1, 1024).Draw(t, "threads"),
			Shared: rapid.Int64Range(0, 200<<10).Draw(t, "shared"),
			Needs:  model.Needs{Registers: rapid.Int64Range(1, 400).Draw(t, "registers"), RegisterLimit: 255},
		}
		counts := []*int64{
			&w.Issue, &w.Integer, &w.Double, &w.Special, &w.Tensor, &w.Wavefronts, &w.Retries,
			&w.Path, &w.Waits, &w.Turns, &w.Stalls, &w.Awaited, &w.Writes.Sectors, &w.Writes.Lines, &w.Uses[0].Written,
		}
		amount := rapid.Int64Range(0, 1<<26)
		for _, count := range counts {
			*count = amount.Draw(t, "count") * w.Blocks
		}
		before := model.H100.US(&w)
		*rapid.SampledFrom(counts).Draw(t, "which") += amount.Draw(t, "more") * w.Blocks
		if after := model.H100.US(&w); !(model.H100.LaunchUS <= before && before <= after) || math.IsInf(after, 0) {
			t.Fatalf("%g µs become %g", before, after)
		}
	})
}
