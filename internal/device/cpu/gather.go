package cpu

import (
	"math"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device/cpu/simd"
)

// fewLanes are sooner visited one by one than handled in loops.
const fewLanes = 2

// findOffsets checks the addresses of the active lanes together, and returns where each lane
// of the span finds its element in the step's data. The others get a place that is safe to read.
// It returns nil if some lane is wrong or in another region than the first, or if there are few.
func (m *machine) findOffsets(s *step) []uint32 {
	if m.count <= fewLanes {
		return nil
	}
	if first := s.address(m.firstActive()); first-s.start >= s.limit && !m.retarget(s, first) {
		return nil
	}
	m.spent += locateCharge + int64(m.chunks/writtenChunks)
	from, to := m.span()
	offsets := m.offsets[from:to]
	largest, low, high := m.loops.Locate.For(s.a.wide)(&offsets[0], m.activeOf(s.a), s.offset-s.start)
	if uint64(largest) >= s.limit || (uint64(low)|s.start)&(s.bytes-1) != 0 || s.addressMask > math.MaxUint32 && (high != 0 || !s.a.wide) {
		return nil
	}
	m.countOffsets(s)
	if s.limit > cachedBytes {
		// The first warp stands for all.
		m.spent += int64(leaps(offsets[:min(len(offsets), warpLanes)]) * m.count / warpLanes)
	}
	switch {
	case s.local:
		m.interleave(offsets)
	case s.shared && m.sharedStride != 0:
		own := simd.InOrder(unsafe.Pointer(&offsets[0]), false)
		m.combine(simd.AddInt32, own.Data, m.chunks, own, simd.InOrder(unsafe.Pointer(&m.copyOffsets[from]), false))
	}
	return offsets
}

// countOffsets shows the model the first active warp, which stands for all.
func (m *machine) countOffsets(s *step) {
	first, addresses := m.firstActive(), m.scratch[0]
	m.places = m.places[:0]
	for lane := first; lane < int(m.warpEnd[first]); lane++ {
		if m.active.has(lane) {
			addresses[lane] = s.start + uint64(m.offsets[lane])
			m.places = append(m.places, place{lane: int32(lane)})
		}
	}
	m.countLanes(s, addresses)
}

// elementBase returns what the offsets count from for a part of the access that starts at the given byte.
func (m *machine) elementBase(s *step, start int) unsafe.Pointer {
	return m.placeIn(s.data, s.local, false, 0, 0).byteAt(start)
}

// gather loads from any addresses.
func (m *machine) gather(s *step) {
	offsets := m.findOffsets(s)
	if offsets == nil {
		m.loadLanes(s)
		return
	}
	for i, dst := range s.dsts {
		landing := m.inSpan(m.landing(s), s.size == simd.Double)
		if s.local && s.size == simd.Double {
			low, high := unsafe.Pointer(&m.mergeRoom[0][0]), unsafe.Pointer(&m.mergeRoom[1][0])
			m.fetchActive(simd.Word, low, m.elementBase(s, i<<s.size), offsets)
			m.fetchActive(simd.Word, high, m.elementBase(s, i<<s.size+wordBytes), offsets)
			m.combine(simd.JoinWords, landing, m.chunks, simd.InOrder(low, false), simd.InOrder(high, false))
		} else {
			m.fetchActive(s.size, landing, m.elementBase(s, i<<s.size), offsets)
		}
		m.extend(s, dst, m.firstChunk, m.chunks)
		m.setDense(dst, m.plain)
	}
}

func (m *machine) fetchActive(size simd.Size, dst, src unsafe.Pointer, offsets []uint32) {
	// Picking a lane out of a mask costs about as much as this many loads.
	const picking = 3
	m.spent += loopCharge + int64(min(picking*m.count, len(offsets))/gatheredLanes)
	if picking*m.count < len(offsets) {
		m.loops.Gathers[size](m.activeIn(simd.InOrder(dst, size == simd.Double)), src, &offsets[0])
	} else {
		m.loops.Fetches[size][simd.Scattered](dst, src, &offsets[0], m.chunks)
	}
}

// scatter stores at any addresses.
func (m *machine) scatter(s *step) {
	offsets := m.findOffsets(s)
	if offsets == nil {
		m.storeLanes(s)
		return
	}
	put := func(size simd.Size, start int, values *simd.Masked) {
		m.spent += loopCharge + int64(m.count/scatteredLanes)
		m.loops.Stores[size][simd.Scattered](m.elementBase(s, start), &offsets[0], values)
	}
	for i, src := range s.srcs[1:] {
		if s.local && s.size == simd.Double {
			whole := m.activeOf(src).Source
			put(simd.Word, i<<s.size, m.wordOf(whole, simd.LowWord))
			put(simd.Word, i<<s.size+wordBytes, m.wordOf(whole, simd.HighWord))
		} else {
			put(s.size, i<<s.size, m.elementsOf(s, src))
		}
	}
}
