package lower

import (
	"math"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/device/cpu/tensor"
	"github.com/warpcup/warpcup/internal/ptx"
)

// hiding finds the values in which a NaN might never show in the output. Its flows lead back, from results to their sources.
type hiding struct {
	flows
	// hidden has the slots that an op may swallow.
	hidden []Slot
	// floats and bits are two more slots, for what is stored outside global memory as a floating-point type and as any other.
	floats, bits Slot
}

// findHiding marks the reads whose value, if it is a NaN, can be used and yet leave no NaN behind.
func findHiding(p *Program) {
	count := Slot(len(p.Registers))
	h := &hiding{flows: make(flows, count+2), floats: count, bits: count + 1}
	for _, block := range p.Blocks {
		for i := range block.Ops {
			h.note(&block.Ops[i])
		}
		for _, slot := range block.exitOperands() {
			h.hidden = append(h.hidden, *slot)
		}
	}
	hidden := h.reached(h.hidden)
	for op := range p.ops {
		op.Hides = op.Kind == Atomic && !op.keepsNaN(1) || slices.ContainsFunc(h.results(op), func(slot Slot) bool { return hidden[slot] })
	}
}

// results returns where an op's values go.
func (h *hiding) results(op *Op) []Slot {
	switch {
	case op.Kind != Store && op.Kind != Atomic || op.Space == ptx.Global:
		return op.Dst
	case op.Type.Float():
		return append(slices.Clone(op.Dst), h.floats)
	}
	return append(slices.Clone(op.Dst), h.bits)
}

func (h *hiding) note(op *Op) {
	var kept []Slot
	for i, slot := range op.Src {
		if op.keepsNaN(i) {
			kept = append(kept, slot)
		} else {
			h.hidden = append(h.hidden, slot)
		}
	}
	if (op.Kind == Load || op.Kind == Atomic) && (op.Space == ptx.Shared || op.Space == ptx.Local || op.Space == Generic) {
		// A ticket or an index in shared memory is taken not to be one of the floats that are stored there.
		if kept = append(kept, h.bits); op.Type.Kind != 'u' && op.Type.Kind != 's' {
			kept = append(kept, h.floats)
		}
	}
	for _, slot := range h.results(op) {
		h.add(slot, kept...)
	}
}

// keepsNaN reports whether a NaN in a source is either left unused or gives a NaN.
func (op *Op) keepsNaN(source int) bool {
	switch op.Kind {
	case Compute:
		if op.copies() {
			return op.Row.Sources[source] != isa.Pred
		}
		return op.Row.Sources[source].Float() && givesNaN(op.Row.Eval, source, op.Row.Result)
	case Store:
		return source > 0
	case Atomic:
		return source > 0 && op.MBarrier == 0 && givesNaN(op.Update, 1, op.Type)
	case Exchange:
		return source == 0 && op.Mode.Shuffles()
	case Collective:
		return slices.Contains([]tensor.Type{"", tensor.F16, tensor.BF16, tensor.TF32, tensor.F64, tensor.E4M3, tensor.E5M2}, op.Matrix.Input)
	default:
		return false
	}
}

// givesNaN tries a function with all ones, which is a NaN of every type, in one source and zeros in the others.
func givesNaN(eval isa.Eval, source int, result isa.Type) bool {
	if !result.Float() {
		return false
	}
	var sources [3]uint64
	sources[source] = math.MaxUint64
	value, element := eval(sources[0], sources[1], sources[2]), result.Element()
	isNaN := func(bits uint64) bool { return math.IsNaN(element.Decode(element.Extend(bits))) }
	return isNaN(value) || result.Paired() && isNaN(value>>element.Bits)
}
