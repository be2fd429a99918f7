package advice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
)

func (k study) idleMultiprocessors() []gain {
	blocks, all := k.Shape.Grid.Count(), int64(k.Device.SMs)
	if 4*blocks > 3*all {
		return nil
	}
	return []gain{advise("grid", 0, k.estimateUS()*float64(all-blocks)/float64(all),
		"%s has %s for %d multiprocessors, so the others stand idle; cut the work into more blocks",
		k.name(), english.Plural(int(blocks), "block", ""), all)}
}

// fewWarps takes a quarter of a multiprocessor's warps to hide most waits for arithmetic, and most of them for DRAM.
func (k study) fewWarps() []gain {
	o, wanted := k.occupancy, k.occupancy.MostWarps/4
	if k.dramUS() >= k.estimateUS() {
		wanted *= 3
	}
	cure := map[report.Limiter]string{
		report.ByWarps: "choose a block that divides its threads", report.ByBlocks: "use blocks of 128 threads or more",
		report.ByRegisters: fmt.Sprintf("use fewer than %d registers a thread, as __launch_bounds__ can enforce", k.Resources.Registers),
		report.ByShared:    fmt.Sprintf("use fewer than %d shared bytes a block, or more threads", k.Resources.SharedBytes+k.Shape.Shared),
		report.ByGrid:      "launch more threads, each with less to do",
	}[o.LimitedBy]
	if o.Warps >= wanted || k.idleMultiprocessors() != nil {
		return nil
	}
	return []gain{advise("occupancy", 0, k.estimateUS()*float64(wanted-o.Warps)/float64(wanted)/2,
		"a multiprocessor holds only %d of %d warps of %s, too few to hide their waits; %s", o.Warps, o.MostWarps, k.name(), cure)}
}

// filled is the share of its warps' lanes that a block has threads for.
func (k study) filled() float64 {
	threads := k.Shape.Block.Count()
	return float64(threads) / float64((threads+device.WarpLanes-1)/device.WarpLanes*device.WarpLanes)
}

func (k study) partialWarps() []gain {
	return []gain{advise("block", 0, k.estimateUS()*(1-k.filled()), "a block of %s leaves %.0f %% of its warps' lanes empty; "+
		"use a multiple of 32", english.Plural(int(k.Shape.Block.Count()), "thread", ""), 100*(1-k.filled()))}
}

func (k study) divergence() []gain {
	idle := func(l device.LineWork) float64 {
		return k.filled()*float64(l.Instructions) - float64(l.Lanes)/device.WarpLanes
	}
	var wasted, all float64
	for _, l := range k.Work.Lines {
		wasted, all = wasted+idle(l), all+float64(l.Instructions)
	}
	if wasted <= all/3 {
		return nil
	}
	l := slices.MaxFunc(k.Work.Lines, func(a, b device.LineWork) int { return cmp.Compare(idle(a), idle(b)) })
	return []gain{advise("divergence", l.Line, k.issueUS()*wasted/all,
		"only %s of a warp's 32 threads take part%s; choose the threads that work so that they are neighbours, and whole warps rest",
		report.Ratio(l.Lanes, l.Instructions), on(l.Line))}
}

func (k study) doubles() []gain {
	var count int64
	for _, l := range k.Work.Lines {
		count += l.Doubles
	}
	if count == 0 || slices.ContainsFunc(k.Challenge.Buffers, func(b challenge.Buffer) bool { return b.Type == challenge.F64 }) {
		return nil
	}
	l := slices.MaxFunc(k.Work.Lines, func(a, b device.LineWork) int { return cmp.Compare(a.Doubles, b.Doubles) })
	// Conversions come with it, which are slow even where doubles are fast.
	slower := max(float64(k.Device.Attributes[device.SinglePerDouble]), 4)
	return []gain{advise("double_precision", l.Line, k.us(slower*float64(count)/schedulers),
		"the arithmetic%s is in double precision, which the task does not need; use float variables, and write 0.5f for 0.5 and expf for exp",
		on(l.Line))}
}

// tensorCores is for a product whose precision is theirs.
func (k study) tensorCores() []gain {
	const saved = 0.9
	peaks, b := k.Device.Peaks(), k.Challenge.Baseline
	peak := map[string]float64{"sgemm_tf32": peaks.TF32, "hgemm": peaks.Half}
	if b == nil || peak[b.Routine] == 0 || k.Work.Tensor > 0 {
		return nil
	}
	return []gain{advise("tensor_cores", 0, saved*k.estimateUS(),
		"%s leaves the tensor cores idle, which this challenge allows and which are %.0f times as fast; start with wmma from <mma.h>",
		k.name(), peak[b.Routine]/peaks.Single)}
}
