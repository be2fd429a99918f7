package cpu

import (
	"maps"
	"math"
	"slices"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/simd"
)

// These are how many different recipes a gang may use, in all and in one step.
// Indices need a few for each line of source; values that never repeat, such as
// hashes, run into a limit and are dense from then on.
const (
	maxDerivations     = 4096
	maxStepDerivations = 128
)

// A machine forgets its patterns between two gangs when it has more than these.
const (
	maxStoredPatterns    = 1024
	maxStoredDerivations = 1 << 15
)

// term is base plus each lane's offset in the pattern, in the register's width. Without a pattern it is uniform.
type term struct {
	base    uint64
	pattern *pattern
}

// pattern is each lane's distance from lane 0. Equal patterns are one object,
// so whatever is learnt about one serves every register, iteration and gang.
type pattern struct {
	offsets        []int64
	least, largest int64
	// reach is largest minus least, or all ones if that needs more than 31 bits.
	reach uint64
	// bits is all offsets or-ed together, which gives their alignment.
	bits uint64
	// differs has the lanes whose offset is not 0.
	differs mask
	// words is the offsets in narrow lanes, once a narrow register has been written out.
	words []uint32
	// layouts, for each size of element, and cost are filled when the pattern is first an address.
	layouts [simd.Double + 1]*layout
	cost    cost
	// inCopies is filled when it is first a shared address in a gang of several blocks.
	inCopies *pattern
}

func (p *pattern) lowWords() []uint32 {
	if p.words == nil {
		p.words = make([]uint32, len(p.offsets))
		for lane, offset := range p.offsets {
			p.words[lane] = uint32(offset)
		}
	}
	return p.words
}

// writeOut gives the values of the lanes from first on.
func (t term) writeOut(values []uint64, first int, wide bool) {
	width := uint64(math.MaxUint32)
	if wide {
		width = math.MaxUint64
	}
	if t.pattern == nil {
		for i := range values {
			values[i] = t.base & width
		}
		return
	}
	for i, offset := range t.pattern.offsets[first:][:len(values)] {
		values[i] = (t.base + uint64(offset)) & width
	}
}

// recipe is an op with its sources, and derivation what came of it.
type recipe struct {
	op      *lower.Op
	a, b, c term
}

type derivation struct {
	recipe
	result term
	// gang is the last one that used it.
	gang int64
	// next is what its step went on to last time, and in a loop will again.
	next *derivation
}

// deriver is what a step that computes knows of its recipes.
type deriver struct {
	last *derivation
	// used is how many it has used in the gang that last ran it.
	usedIn int64
	used   int
	// loopAhead says that the next loop to close starts after the step, and so may use its result many times.
	loopAhead bool
}

// patternStore is a machine's patterns, by the bytes of their offsets, and how they were derived.
type patternStore struct {
	patterns, forever map[string]*pattern
	derivations       map[recipe]*derivation
	// gang counts the gangs that the machine has started, and used the recipes that the current one has used.
	gang int64
	used int
}

func newPatternStore() patternStore {
	return patternStore{patterns: map[string]*pattern{}, derivations: map[recipe]*derivation{}}
}

// keepForever marks the patterns so far as those of the special registers.
func (store *patternStore) keepForever() { store.forever = maps.Clone(store.patterns) }

// intern returns the term that has the given values, which it overwrites.
func (store *patternStore) intern(values []uint64, wide bool) term {
	t := term{base: values[0]}
	offsets := unsafe.Slice((*int64)(unsafe.Pointer(&values[0])), len(values))
	var bits int64
	for i, v := range values {
		offsets[i] = int64(v - t.base)
		if !wide {
			offsets[i] = int64(int32(offsets[i]))
		}
		bits |= offsets[i]
	}
	if bits == 0 {
		return t
	}
	if t.pattern = store.patterns[bytesOf(offsets)]; t.pattern == nil {
		t.pattern = newPattern(offsets)
		store.patterns[bytesOf(t.pattern.offsets)] = t.pattern
	}
	return t
}

func bytesOf(offsets []int64) string {
	return unsafe.String((*byte)(unsafe.Pointer(&offsets[0])), 8*len(offsets))
}

func newPattern(offsets []int64) *pattern {
	p := &pattern{offsets: slices.Clone(offsets)}
	for lane, offset := range offsets {
		p.least, p.largest = min(p.least, offset), max(p.largest, offset)
		p.bits |= uint64(offset)
		if offset != 0 {
			p.differs.set(lane)
		}
	}
	if p.reach = uint64(p.largest - p.least); p.reach > math.MaxInt32 {
		p.reach = math.MaxUint64
	}
	return p
}

// derive returns what the step computes from the terms, visiting the lanes only
// the first time that the machine meets them. What it charges and whether it refuses
// depend on the current gang alone, and never on what the store happens to hold.
func (m *machine) derive(s *step, a, b, c term) (term, bool) {
	store := &m.patterns
	wanted := recipe{s.op, a, b, c}
	d := s.last
	if d != nil && d.gang == store.gang && d.recipe == wanted {
		return d.result, true
	}
	if s.usedIn != store.gang {
		s.usedIn, s.used = store.gang, 0
	}
	if s.used == maxStepDerivations {
		return term{}, false
	}
	m.spent += lookupCharge
	if d == nil || d.recipe != wanted {
		d = store.find(wanted, d)
	}
	if d == nil || d.gang != store.gang {
		if store.used == maxDerivations {
			return term{}, false
		}
		store.used++
		s.used++
		m.spent += int64(m.lanes / mappedLanes)
	}
	if d == nil {
		d = &derivation{recipe: wanted, result: m.evaluate(s, wanted)}
		store.derivations[wanted] = d
	}
	if s.last != nil && s.last != d {
		s.last.next = d
	}
	d.gang, s.last = store.gang, d
	return d.result, true
}

func (store *patternStore) find(wanted recipe, last *derivation) *derivation {
	if last != nil && last.next != nil && last.next.recipe == wanted {
		return last.next
	}
	return store.derivations[wanted]
}

func (m *machine) evaluate(s *step, r recipe) term {
	a, b, c := m.scratch[0], m.scratch[1], m.scratch[2]
	r.a.writeOut(a, 0, true)
	r.b.writeOut(b, 0, true)
	r.c.writeOut(c, 0, true)
	for lane := range m.result {
		m.result[lane] = s.eval(a[lane], b[lane], c[lane])
	}
	return m.patterns.intern(m.result, s.dst.wide)
}

// forgetPatterns starts a gang's count of recipes, and empties the store if it has grown large.
func (m *machine) forgetPatterns() {
	store := &m.patterns
	store.gang++
	store.used = 0
	if len(store.patterns) <= maxStoredPatterns && len(store.derivations) <= maxStoredDerivations {
		return
	}
	store.patterns = maps.Clone(store.forever)
	clear(store.derivations)
	for i := range m.blocks {
		for j := range m.blocks[i].steps {
			m.blocks[i].steps[j].last = nil
		}
	}
}
