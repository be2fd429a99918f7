package cpu

import (
	"unsafe"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// together reports whether a step's first source is in the same window in all lanes.
func (s *step) together() bool {
	return !s.a.dense() && (s.a.pattern == nil || s.a.pattern.reach < nearWindows.unit())
}

// aimWatch turns the watch to the region around an address, and reports whether the access is inside it.
func (m *machine) aimWatch(s *step, address uint64) bool {
	w := s.watch
	r, start := m.locate(s.op.Space, address)
	if r == nil || r.size < s.bytes {
		w.size, w.shadow = 0, nil
		return false
	}
	w.start, w.size, w.region, w.shared, w.shadow = start, r.size-s.bytes+1, r, r.space == ptx.Shared, nil
	switch {
	case w.shared:
		if m.shadows[r] == nil {
			m.shadows[r] = newShadow(uint64(len(r.data)), r.variable != lower.Reserved)
		}
		w.shadow = m.shadows[r]
	case r.space == ptx.Global && !r.about.Input:
		w.shadow = m.inquiry.shadowOf(r)
	}
	return address-w.start < w.size
}

// wordsLeft returns what the watch draws on where it is aimed, or nil if it always checks there.
func (m *machine) wordsLeft(w *watch) *int64 {
	switch {
	case w.shared:
		return &m.sharedLeft
	case w.op.Kind == lower.Store || w.op.Overwrites:
		return nil
	}
	return &m.globalLeft
}

// inspect checks an access before it is made. Lanes that go astray are left to the access itself.
func (m *machine) inspect(s *step) {
	w := s.watch
	first := s.address(m.active.next(0))
	if first-w.start >= w.size && !m.aimWatch(s, first) {
		return
	}
	// Only a store must be seen in every lane, or its word would seem unwritten.
	left := m.wordsLeft(w)
	alike := s.op.Kind == lower.Load || s.op.Space == ptx.Shared || s.together() || left == &m.globalLeft
	if alike && (w.shadow == nil || left != nil && *left <= 0) {
		return
	}
	if last := &w.last; !s.a.dense() && !w.shared && !m.twins {
		if last.term == s.a.term && last.epoch == m.epoch && last.at == m.now && last.lanes == m.active {
			return
		}
		last.term, last.epoch, last.at, last.lanes = s.a.term, m.epoch, m.now, m.active
	}
	m.inspectLanes(s, m.spokesmenOf(s))
}

// storedValues returns each lane's words of a plain store, the first in the lowest bits of the first slice, two to a slice.
func (m *machine) storedValues(s *step) [][]uint64 {
	for len(m.stored) < vectorBytes/8 {
		m.stored = append(m.stored, make([]uint64, m.lanes))
	}
	from, to := m.span()
	bits := int(s.op.Type.Bits)
	for i, src := range s.srcs[1:] {
		values, packed, shift := m.values(src, 1)[from:to], m.stored[i*bits/64][from:to], uint(i*bits%64)
		if shift == 0 {
			copy(packed, values)
			continue
		}
		for lane, value := range values {
			packed[lane] = packed[lane]&(1<<shift-1) | value<<shift
		}
	}
	return m.stored
}

// put makes a lane's plain store. The step itself makes it again, but another core may compare its own value with it before then.
func put(at unsafe.Pointer, bytes uint64, values [][]uint64, lane int) {
	switch value := values[0][lane]; bytes {
	case 4:
		*(*uint32)(at) = uint32(value)
	case 1:
		*(*uint8)(at) = uint8(value)
	case 2:
		*(*uint16)(at) = uint16(value)
	case 8:
		*(*uint64)(at) = value
	default:
		*(*[2]uint64)(at) = [2]uint64{value, values[1][lane]}
	}
}

func (m *machine) inspectLanes(s *step, lanes *mask) {
	w, addresses := s.watch, m.values(s.a, 0)
	var values [][]uint64
	if s.op.Kind == lower.Store && !s.op.Strong {
		values = m.storedValues(s)
	}
	var locked *page
	var checked int64
	for lane := lanes.next(0); lane < maxLanes; lane = lanes.next(lane + 1) {
		address := (addresses[lane] + s.offset) & s.addressMask
		if address-w.start >= w.size {
			if m.spent += scheduleCharge; !m.aimWatch(s, address) {
				continue
			}
		}
		if w.shadow == nil || address&(s.bytes-1) != 0 || w.shared && m.sharedLeft <= 0 {
			continue
		}
		at, epoch := address-w.start, m.inquiry.launches
		if w.shared {
			at, epoch = at+uint64(int(m.laneBlocks[lane])*m.sharedStride), m.epoch
		}
		p := &w.shadow.pages[at/wordBytes/pageWords]
		if p != locked && !w.shared {
			if locked != nil {
				locked.mutex.Unlock()
				m.spent += leapCharge * int64(truth(w.size > cachedBytes))
			}
			locked = p
			p.mutex.Lock()
		}
		if p.epoch != epoch {
			p.renew(epoch, w.shared)
		}
		word, data := int(at/wordBytes%pageWords), unsafe.Pointer(&w.region.data[at])
		access := stamp{m.serial, m.now, w.site<<siteShift | uint32(lane)<<laneShift | (1<<min(s.bytes, wordBytes)-1)<<(at%wordBytes)}
		count := 1
		if values != nil && !w.shared && s.bytes >= wordBytes {
			count = runLength(lanes, addresses[lane:], lane, s.bytes, min(w.size-1-at, pageWords*wordBytes-1-at%(pageWords*wordBytes)))
			if h := w.region.history; h != nil && p.records == nil {
				var same bool
				if count, same = h.alike(at, data, s.bytes, values, lane, count); same {
					checked, lane = checked+int64(count), lane+count-1
					continue
				}
			}
			if p.claim(run{access, uint8(word), uint8(count), uint8(s.bytes / wordBytes)}) {
				for i := range count {
					put(unsafe.Add(data, uint64(i)*s.bytes), s.bytes, values, lane+i)
				}
				checked, lane = checked+int64(count), lane+count-1
				continue
			}
		}
		if p.records == nil && (w.shared || m.inquiry.expanded.Add(1) <= maxExpanded/m.inquiry.thrift) {
			if p.expand(min(w.shadow.words, pageWords)); w.region.history != nil {
				w.region.history.recall(p, at/wordBytes-uint64(word))
			}
		}
		if p.records != nil {
			m.checkLanes(s, spot{p.records, word, address - w.start}, access, count, data, values)
		} else if s.op.Kind != lower.Load {
			w.region.history.lose()
		}
		checked, lane = checked+int64(count), lane+count-1
	}
	if locked != nil {
		locked.mutex.Unlock()
		m.readGlobal = true
	}
	words := checked * int64(divideUp(int(s.bytes), wordBytes))
	if left := m.wordsLeft(w); left != nil {
		*left -= words
	}
	m.spent += words*watchCharge + int64(m.chunks)
}

// runLength returns how many lanes from one on have addresses that follow one another, no further than room from the first.
func runLength(lanes *mask, addresses []uint64, first int, bytes, room uint64) int {
	const longest = 128
	count := 1
	for most := min(longest, len(addresses), int(room/bytes)+1); count < most; count++ {
		if addresses[count]-addresses[count-1] != bytes || !lanes.has(first+count) {
			break
		}
	}
	return count
}

// checkLanes checks the accesses of a run of lanes, word by word.
func (m *machine) checkLanes(s *step, at spot, access stamp, count int, data unsafe.Pointer, values [][]uint64) {
	w := s.watch
	// All of a gang's accesses before its last barrier are settled, unless they may be another block's.
	met := m.blocksMet
	if m.gangBlocks > 1 && !w.shared {
		met = 0
	}
	for range count {
		// The words before the store and after it differ in these bits.
		var changes [vectorBytes / wordBytes]uint32
		if values != nil {
			words := unsafe.Slice((*uint32)(unsafe.Add(data, -int(at.offset%wordBytes))), (s.bytes+wordBytes-1)/wordBytes)
			for i := range words {
				changes[i] ^= words[i]
			}
			put(data, s.bytes, values, access.lane())
			for i := range words {
				changes[i] ^= words[i]
			}
		}
		for i := 0; uint64(i)*wordBytes < s.bytes; i++ {
			switch {
			case values != nil:
				m.checkStore(w, at, access, met, changes[i] != 0)
			case s.op.Kind == lower.Load:
				m.checkLoad(w, at, access, met)
			default:
				m.checkAtomic(w, at, access)
			}
			at.word, at.offset = at.word+1, at.offset+wordBytes
		}
		access.what, data = access.what+1<<laneShift, unsafe.Add(data, s.bytes*truth(count > 1))
	}
}
