package cpu

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/simd"
	"github.com/warpcup/warpcup/internal/ptx"
)

// aim is what a step that accesses memory knows of its access, and of the region that it reached last.
type aim struct {
	// An access at an address from start to below start+limit is in bounds and permitted.
	start, limit uint64
	data         unsafe.Pointer
	// These tell the region's space without a comparison of names.
	shared, local, global bool
	size                  simd.Size
	// signExtension fills a narrow lane from a smaller signed element.
	signExtension simd.Op
	// addressMask cuts an address to the width that its space has.
	addressMask uint64
	offset      uint64
	bytes       uint64
}

func (m *machine) bindAccess(s *step) {
	op := s.op
	s.bytes = uint64(op.Type.Bytes() * op.Count)
	s.offset = uint64(op.Offset)
	s.addressMask = math.MaxUint32
	if lower.MayBeGlobal(op.Space) {
		s.addressMask = math.MaxUint64
	}
	s.size = simd.Size(min(bits.TrailingZeros(uint(op.Type.Bytes())), int(simd.Double)))
	if op.Type.Signed() {
		s.signExtension = [...]simd.Op{simd.Byte: simd.ExtendS8, simd.Half: simd.ExtendS16, simd.Double: simd.None}[s.size]
	}
}

// address returns where a lane's access starts.
func (s *step) address(lane int) uint64 { return (s.a.lane(lane) + s.offset) & s.addressMask }

// locate returns the region around an address in a space, or nil, and where the region starts in that space.
func (m *machine) locate(space ptx.Space, address uint64) (r *region, start uint64) {
	switch {
	case space == ptx.Global, space == lower.Generic && address-nearInGeneric > math.MaxUint32:
		r = m.module.device.around(address)
	case space == lower.Generic:
		start = nearInGeneric
		fallthrough
	default:
		if window := nearWindows.of(address - start); window < len(m.regions) {
			r = m.regions[window]
		}
	}
	if r == nil || space != lower.Generic && space != r.space {
		return nil, 0
	}
	return r, start + r.start
}

func (m *machine) permits(op *lower.Op, r *region) bool {
	switch {
	case op.Kind == lower.Load:
		return true
	case r.space == ptx.Local:
		return op.Kind == lower.Store
	}
	return r.space == ptx.Shared || r.space == ptx.Global && (!m.timed || !r.about.Input)
}

// retarget aims the step at the region around the address, and reports whether the access is inside it and permitted.
func (m *machine) retarget(s *step, address uint64) bool {
	r, start := m.locate(s.op.Space, address)
	if r == nil || r.size < s.bytes || !m.permits(s.op, r) {
		return false
	}
	if !m.watched && s.op.Kind != lower.Load {
		r.history.lose()
	}
	s.start, s.limit, s.data = start, r.size-s.bytes+1, unsafe.Pointer(&r.data[0])
	s.shared, s.local, s.global = r.space == ptx.Shared, r.space == ptx.Local, r.space == ptx.Global
	return address-s.start < s.limit
}

// reach checks the addresses of all lanes at once, and returns the offset of the
// lowest in the step's region. If it fails, the active lanes may still be right.
func (m *machine) reach(s *step) (offset uint64, ok bool) {
	if s.a.dense() {
		return 0, false
	}
	lowest := s.a.base + s.offset
	var reach, lowBits uint64
	if p := s.a.pattern; p != nil {
		lowest += uint64(p.least)
		reach, lowBits = p.reach, p.bits
	}
	lowest &= s.addressMask
	if lowest-s.start >= s.limit && !m.retarget(s, lowest) {
		return 0, false
	}
	offset = lowest - s.start
	return offset, reach < s.limit-offset && (lowest|lowBits)&(s.bytes-1) == 0
}

// sparse is how many loads of a layout cost as much as gathering for one active lane.
const sparse = 8

