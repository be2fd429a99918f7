package cpu

import (
	"cmp"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// constantBytes is the constant memory that a module may have.
const constantBytes = 64 << 10

// There are too few near windows for every kernel's variables. Those that come after the first
// ownWindows, or constants after ownConstants, lie together in a pool whose bounds alone are checked.
const (
	ownConstants = 256
	ownWindows   = 896
	// maxPoolAlignment keeps padding from growing a pool past its window.
	maxPoolAlignment = 128
)

func poolVariable(space ptx.Space) *ptx.Variable {
	return &ptx.Variable{Name: "the remaining variables", Space: space, Type: "b8"}
}

// adopt grows a pool by a variable, and returns the part that it takes.
func (r *region) adopt(v *ptx.Variable) *region {
	offset := roundUp(r.size, uint64(min(v.Align, maxPoolAlignment)))
	r.size = offset + uint64(v.Bytes())
	return &region{space: r.space, variable: v, start: r.start + offset, size: uint64(v.Bytes())}
}

func (mod *module) placeVariables() error {
	var constant int64
	for _, v := range mod.syntax.Globals {
		r := &region{space: v.Space, variable: v}
		switch {
		case v.Extern:
			continue
		case v.Managed && mod.device.arena.place(r, uint64(v.Bytes())):
			r.history = blindHistory()
		case v.Space == ptx.Global:
			if !mod.device.place(r, v.Bytes()) {
				return report.Rejectf(report.RuntimeError, report.KindLaunch, mod.ownLine(v.Line),
					"the variable %s has %d bytes and the CPU device has %d left; make it smaller",
					sourceName(v), v.Bytes(), memoryBytes-mod.device.used)
			}
		default:
			if constant = v.Place(constant) + v.Bytes(); constant > constantBytes {
				return report.Rejectf(report.CompileError, report.KindCompile, mod.ownLine(v.Line),
					"%s takes constant memory past its limit of %d bytes; move it to global memory", sourceName(v), constantBytes)
			}
			r = mod.placeConstant(v)
		}
		mod.variables[v], r.shape = r, mod.shapeOf(v)
	}
	return nil
}

func (mod *module) placeConstant(v *ptx.Variable) *region {
	own := func(v *ptx.Variable, room uint64) *region {
		r := &region{space: v.Space, variable: v, size: uint64(v.Bytes()), data: alignedBytes(room)}
		mod.constants = append(mod.constants, r)
		r.start = nearWindows.start(len(mod.constants))
		return r
	}
	if len(mod.constants) < ownConstants {
		return own(v, uint64(v.Bytes()))
	}
	if len(mod.constants) == ownConstants {
		own(poolVariable(ptx.Const), constantBytes+maxPoolAlignment)
	}
	pool := mod.constants[ownConstants]
	r := pool.adopt(v)
	r.data = pool.data[r.start-pool.start:][:r.size]
	return r
}

// Reset gives the global variables their initial values again.
func (mod *module) Reset() error {
	named := map[string]*region{}
	for _, v := range mod.syntax.Globals {
		if r := mod.variables[v]; r != nil && named[v.Name] == nil {
			named[v.Name] = r
		}
	}
	for _, v := range mod.syntax.Globals {
		r := mod.variables[v]
		if r == nil {
			continue
		}
		clear(r.data)
		for _, value := range v.Values {
			r.initialise(value.Index, value.Bits)
		}
		for _, pointer := range v.Pointers {
			address, ok := mod.resolve(pointer, cmp.Or(mod.variables[pointer.Inner], named[pointer.Symbol]))
			if !ok {
				return report.Rejectf(report.CompileError, report.KindCompile, mod.ownLine(v.Line),
					"%s starts as the address of %.80s, which is not defined; check the spelling", sourceName(v), pointer.Symbol)
			}
			r.initialise(pointer.Index, ptx.Masked(address, pointer.Mask))
		}
	}
	return nil
}

func (mod *module) resolve(pointer ptx.InitialPointer, target *region) (address uint64, ok bool) {
	if target == nil {
		if f := mod.syntax.Function(pointer.Symbol); f != nil {
			return lower.FunctionAddress(f), true
		}
		return 0, false
	}
	address = target.start + uint64(pointer.Offset)
	if pointer.Generic {
		address += genericShift(target.space)
	}
	return address, true
}

func (r *region) initialise(index int64, bits uint64) {
	width := r.variable.Type.Bytes()
	for i := range min(width, 8) {
		r.data[index*width+i] = byte(bits >> (8 * i))
	}
}
