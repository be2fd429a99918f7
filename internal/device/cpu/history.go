package cpu

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// history is which words of a region have ever been written. It lasts from one of a program's launches to the next.
type history struct {
	written []uint64
	// blind says that the region has been written unseen, so that all of it counts as written.
	blind atomic.Bool
}

func newHistory(bytes uint64) *history {
	return &history{written: make([]uint64, divideUp(int64(bytes), pageWords*wordBytes)*pageWords/64)}
}

// blindHistory is for memory that starts with a value, or that the host writes too.
func blindHistory() *history {
	h := &history{}
	h.lose()
	return h
}

// lose gives up. The history may be nil.
func (h *history) lose() {
	if h != nil && !h.blind.Load() {
		h.blind.Store(true)
	}
}

func (h *history) holds(word uint64) bool {
	return h.blind.Load() || h.written[word/64]>>(word%64)&1 != 0
}

// span visits the parts of the bitmap that have the words which some bytes touch.
func (h *history) span(offset, bytes uint64, visit func(part *uint64, words uint64)) {
	for word, end := offset/wordBytes, (offset+bytes+wordBytes-1)/wordBytes; word < end; word = word&^63 + 64 {
		visit(&h.written[word/64], ^uint64(0)>>(64-min(end-word, 64))<<(word%64))
	}
}

// note records a write by the host.
func (h *history) note(offset, bytes uint64) {
	if !h.blind.Load() {
		h.span(offset, bytes, func(part *uint64, words uint64) { *part |= words })
	}
}

// holdsNone reports whether nothing has written any of the bytes.
func (h *history) holdsNone(offset, bytes uint64) bool {
	if h.blind.Load() {
		return false
	}
	var written int
	h.span(offset, bytes, func(part *uint64, words uint64) { written += bits.OnesCount64(*part & words) })
	return written == 0
}

// recall tells a page that has just got its records what earlier launches and the host wrote.
func (h *history) recall(p *page, firstWord uint64) {
	for word := range p.states {
		if h.holds(firstWord + uint64(word)) {
			p.states[word] = allBytes
		}
	}
}

// absorb adds what a launch wrote.
func (h *history) absorb(s *shadow) {
	if h.blind.Load() {
		return
	}
	for i := range s.pages {
		p, written := &s.pages[i], h.written[i*pageWords/64:]
		for part, stored := range p.stored {
			written[part] |= stored
		}
		if p.records == nil {
			continue
		}
		for word, state := range p.states {
			written[word/64] |= truth(state&allBytes != 0) << (word % 64)
		}
	}
}

// alike returns how many lanes of a run of stores do as the first does, and whether that is to store what was written there before.
// Such a store races with nothing, and a brief page would take it for a change.
func (h *history) alike(offset uint64, data unsafe.Pointer, bytes uint64, values [][]uint64, lane, count int) (alike int, same bool) {
	keeps := func(i int) bool {
		at, value := unsafe.Add(data, uint64(i)*bytes), values[0][lane+i]
		if bytes == wordBytes {
			return *(*uint32)(at) == uint32(value) && h.holds(offset/wordBytes+uint64(i))
		}
		return *(*uint64)(at) == value && (bytes == 8 || (*[2]uint64)(at)[1] == values[1][lane+i]) && h.holds((offset+uint64(i)*bytes)/wordBytes)
	}
	for alike, same = 1, keeps(0); alike < count && keeps(alike) == same; {
		alike++
	}
	return alike, same
}
