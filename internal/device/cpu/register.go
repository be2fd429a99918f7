package cpu

import (
	"math"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/simd"
)

// register is a slot's value in every lane. With a packing it is dense and lies
// in data. Otherwise it is the term, which is uniform when it has no pattern.
type register struct {
	term
	packing *packing
	data    unsafe.Pointer
	slot    lower.Slot
	wide    bool
}

// packing says where each chunk of a dense register is stored. Chunks that were
// loaded from the same addresses are stored once.
type packing struct {
	table  *uint32
	chunks int
}

// workspace is the room in which a machine's ops build their results.
type workspace struct {
	// plain is the packing that stores every chunk.
	plain *packing
	// spare is where an op builds a dense result, narrow or wide, before it trades the storage with the register.
	spare    [2]unsafe.Pointer
	operands simd.Operands
	// scratch has room for each source of an op, and result for its value, as one uint64 for each lane.
	scratch [4][]uint64
	result  []uint64
	places  []place
	// mergeRoom is apart from scratch, which an op with several results still needs after it writes the first.
	mergeRoom [2][]uint64
	// ownOperands, repeated and masked serve the loops that the machine runs on its own account.
	ownOperands simd.Operands
	repeated    [simd.Chunk]uint64
	masked      simd.Masked
	truths      mask
	shuffler
	// offsets has each lane's place in the region of an access, and copyOffsets that of its block's copy.
	offsets, copyOffsets []uint32
}

func (m *machine) makeWorkspace() {
	m.plain = &packing{table: simd.InOrder(nil, false).Table, chunks: m.lanes / simd.Chunk}
	m.spare = [2]unsafe.Pointer{m.newStorage(false), m.newStorage(true)}
	for i := range m.scratch {
		m.scratch[i] = make([]uint64, m.lanes)
	}
	m.result = make([]uint64, m.lanes)
	m.mergeRoom = [2][]uint64{make([]uint64, m.lanes), make([]uint64, m.lanes)}
	m.makeShuffler()
	m.offsets, m.copyOffsets = make([]uint32, m.lanes), make([]uint32, m.lanes)
	for lane := range m.copyOffsets {
		m.copyOffsets[lane] = uint32(m.copyOffset(lane))
	}
}

func (r *register) dense() bool { return r.packing != nil }

func (r *register) uniform() bool { return r.packing == nil && r.pattern == nil }

func (r *register) laneBytes() int {
	if r.wide {
		return 8
	}
	return 4
}

func (r *register) truncate(v uint64) uint64 {
	if r.wide {
		return v
	}
	return v & math.MaxUint32
}

func (m *machine) newStorage(wide bool) unsafe.Pointer {
	words := m.lanes / 2
	if wide {
		words = m.lanes
	}
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, words)))
}

func (m *machine) spareFor(r *register) *unsafe.Pointer {
	if r.wide {
		return &m.spare[1]
	}
	return &m.spare[0]
}

// isKept reports whether lanes outside the crew need the register. If not, an op may overwrite all its lanes.
func (m *machine) isKept(r *register) bool {
	return len(m.groups) > 0 && m.kept[r.slot>>6]>>(r.slot&63)&1 != 0
}

// setTerm writes a uniform or patterned value.
func (m *machine) setTerm(r *register, t term) {
	t.base = r.truncate(t.base)
	if m.isKept(r) && (r.dense() || r.term != t) {
		m.merge(r, &register{term: t, wide: r.wide})
		return
	}
	r.term, r.packing = t, nil
}

// setDense writes the value that an op has built in the spare storage.
func (m *machine) setDense(r *register, p *packing) {
	if m.isKept(r) {
		m.merge(r, &register{packing: p, data: *m.spareFor(r), wide: r.wide})
		return
	}
	m.trade(r, p)
}

func (m *machine) trade(r *register, p *packing) {
	spare := m.spareFor(r)
	r.data, *spare = *spare, r.data
	r.pattern, r.packing = nil, p
	if *spare == nil {
		*spare = m.newStorage(r.wide)
	}
}

// setValues writes the active lanes from one uint64 each.
func (m *machine) setValues(r *register, values []uint64) {
	if m.count == 0 {
		return
	}
	op := simd.LowWord
	if r.wide {
		op = simd.Copy64
	}
	m.apply(op, m.inSpan(*m.spareFor(r), r.wide), m.chunks, simd.InOrder(m.inSpan(unsafe.Pointer(&values[0]), true), true))
	m.setDense(r, m.plain)
}

// merge writes the active lanes and leaves the others as they are.
func (m *machine) merge(r, value *register) {
	if m.count == 0 {
		return
	}
	m.spent += loopCharge + m.charge
	if r.packing != m.plain {
		m.unpack(r)
	}
	m.loops.Merge.For(r.wide)(m.inSpan(r.data, r.wide), m.activeOf(value))
}

// unpack makes a register dense, with every chunk stored.
func (m *machine) unpack(r *register) {
	m.spent += loopCharge + m.whole.charge
	var source simd.Source
	m.describe(&source, r, 0, m.plain.chunks, m.mergeRoom[0])
	if r.dense() {
		source.Data = unsafe.Pointer(&m.mergeRoom[0][0])
		bytes := r.packing.chunks * simd.Chunk * r.laneBytes()
		copy(unsafe.Slice((*byte)(source.Data), bytes), unsafe.Slice((*byte)(r.data), bytes))
	}
	if r.data == nil {
		r.data = m.newStorage(r.wide)
	}
	op := simd.Copy32
	if r.wide {
		op = simd.Copy64
	}
	m.apply(op, r.data, m.plain.chunks, source)
	r.pattern, r.packing = nil, m.plain
}

// setResult writes the active lanes of the result, as a uniform value if they are all the same.
func (m *machine) setResult(r *register) {
	first := m.result[m.active.next(0)]
	for lane := range m.active.lanes {
		if m.result[lane] != first {
			m.setValues(r, m.result)
			return
		}
	}
	m.setTerm(r, term{base: first})
}
