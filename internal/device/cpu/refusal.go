package cpu

import (
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// maxParameterBytes is the room for a kernel's arguments.
const maxParameterBytes = 32764

func (mod *module) lacks(line int, what string) *report.Rejection {
	return report.Rejectf(report.Unsupported, report.KindUnsupported, line,
		"the CPU device does not support %s; do without it, or use a GPU", what)
}

func (mod *module) refusal(err error) error {
	refused, ok := errors.AsType[*lower.Error](err)
	if !ok {
		return err
	}
	line := mod.line(refused.Origin)
	if refused.Unsupported {
		return mod.lacks(line, refused.Message)
	}
	if mod.source != "" {
		// A compiler wrote this PTX, so only inline assembly can make it the contestant's mistake.
		return mod.lacks(line, fmt.Sprintf("the instruction %.80s as it is used here (%s)", refused.Origin.Instruction().Opcode, refused.Message))
	}
	return report.Rejectf(report.CompileError, report.KindCompile, line, "%s", refused.Message)
}

func (k *kernel) checkShape(s plan.Shape) error {
	refuse := func(format string, args ...any) error {
		return report.Rejectf(report.InvalidEntry, report.KindLaunch, 0, format, args...)
	}
	if min(s.Grid[0], s.Grid[1], s.Grid[2], s.Block[0], s.Block[1], s.Block[2]) < 1 || s.Shared < 0 {
		return refuse("grid %s, block %s and %d shared bytes cannot be launched; every extent must be at least 1", s.Grid, s.Block, s.Shared)
	}
	if err := limits.Check(s, k.staticShared); err != nil {
		return refuse("%v", err)
	}
	if most := k.function.MaxThreads; most != (plan.Dim3{}) && s.Block.Count() > most.Count() {
		return refuse("the block %s has more than the %d threads that the kernel's launch bounds allow; use a smaller block or raise them",
			s.Block, most.Count())
	}
	if required := k.function.RequiredThreads; required != (plan.Dim3{}) && s.Block != required {
		return refuse("the block is %s, but the kernel's .reqntid asks for %s; launch it with that block", s.Block, required)
	}
	return nil
}

// checkLocal refuses a block whose local memory is too much for the host.
func (k *kernel) checkLocal(threads int64) error {
	if k.localBytes*threads <= maxHostLocal {
		return nil
	}
	return report.Rejectf(report.Unsupported, report.KindUnsupported, k.module.ownLine(k.largestLocal.Line),
		"a block of %d threads with %d bytes of local memory each needs more than the CPU device's %d MiB; "+
			"use smaller blocks or smaller arrays, or a GPU", threads, k.localBytes, maxHostLocal>>20)
}

func (k *kernel) checkArguments(args []plan.Arg) error {
	refuse := func(format string, args ...any) error {
		return report.Rejectf(report.InvalidEntry, report.KindSignature, k.module.ownLine(k.function.Line), format, args...)
	}
	params := k.function.Params
	if len(args) != len(params) {
		return refuse("the kernel takes %d arguments, but is launched with %d", len(params), len(args))
	}
	var total int64
	for i, p := range params {
		if p.Space != ptx.Parameter || p.Bytes() != int64(len(args[i])) {
			return refuse("parameter %d of the kernel must be a .param of %d bytes", i+1, len(args[i]))
		}
		total = p.Place(total) + p.Bytes()
	}
	if total > maxParameterBytes {
		return refuse("the kernel's parameters take %d bytes and the limit is %d; pass a pointer instead", total, maxParameterBytes)
	}
	return nil
}
