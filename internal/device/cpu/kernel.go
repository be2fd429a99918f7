package cpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// Local memory: a thread's, as on a GPU; what a gang of several blocks may have; and what all cores together may hold.
const (
	maxLocalBytes = 512 << 10
	maxGangLocal  = 16 << 20
	maxHostLocal  = 256 << 20
)

// kernel is a lowered kernel with the variables that it names. It is lower's Linker.
type kernel struct {
	module   *module
	function *ptx.Function
	program  *lower.Program
	// near has a region for each near window. Only those of constants have data yet.
	near   []*region
	placed map[*ptx.Variable]*region
	pools  map[ptx.Space]*region
	// dynamic is the one region that all .extern .shared arrays name.
	dynamic      *region
	staticShared int64
	localBytes   int64
	largestLocal ptx.Variable
	prices       *model.Kernel
}

func (mod *module) kernel(name string) (*kernel, error) {
	if k := mod.kernels[name]; k != nil {
		return k, nil
	}
	f := mod.syntax.Function(name)
	if f == nil || !f.Kernel || !f.Defined {
		return nil, report.Rejectf(report.InvalidEntry, report.KindName, 0, "there is no kernel named %.80q", name)
	}
	k := &kernel{
		module: mod, function: f, staticShared: mod.syntax.StaticShared(f),
		near: slices.Concat([]*region{nil}, mod.constants), placed: map[*ptx.Variable]*region{}, pools: map[ptx.Space]*region{},
	}
	var err error
	if k.program, err = lower.Kernel(mod.syntax, f, k); err != nil {
		return nil, mod.refusal(err)
	}
	if f.Clustered {
		line := mod.ownLine(f.Line)
		if line == 0 && len(f.Body) > 0 {
			line = mod.line(lower.Origin{Function: f})
		}
		return nil, mod.lacks(line, "clusters of blocks")
	}
	k.prices = model.PriceKernel(f, k.program)
	mod.kernels[name] = k
	return k, nil
}

// Address gives a variable its place when it is first named.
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
		return 0, errors.New("a kernel with so many parameters and variables")
	}
	if k.localBytes > maxLocalBytes {
		return 0, fmt.Errorf("more than %d bytes of local memory in a thread, which is also a GPU's limit", maxLocalBytes)
	}
	return r.start, nil
}

func (k *kernel) place(v *ptx.Variable) (r *region) {
	own := func(v *ptx.Variable) *region {
		k.near = append(k.near, &region{space: v.Space, variable: v, start: nearWindows.start(len(k.near)), size: uint64(v.Bytes())})
		return k.near[len(k.near)-1]
	}
	switch {
	case len(k.near) < ownWindows || v.KernelParameter || v.Extern:
		r = own(v)
	case k.pools[v.Space] == nil:
		k.pools[v.Space] = own(poolVariable(v.Space))
		fallthrough
	default:
		r = k.pools[v.Space].adopt(v)
	}
	k.placed[v], r.shape = r, k.module.shapeOf(v)
	if v.Space == ptx.Shared && v.Extern {
		k.dynamic = r
	}
	if v.Space == ptx.Local {
		if k.localBytes += v.Bytes(); v.Bytes() > k.largestLocal.Bytes() {
			k.largestLocal = *v
		}
	}
	return r
}

// fitLocal returns how many times the local memory of so many threads fits the bytes, and at least 1.
func (k *kernel) fitLocal(threads, bytes int64) int64 {
	return max(bytes/max(k.localBytes*threads, 1), 1)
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
