package cpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// maxLocalBytes is a thread's local memory. A GPU has more, but here each core holds a whole block's.
const maxLocalBytes = 64 << 10

// kernel is a lowered kernel with the variables that it names. It is lower's Linker.
type kernel struct {
	module   *module
	function *ptx.Function
	program  *lower.Program
	// near has a region for each near window. Only those of constants have data yet.
	near   []*region
	placed map[*ptx.Variable]*region
	// dynamic is the one region that all .extern .shared arrays name.
	dynamic      *region
	staticShared int64
	localBytes   int64
}

func (mod *module) kernel(name string) (*kernel, error) {
	if k := mod.kernels[name]; k != nil {
		return k, nil
	}
	f := mod.syntax.Function(name)
	if f == nil || !f.Kernel || !f.Defined {
		return nil, report.Rejectf(report.InvalidEntry, report.KindName, 0, "there is no kernel named %.80q", name)
	}
	if f.Clustered {
		return nil, mod.lacks(mod.ownLine(f.Line), "clusters of blocks")
	}
	k := &kernel{
		module: mod, function: f, staticShared: mod.syntax.StaticShared(f),
		near: slices.Concat([]*region{nil}, mod.constants), placed: map[*ptx.Variable]*region{},
	}
	var err error
	if k.program, err = lower.Kernel(mod.syntax, f, k); err != nil {
		return nil, mod.refusal(err)
	}
	mod.kernels[name] = k
	return k, nil
}

func (mod *module) lacks(line int, what string) *report.Rejection {
	return report.Rejectf(report.Unsupported, report.KindUnsupported, line,
		"the CPU device does not support %s; do without it, or judge the entry on a GPU", what)
}

func (mod *module) refusal(err error) error {
	var refused *lower.Error
	if !errors.As(err, &refused) {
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

// Address gives a variable its window when it is first named.
func (k *kernel) Address(v *ptx.Variable) (uint64, error) {
	r := k.module.variables[v]
	switch {
	case r != nil:
	case k.placed[v] != nil:
		r = k.placed[v]
	case v.Space == ptx.Shared && v.Extern && k.dynamic != nil:
		r = k.dynamic
	case v.Space == ptx.Shared, v.Space == ptx.Local, v.KernelParameter:
		r = k.place(v)
	default:
		return 0, fmt.Errorf("the external or texture variable %s", sourceName(v))
	}
	if uint64(len(k.near)) > nearWindows.count {
		return 0, fmt.Errorf("more than %d parameters and shared, local and constant variables", nearWindows.count-1)
	}
	if k.localBytes > maxLocalBytes {
		return 0, fmt.Errorf("more than %d bytes of local memory in a thread", maxLocalBytes)
	}
	return r.start, nil
}

func (k *kernel) place(v *ptx.Variable) *region {
	r := &region{space: v.Space, variable: v, start: nearWindows.start(len(k.near)), size: uint64(v.Bytes())}
	k.near = append(k.near, r)
	k.placed[v] = r
	if v.Space == ptx.Shared && v.Extern {
		k.dynamic = r
	}
	if v.Space == ptx.Local {
		k.localBytes += v.Bytes()
	}
	return r
}

// Window is genericShift.
func (k *kernel) Window(space ptx.Space) uint64 { return genericShift(space) }

// genericShift returns what turns an address in the space into a generic one.
func genericShift(space ptx.Space) uint64 {
	if space == ptx.Global {
		return 0
	}
	return nearInGeneric
}
