package cpu

import (
	"cmp"
	"fmt"
	"math"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

var verbs = map[lower.Kind]string{lower.Load: "reads", lower.Store: "writes", lower.Atomic: "atomically updates"}

// badAccess says what is wrong with an access.
func (m *machine) badAccess(s *step, lane int, address uint64) *report.Rejection {
	reject := func(verdict report.Verdict, kind report.Kind, format string, args ...any) *report.Rejection {
		return report.Rejectf(verdict, kind, m.module.line(s.op.Origin), "%s %s %s", m.who(lane), verbs[s.op.Kind], fmt.Sprintf(format, args...))
	}
	blamed := m.blame(s.op.Space, address)
	r, offset, bytes := blamed.region, blamed.offset, int64(s.bytes)
	switch {
	case r == nil:
		return reject(report.RuntimeError, report.KindOutOfBounds, "%s at address %#x, %s",
			byteCount(bytes), address, m.nowhere(s.op.Space, address))
	case r.storage != "" && r.data == nil:
		return reject(report.RuntimeError, report.KindHeap, "%s, which cudaFree has released; free it only after the last launch that uses it",
			r.part(offset, bytes))
	case blamed.freed != nil:
		return reject(report.RuntimeError, report.KindHeap, "%s, which was freed%s; free it only once every thread is done with it",
			r.part(offset, bytes), blamed.freed.freedAt)
	case offset < 0:
		return reject(report.RuntimeError, report.KindOutOfBounds, "%s, before the start of %s; check the index for a negative term",
			r.part(offset, bytes), r.counted(offset, bytes))
	case offset > int64(r.size)-bytes:
		if r.variable == nil {
			offset = max(offset, int64(r.size))
		}
		return reject(report.RuntimeError, report.KindOutOfBounds, "%s, past the end of %s; %s",
			r.part(offset, bytes), r.counted(offset, bytes), r.advice(offset))
	case offset%bytes != 0:
		what := r.bytesAt(offset, bytes)
		if r.variable == nil {
			what = fmt.Sprintf("%d bytes at %s (byte %d)", bytes, r.part(offset, bytes), offset)
		}
		return reject(report.RuntimeError, report.KindMisaligned, "%s, which is not a multiple of %d bytes from the start; %s",
			what, bytes, alignmentAdvice(s.op))
	case r.space == ptx.Global:
		return reject(report.WrongAnswer, report.KindInputModified, "%s, but %s is an input and must be left as it is; "+
			"write only to the output, and check the order of the kernel's parameters", r.part(offset, bytes), r.about.Name)
	}
	return reject(report.RuntimeError, report.KindOutOfBounds, "%s, which .%s memory does not allow; use a shared or a global variable",
		r.part(offset, bytes), r.space)
}

func (m *machine) nowhere(space ptx.Space, address uint64) string {
	if lower.MayBeGlobal(space) {
		if r, start := m.locate(ptx.Shared, address); r != nil && address-start < r.size {
			return fmt.Sprintf("which is in no buffer, but is an address of %s in .shared; use ld.shared and st.shared, "+
				"or make it generic with cvta.shared", r.name())
		}
		if d := m.module.device; d.arena.has(address) {
			return "which is in no allocation; check the index, and that the managed or pinned memory has not been freed"
		} else if d.lasting && address > math.MaxUint32 && address < hostAddresses {
			return "which is in the host's memory; give the kernel a pointer from cudaMalloc or cudaMallocManaged, and copy the data there"
		}
		if address < heapBytes && m.module.syntax.Function("malloc") != nil {
			return "which is in no buffer but at or near null; check the pointer, and that malloc or new succeeded: " +
				"they give null when the heap of 8 MiB is full"
		}
		return "which is in no buffer; check that the pointer comes from a parameter, and that the index is in range"
	}
	return fmt.Sprintf("which is in no .%s variable; check the index, and that the address is one of that space and not a generic one", space)
}

func alignmentAdvice(op *lower.Op) string {
	if advice := matrixAlignment(op); advice != "" {
		return advice
	}
	if op.Count > 1 {
		return fmt.Sprintf("a vector of %d needs an index and a row length that are multiples of %d, so use single elements elsewhere",
			op.Count, op.Count)
	}
	return "check that the index is multiplied by the size of an element"
}

// wrapped reports whether an allocation's element at the offset has a 32-bit index that is a little below zero when read as signed.
func (r *region) wrapped(offset int64) bool {
	short := r.about.ElementBytes<<32 - offset
	return short > 0 && short <= int64(r.size)
}

func (r *region) advice(offset int64) string {
	switch {
	case r.variable == nil && r.wrapped(offset):
		return fmt.Sprintf("as a signed number the index is %d, so check for an unsigned one that goes below zero",
			int32(offset/r.about.ElementBytes))
	case r.storage != "" || r.about.Scratch:
		allocator := cmp.Or(r.storage, device.OnDevice)
		return "check the index, that a guard stops the threads that lie beyond the data, and that " + string(allocator) + " was given bytes"
	case r.variable == nil:
		return "check the index, and that a guard stops the threads that lie beyond the data"
	case r.start >= heapStart:
		return "check the index, and that the size given to malloc is in bytes"
	case r.space == ptx.Shared && r.variable.Extern:
		return "check the index, and that the launch asks for enough dynamic shared memory (shared=, or the third value in <<<>>>)"
	case r.space == ptx.Shared:
		return "check the index and that the block is no larger than the array"
	}
	return "check the index against the array's length"
}
