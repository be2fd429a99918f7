package isa

import "math"

// Atomic returns the new contents of memory after an atomic operation such as
// "add", as a function of the old contents and the operands; or nil. In global
// memory the sum of f32s flushes subnormals.
func Atomic(operation string, t Type, global bool) Eval {
	isHalf := t.Element() == F16 || t.Element() == BF16
	switch {
	case operation == "cas" && t.Kind == 'b' && t.Bits >= 16:
		return t.swapIfEqual
	case !isHalf && (t.Bits < 32 || t.Paired()):
		return nil
	case operation == "add" && t == F32 && global:
		return Lookup("add.ftz.f32").Eval
	case operation == "add" && t == F64:
		return sumOfDoubles(global)
	case operation == "exch" && t.Kind == 'b':
		return func(_, b, _ uint64) uint64 { return b }
	case operation == "inc" && t == U32:
		return increment
	case operation == "dec" && t == U32:
		return decrement
	case operation == "add", operation == "and", operation == "or", operation == "xor",
		(isHalf || !t.Float()) && (operation == "min" || operation == "max"):
		if row := Lookup(operation + "." + t.String()); row != nil {
			return row.Eval
		}
	}
	return nil
}

// sumOfDoubles passes a NaN on: in global memory the operand's first and as it is, in shared memory the old one's first and quiet.
func sumOfDoubles(global bool) Eval {
	add := Lookup("add.f64").Eval
	return func(old, b, _ uint64) uint64 {
		order, mark := [2]uint64{b, old}, uint64(0)
		if !global {
			order, mark = [2]uint64{old, b}, quietBit
		}
		for _, v := range order {
			if math.IsNaN(math.Float64frombits(v)) {
				return v | mark
			}
		}
		return add(old, b, 0)
	}
}

func (t Type) swapIfEqual(old, expected, replacement uint64) uint64 {
	if t.Extend(old) == t.Extend(expected) {
		return replacement
	}
	return old
}

func increment(old, bound, _ uint64) uint64 {
	if uint32(old) >= uint32(bound) {
		return 0
	}
	return old + 1
}

func decrement(old, bound, _ uint64) uint64 {
	if old == 0 || uint32(old) > uint32(bound) {
		return bound
	}
	return old - 1
}
