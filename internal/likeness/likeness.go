// Package likeness says how alike two CUDA or PTX sources are, and in which
// lines, so that a person can judge whether one is a copy of the other.
//
// A source is read as tokens, and compared by its stretches of a dozen or so.
// A name that the author chose counts only as where it last stood in the
// stretch, and no stretch leaves its function. So comments, layout, renaming
// and the order of functions change nothing.
package likeness

import "slices"

// Sketch is a source made ready for comparing. The zero value is an empty source.
type Sketch struct {
	// lines holds the line of each token.
	lines     []int32
	stretches []stretch
	has       map[uint64]struct{}
}

// stretch stands for the tokens from first up to end.
type stretch struct {
	hash       uint64
	first, end int32
}

// Of sketches source, in time and memory that are linear in its length.
func Of(source string) Sketch {
	language := languageOf(source)
	s := Sketch{has: map[uint64]struct{}{}}
	for part := range language.parts(source) {
		length := min(language.stretch, len(part))
		for i := range len(part) - length + 1 {
			first := int32(len(s.lines) + i)
			hash := hashOf(part[i : i+length])
			s.stretches = append(s.stretches, stretch{hash, first, first + int32(length)})
			s.has[hash] = struct{}{}
		}
		for _, t := range part {
			s.lines = append(s.lines, t.line)
		}
	}
	return s
}

func hashOf(tokens []token) (hash uint64) {
	const prime = 1099511628211
	for i, t := range tokens {
		value := t.text
		if 0 < t.back && int(t.back) <= i {
			value += uint64(t.back)
		}
		hash = (hash ^ hash>>29 ^ value) * prime
	}
	return hash
}

// Likeness is the share of one source that is found in the other, from 0 to 1.
// It is the greater of the two shares, so code added to a copy does not lower it.
func (s Sketch) Likeness(other Sketch) float64 {
	return max(s.shareIn(other), other.shareIn(s))
}

func (s Sketch) shareIn(other Sketch) float64 {
	found := 0
	s.foundIn(other, func(lines []int32) { found += len(lines) })
	return float64(found) / float64(max(1, len(s.lines)))
}

// foundIn visits, once each and in order, the lines of the tokens in stretches that other has too.
func (s Sketch) foundIn(other Sketch, visit func(lines []int32)) {
	var done int32
	for _, at := range s.stretches {
		if _, shared := other.has[at.hash]; shared {
			visit(s.lines[max(done, at.first):at.end])
			done = at.end
		}
	}
}

// SharedLines lists the lines of each source, from 1 and in order, that lie in stretches that both have.
func SharedLines(a, b string) (inA, inB []int) {
	ofA, ofB := Of(a), Of(b)
	return ofA.linesIn(ofB), ofB.linesIn(ofA)
}

func (s Sketch) linesIn(other Sketch) (shared []int) {
	s.foundIn(other, func(lines []int32) {
		for _, line := range lines {
			shared = append(shared, int(line))
		}
	})
	return slices.Compact(shared)
}
