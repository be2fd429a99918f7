package advice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
)

func byRequests(a, b device.Traffic) int { return cmp.Compare(a.Requests, b.Requests) }

func (k study) coalescing() (gains []gain) {
	for _, t := range k.accesses(report.Global, report.Load, report.Store) {
		if 2*t.Sectors < 3*t.IdealSectors {
			continue
		}
		cause, cure := k.whyScattered(t)
		gains = append(gains, advise("coalescing", t.Line, k.us(float64(t.Sectors-t.IdealSectors)),
			"%s%s: %s sectors a request where %s would do; %s",
			cause, on(t.Line), report.Ratio(t.Sectors, t.Requests), report.Ratio(t.IdealSectors, t.Requests), cure))
	}
	return gains
}

func (k study) whyScattered(t device.Traffic) (cause, cure string) {
	index, stride, width := "threadIdx.x", max(t.Stride, -t.Stride), max(t.Region.ElementBytes, 1)
	if k.Shape.Block[0] == 1 {
		index = "threadIdx.y"
	}
	var lineBytes int64
	lines, across := "rows", "columns"
	if shape := t.Region.Shape; len(shape) == 2 && t.Region.ColumnMajor {
		lineBytes, lines, across = shape[0]*width, across, lines
	} else if len(shape) > 1 {
		lineBytes = shape[len(shape)-1] * width
	}
	switch {
	case t.Even && lineBytes > 0 && stride >= lineBytes && stride%lineBytes == 0:
		return fmt.Sprintf("%s walks %s of %s", index, lines, t.Target),
			fmt.Sprintf("let it walk the %s, or turn the data round in a tile of shared memory", across)
	case t.Even && stride > t.Bytes:
		return fmt.Sprintf("neighbouring threads are %s elements apart in %s", humanize.Comma(stride/width), t.Target),
			"give them neighbouring elements, and let each thread step on by the block's size"
	case t.Even && k.Shape.Block[0] < device.WarpLanes && k.Shape.Block.Count() > k.Shape.Block[0]:
		return fmt.Sprintf("the block is only %d threads wide, so a warp reaches into several %s of %s", k.Shape.Block[0], lines, t.Target),
			"make the block 32 wide"
	case t.Even:
		return "a warp's elements of " + t.Target + " do not start at a sector", "start them at a multiple of 32 bytes"
	}
	return "a warp's threads are scattered over " + t.Target, "give neighbouring threads neighbouring elements"
}

func (k study) bankConflicts() (gains []gain) {
	for _, t := range k.accesses(report.Shared, report.Load, report.Store) {
		needed := t.Wavefronts - t.BankConflicts
		if 2*t.Wavefronts < 3*needed {
			continue
		}
		cause, cure := "threads of a warp meet in the banks of "+t.Target, "pad its rows, or give neighbouring threads neighbouring words"
		if stride := max(t.Stride, -t.Stride); t.Even && stride > t.Bytes {
			cause = fmt.Sprintf("neighbouring threads are %d bytes apart in %s", stride, t.Target)
			cure = fmt.Sprintf("pad its rows by %d bytes, or give neighbouring threads neighbouring words", max(t.Bytes, 4))
		}
		gains = append(gains, advise("bank_conflicts", t.Line, k.us(float64(t.BankConflicts)),
			"%s%s: bank conflicts make %s passes a request where %s would do; %s",
			cause, on(t.Line), report.Ratio(t.Wavefronts, t.Requests), report.Ratio(needed, t.Requests), cure))
	}
	return gains
}

// rereading finds the buffers whose elements threads load again and again.
func (k study) rereading() []gain {
	const often, saved = 8, 0.75
	var cycles float64
	var worst device.Traffic
	var mostTimes int64
	loads := k.accesses(report.Global, report.Load)
	for _, t := range loads {
		var bytes int64
		for _, other := range loads {
			if other.Target == t.Target {
				bytes += other.Lanes * other.Bytes
			}
		}
		times := bytes / max(t.Region.Bytes()*int64(len(k.Steps)), 1)
		if times < often || t.Region.Bytes() == 0 {
			continue
		}
		if cycles += float64(max(t.Requests, t.IdealSectors/sectorsPerCycle)); t.IdealSectors > worst.IdealSectors {
			worst, mostTimes = t, times
		}
	}
	cure := "copy tiles into shared memory once, and let the block's threads work from there"
	if len(k.accesses(report.Shared, report.Load)) > 0 {
		cure = "give each block a larger tile of the output, so that what it copies serves more of it"
	}
	return []gain{advise("reuse", worst.Line, k.us(saved*cycles), "each element of %s is loaded from global memory %s times%s; %s",
		worst.Target, k.total("about ", mostTimes), on(worst.Line), cure)}
}