func (m *machine) load(s *step) {
	offset, ok := m.reach(s)
	p, at := s.a.pattern, offset
	if m.sharedStride != 0 && ok && s.shared {
		p, at = m.inCopies(p, offset)
	}
	switch {
	case ok && s.local && p == nil && s.size >= simd.Word:
		m.loadLocal(s, offset)
	case !ok || s.local:
		m.gather(s)
	case p == nil:
		m.countPattern(s, offset)
		m.spent += loopCharge
		from := place{at: unsafe.Add(s.data, at), stride: wordBytes}
		for i, dst := range s.dsts {
			m.setTerm(dst, term{base: from.read(s.op.Type, i)})
		}
	default:
		l := m.layoutOf(p, s.size)
		if l.loads > sparse*m.count {
			m.gather(s)
			return
		}
		m.countPattern(s, offset)
		m.spent += int64(l.leaps / distantLanes)
		for i, dst := range s.dsts {
			m.spent += loopCharge + int64(l.loads/gatheredLanes)
			l.fetch(m.landing(s), unsafe.Add(s.data, int(at)+i<<s.size), &l.offsets[0], l.packing.chunks)
			if s.signExtension != simd.None || dst.wide != (s.size == simd.Double) {
				m.extend(s, dst, 0, l.packing.chunks)
			}
			m.setDense(dst, l.packing)
		}
	}
}

// landing returns the spare storage that has the width of the step's elements.
func (m *machine) landing(s *step) unsafe.Pointer { return m.spare[s.size/simd.Double&1] }

// extend turns some chunks of elements that have landed into what the register takes, in its spare storage.
func (m *machine) extend(s *step, dst *register, first, chunks int) {
	narrow := unsafe.Add(m.spare[0], first*simd.Chunk*4)
	if s.signExtension != simd.None {
		m.apply(s.signExtension, narrow, chunks, simd.InOrder(narrow, false))
	}
	if dst.wide && s.size != simd.Double {
		op := simd.ExtendU32
		if s.op.Type.Signed() {
			op = simd.ExtendS32
		}
		m.apply(op, unsafe.Add(m.spare[1], first*simd.Chunk*8), chunks, simd.InOrder(narrow, false))
	}
}

func (m *machine) store(s *step) {
	offset, ok := m.reach(s)
	p, at := s.a.pattern, offset
	if m.sharedStride != 0 && ok && s.shared {
		p, at = m.inCopies(p, offset)
	}
	switch {
	case ok && s.local && p == nil && s.size >= simd.Word:
		m.storeLocal(s, offset)
	case !ok || s.local:
		m.scatter(s)
	case p == nil:
		m.countPattern(s, offset)
		m.spent += loopCharge
		// The last lane wins, as at any other addresses.
		last := m.firstChunk + m.chunks - 1
		lane := last*simd.Chunk + bits.Len8(m.active.chunk(last)) - 1
		to := place{at: unsafe.Add(s.data, at), stride: wordBytes}
		for i, src := range s.srcs[1:] {
			to.write(s.op.Type, i, src.lane(lane))
		}
	default:
		m.countPattern(s, offset)
		l := m.layoutOf(p, s.size)
		m.spent += int64(min(l.leaps, m.count))
		for i, src := range s.srcs[1:] {
			m.spent += loopCharge
			if l.spread != simd.Consecutive || s.size < simd.Word {
				m.spent += int64(m.count / scatteredLanes)
			}
			m.loops.Stores[s.size][l.spread](unsafe.Add(s.data, int(at)+i<<s.size), &l.lanes[m.firstChunk*simd.Chunk], m.elementsOf(s, src))
		}
	}
}

// elementsOf returns the active lanes of a register in the width of the step's elements.
func (m *machine) elementsOf(s *step, src *register) *simd.Masked {
	values := m.activeOf(src)
	if src.wide && s.size != simd.Double {
		return m.wordOf(values.Source, simd.LowWord)
	}
	return values
}

// wordOf returns the low or the high words of the active lanes of a wide source.
func (m *machine) wordOf(wide simd.Source, which simd.Op) *simd.Masked {
	room := unsafe.Pointer(&m.mergeRoom[1][0])
	m.apply(which, room, m.chunks, wide)
	return m.activeIn(simd.InOrder(room, false))
}
