package cpu

import (
	"sync"
	"sync/atomic"
)

const (
	pageWords = 256
	// maxShadows bounds the allocations that are checked, of which a kernel's heap can have millions.
	maxShadows = 4096
	// maxExpanded bounds the pages of global memory that have records, at 600 MiB. Further ones are not checked.
	maxExpanded = 1 << 16
)

// inquiry is what the checks know over the launches of one timed plan.
type inquiry struct {
	launches uint64
	suspicions
	// cursory leaves out the checks that need a shadow, and spent is the warp instructions so far.
	cursory bool
	spent   int64
	// thrift divides the allowances for global memory.
	thrift int64

	expanded atomic.Int64
	mutex    sync.Mutex
	shadows  map[*region]*shadow
}

func newInquiry() *inquiry { return &inquiry{thrift: 1, shadows: map[*region]*shadow{}} }

// shadowOf returns the shadow of a region of global memory, or nil.
func (q *inquiry) shadowOf(r *region) *shadow {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.shadows[r] == nil && len(q.shadows) < maxShadows {
		q.shadows[r] = newShadow(r.size, r.about.Blank || r.start >= heapStart || r.history != nil)
	} else if q.shadows[r] == nil {
		r.history.lose()
	}
	return q.shadows[r]
}

// shadow has the latest accesses to each word of a region. Pages are made as they are touched.
type shadow struct {
	pages []page
	words int
	// blank says that a word holds nothing until it is written.
	blank bool
}

func newShadow(bytes uint64, blank bool) *shadow {
	words := divideUp(int(bytes), wordBytes)
	return &shadow{pages: make([]page, divideUp(words, pageWords)), words: words, blank: blank}
}

// A page starts brief: it only lists the runs of words that were stored side by side, and once each, as most outputs are.
// Any other access gives it a record for every word.
type page struct {
	// mutex is held over a page of global memory.
	mutex sync.Mutex
	// epoch is the launch, or in shared memory the gang, that the stamps are of.
	epoch  uint64
	runs   []run
	stored [pageWords / 64]uint64
	*records
}

// run is the stores of consecutive lanes to consecutive words. Its stamp is the first lane's.
type run struct {
	stamp
	first, lanes, laneWords uint8
}

type records struct {
	writers []stamp
	states  []wordState
	// readers has two of the accesses that a later write must follow. It is made at the first of them.
	readers [][2]stamp
}

// wordState has a bit for each byte that has been written, and flags.
type wordState uint8

const (
	// twinned says that several threads stored this value, so a reader may follow any of them.
	twinned wordState = 0x10 << iota
	// inFlight says that the write is an asynchronous copy that has not been waited for.
	inFlight
)

// renew makes the page one of the epoch. What was written stays written in global memory.
func (p *page) renew(epoch uint64, shared bool) {
	p.epoch, p.runs = epoch, nil
	if p.records == nil {
		return
	}
	clear(p.writers)
	clear(p.readers)
	if shared {
		clear(p.states)
		return
	}
	for i := range p.states {
		p.states[i] &= allBytes
	}
}

// claim adds a run to a brief page, unless one of its words has been stored before or runs so short would save nothing.
func (p *page) claim(r run) bool {
	const fewRuns, shortRun = 4, 4
	if p.records != nil || len(p.runs) >= fewRuns && int(r.lanes)*int(r.laneWords) < shortRun {
		return false
	}
	stored := p.stored
	for word, end := int(r.first), int(r.first)+int(r.lanes)*int(r.laneWords); word < end; word = word&^63 + 64 {
		words := ^uint64(0) >> max(64-(end-word), 0) << (word % 64)
		if stored[word/64]&words != 0 {
			return false
		}
		stored[word/64] |= words
	}
	p.stored, p.runs = stored, append(p.runs, r)
	return true
}

// expand gives a brief page its records.
func (p *page) expand(words int) {
	p.records = &records{writers: make([]stamp, words), states: make([]wordState, words)}
	for word := range p.states {
		p.states[word] = allBytes * wordState(p.stored[word/64]>>(word%64)&1)
	}
	for _, r := range p.runs {
		for i := range int(r.lanes) * int(r.laneWords) {
			p.writers[int(r.first)+i] = stamp{r.gang, r.at, r.what + uint32(i/int(r.laneWords))<<laneShift}
		}
	}
	p.runs = nil
}

// stamp is an access to a word. The zero value is none.
type stamp struct {
	// gang is the serial number of the gang.
	gang uint32
	at   moment
	// what has a bit for each byte, then the lane, then the site.
	what uint32
}

const (
	laneShift = wordBytes
	siteShift = laneShift + 10
	maxSites  = 1 << (32 - siteShift)
	allBytes  = 1<<wordBytes - 1
)

func (s stamp) bytes() uint32 { return s.what & allBytes }

func (s stamp) lane() int { return int(s.what >> laneShift % maxLanes) }

func (s stamp) site() int { return int(s.what >> siteShift) }

func (s stamp) overlaps(other stamp) bool { return s.what&other.what&allBytes != 0 }