// sharedTraffic finds arithmetic that waits for its operands from shared memory.
func (k study) sharedTraffic() []gain {
	loads := k.accesses(report.Shared, report.Load)
	var passes, multiplyAdds int64
	for _, t := range loads {
		passes += t.Wavefronts - t.BankConflicts
	}
	for _, l := range k.Work.Lines {
		multiplyAdds += l.MultiplyAdds
	}
	if passes == 0 || 4*multiplyAdds < passes || k.Problem.Operations == 0 {
		return nil
	}
	line := slices.MaxFunc(loads, byRequests).Line
	return []gain{advise("register_tiles", line, k.us(float64(passes-multiplyAdds/schedulers)),
		"the loads%s make %s passes through shared memory for every 4 multiply-adds, where 1 would keep up with them; "+
			"let each thread keep more outputs in registers, so that one load feeds several sums", on(line), report.Ratio(4*passes, multiplyAdds))}
}

func (k study) localMemory() []gain {
	// A store goes on to L2, and a load is waited for.
	const cyclesEach = 2
	if locals := k.accesses(report.Local); len(locals) > 0 && k.Resources.LocalBytes > 0 {
		var requests int64
		for _, t := range locals {
			requests += t.Requests
		}
		line := slices.MaxFunc(locals, byRequests).Line
		return []gain{advise("local_memory", line, k.us(cyclesEach*float64(requests)),
			"an array%s lives in local memory, %d bytes a thread, and not in registers; "+
				"index it only with constants, as in loops of a fixed length under #pragma unroll", on(line), k.Resources.LocalBytes)}
	}
	// Only the assembler knows where it spills, so the gain is the share of the thread's words that lie there.
	const wordBytes, mostRegisters = 4, 255
	spilled := float64(k.Resources.LocalBytes) / float64(k.Resources.LocalBytes+wordBytes*int64(max(k.Resources.Registers, 1)))
	cure := "keep fewer values at once, or allow it more registers with a smaller block in __launch_bounds__"
	if k.Resources.Registers >= mostRegisters {
		cure = "a thread can have no more, so give each fewer outputs"
	}
	return []gain{advise("spills", 0, spilled*k.estimateUS(), "%s spills %d bytes a thread from its %d registers to local memory; %s",
		k.name(), k.Resources.LocalBytes, k.Resources.Registers, cure)}
}

// atomics takes L2 to update one sector a cycle in each of its slices.
func (k study) atomics() (gains []gain) {
	const l2Slices = 64
	for _, t := range k.accesses(report.Global, report.Atomic) {
		elements := challenge.Elements(t.Region.Shape)
		if sectors := max(t.Region.Bytes()/sectorBytes, 1); t.Lanes >= device.WarpLanes*elements {
			cure := "give each block more of the input"
			if t.Lanes > k.Blocks*elements {
				cure = "combine them within the block first, with shuffles or in shared memory, and " + cure
			}
			gains = append(gains, advise("atomics", t.Line, float64(t.Lanes)/float64(min(sectors, l2Slices)*int64(k.Device.ClockMHz)),
				"%s atomics%s queue for the same few elements of %s; %s", k.total("", t.Lanes), on(t.Line), t.Target, cure))
		}
	}
	return gains
}

// narrowLoads is for a kernel that only waits for DRAM, and has few bytes under way for each thread.
func (k study) narrowLoads() []gain {
	const vectorBytes, saved = 16, 0.1
	loads := k.accesses(report.Global, report.Load)
	if len(loads) == 0 || k.dramUS() < k.estimateUS() {
		return nil
	}
	t := slices.MaxFunc(loads, func(a, b device.Traffic) int { return cmp.Compare(a.Sectors, b.Sectors) })
	if t.Bytes >= vectorBytes/2 {
		return nil
	}
	return []gain{advise("wider_loads", t.Line, saved*k.dramUS(),
		"%s waits for memory, and a thread loads only %d bytes of %s at a time%s; load 16, as with float4, to keep more bytes under way",
		k.name(), t.Bytes, t.Target, on(t.Line))}
}

// passes finds a plan whose launches each go over the data.
func (s *Subject) passes() []gain {
	var launches int
	var us float64
	for _, k := range s.Kernels {
		launches, us = launches+len(k.Steps), us+study{Subject: s, Kernel: k}.dramUS()
	}
	if launches < 2 {
		return nil
	}
	needed := s.moving(s.Problem.Bytes)
	if us < 1.5*needed {
		return []gain{advise("launches", 0, launchUS*float64(launches-1),
			"each of the %d launches adds about %d µs; join kernels, or let one loop do the work of several launches", launches, launchUS)}
	}
	return []gain{advise("launches", 0, us-needed+launchUS*float64(launches-1),
		"the %d launches move %.1f times the bytes that the task needs; join kernels, so that data stays in registers or shared memory "+
			"from one step to the next", launches, us/needed)}
}

// total words a count over the whole launch, which is too low where counting stopped within a block.
func (k study) total(prefix string, count int64) string {
	if k.Work.Obstacle != "" {
		prefix = "at least "
	}
	return prefix + humanize.Comma(count)
}
