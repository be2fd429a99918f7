package cpu

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/simd"
	"github.com/warpcup/warpcup/internal/device/cpu/tensor"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	warpChunks = warpLanes / simd.Chunk
	// chargedNanoseconds of a collective's work cost one warp instruction.
	chargedNanoseconds = 3
	// stagingCharge is for bringing one register of a warp to a collective, or back.
	stagingCharge = 2
)

// tensorCore is the room for ops on whole warps, which is made when the first one runs.
type tensorCore struct {
	unit         *tensor.Unit
	narrowStages stages[uint32]
	wideStages   stages[uint64]
}

// stages hold one warp's sources, and the results of all warps, which may share the sources' slots.
type stages[T uint32 | uint64] struct {
	sources  []*[warpLanes]T
	results  [][]T
	src, dst []*[warpLanes]T
}

func (m *machine) collective(s *step) {
	if m.requireWholeWarps(s); m.count == 0 {
		return
	}
	if m.unit == nil {
		m.unit = &tensor.Unit{Portable: m.module.device.config.Portable}
	}
	op := s.op.Matrix
	m.unit.ExtraWork = 0
	switch {
	case op.Narrow != nil:
		m.narrowStages.apply(m, s, op.Narrow)
	case op.Wide != nil:
		m.wideStages.apply(m, s, op.Wide)
	}
	m.spent += (m.warps*op.Work+m.unit.ExtraWork)/chargedNanoseconds + m.warps*int64(len(s.srcs)+len(s.dsts))*stagingCharge
}

func (m *machine) requireWholeWarps(s *step) {
	if m.activeInWholeWarps() {
		return
	}
	for lane := range m.active.lanes {
		present := m.active.warp(lane)
		if present == math.MaxUint32 {
			continue
		}
		name, _ := s.op.Origin.Instruction().Mnemonic()
		advice := "let all 32 reach it, and guard only the loads and stores around it"
		if lane/warpLanes == m.threads/warpLanes && m.threads%warpLanes != 0 {
			advice = "make the number of threads in a block a multiple of 32"
		}
		m.failLane(lane, report.KindBarrier, s.op.Origin,
			"reaches %s with only %d of its warp's 32 threads, but the instruction needs them all; %s", name, bits.OnesCount32(present), advice)
		return
	}
}

func (st *stages[T]) apply(m *machine, s *step, function tensor.Function[T]) {
	for len(st.sources) < len(s.srcs) {
		st.sources, st.src = append(st.sources, new([warpLanes]T)), append(st.src, nil)
	}
	for len(st.results) < len(s.dsts) {
		st.results, st.dst = append(st.results, make([]T, m.lanes)), append(st.dst, nil)
	}
	src, dst := st.src[:len(s.srcs)], st.dst[:len(s.dsts)]
	from, to := m.span()
	for first := from; first < to; first += warpLanes {
		if m.active.warp(first) == 0 {
			continue
		}
		for i, r := range s.srcs {
			src[i] = warpOf(m, r, first, st.sources[i])
		}
		for i := range dst {
			dst[i] = (*[warpLanes]T)(st.results[i][first:])
		}
		function(m.unit, dst, src)
	}
	for i, r := range s.dsts {
		copy(unsafe.Slice((*T)(*m.spareFor(r)), m.lanes)[from:to], st.results[i][from:to])
		m.setDense(r, m.plain)
	}
}

// warpOf returns a register's lanes from the first on, where they lie or else in room.
func warpOf[T uint32 | uint64](m *machine, r *register, first int, room *[warpLanes]T) *[warpLanes]T {
	if r.packing == m.plain {
		return (*[warpLanes]T)(unsafe.Add(r.data, first*r.laneBytes()))
	}
	var source simd.Source
	m.describe(&source, r, first/simd.Chunk, warpChunks, m.scratch[0])
	for i := range warpChunks {
		*(*[simd.Chunk]T)(room[i*simd.Chunk:]) = *simd.ChunkOf[T](&source, i)
	}
	return room
}

// matrixAlignment returns the advice for a misaligned access that is part of a matrix instruction, or "".
func matrixAlignment(op *lower.Op) string {
	switch name, _ := op.Origin.Instruction().Mnemonic(); name {
	case "ldmatrix", "stmatrix":
		return name + " needs every row at a multiple of 16 bytes, so pad rows by 8 halves and not by fewer"
	case "wmma":
		return "wmma needs a matrix that starts at a multiple of 32 bytes, and a stride that is a multiple of 16 bytes"
	}
	return ""
}
