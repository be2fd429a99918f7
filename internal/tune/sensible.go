package tune

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
)

// sensible returns what to try where nothing is asked for: the defines that the block follows from, or else blocks like its own.
func (s *Space) sensible(constraints []string) ([]parameter, []string, error) {
	if s.onHost {
		return nil, nil, fmt.Errorf("%s has a host function, which chooses its blocks itself; %s", s.Entry.File, s.defineAdvice())
	}
	numbers := s.Entry.BlockNumbers(s.size)
	var parameters []parameter
	for _, d := range numbers {
		values := []int64{d.Value / 2, d.Value, 2 * d.Value}
		if len(numbers) <= 2 {
			values = []int64{d.Value, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024}
		}
		slices.Sort(values)
		parameters = append(parameters, defines(d.Name, values...))
	}
	if parameters != nil {
		return parameters, append(slices.Clone(constraints), fmt.Sprintf("block.x * block.y * block.z >= %d", min(s.block.Count(), 32))), nil
	}

	s.shaped = true
	var blocks []plan.Dim3
	for threads, depth := int64(32), max(s.block[2], 1); threads <= 1024; threads *= 2 {
		if !s.isFlat() && threads >= 64 {
			for x := max(4, threads/depth/32); x <= min(128, threads/depth); x *= 2 {
				blocks = append(blocks, plan.Dim3{x, threads / depth / x, depth})
			}
		} else if s.isFlat() {
			blocks = append(blocks, plan.Dim3{threads, 1, 1})
		}
	}
	if !s.isFlat() {
		// These suit a kernel in which y walks along the rows.
		blocks = append(blocks, plan.Dim3{2, 64, 1}, plan.Dim3{1, 128, 1})
	}
	if s.block.Count() > 0 {
		blocks = slices.Insert(blocks, 0, s.block)
	}
	var texts []string
	for _, block := range blocks {
		texts = append(texts, blockText(block))
	}
	return []parameter{shapes(texts...)}, constraints, nil
}

var alongY = regexp.MustCompile(`\bblock(Dim)?\.y\b`)

// isFlat reports whether the entry's blocks have one dimension.
func (s *Space) isFlat() bool {
	return max(s.block[1], s.block[2]) <= 1 && !alongY.MatchString(s.Entry.Options.Grid)
}

// blockText is a block as the comment has it.
func blockText(block plan.Dim3) string {
	switch {
	case block[2] > 1:
		return fmt.Sprintf("(%d,%d,%d)", block[0], block[1], block[2])
	case block[1] > 1:
		return fmt.Sprintf("(%d,%d)", block[0], block[1])
	}
	return strconv.FormatInt(block[0], 10)
}

// divided matches an extent of a grid that is some length over a number, rounded up or not.
var divided = regexp.MustCompile(`^(?:cdiv\((.+),(\d+)\)|\(([\w*]+)\+(?:\d+|\d+-1)\)/(\d+)|([\w*]+|\([^()]+\))/(\d+))$`)

// freeGrid has a grid that repeats the numbers of the entry's own block follow whichever block is tried.
func (s *Space) freeGrid() {
	written := s.Entry.Options.Grid
	extents, err := entry.Extents(written)
	if err != nil || written == "" || s.Entry.BlockNumbers(s.size) != nil {
		return
	}
	changed := false
	for axis, text := range extents {
		text = strings.Join(strings.Fields(text), "")
		var length string
		if parts := divided.FindStringSubmatch(text); parts != nil && parts[2]+parts[4]+parts[6] == strconv.FormatInt(s.block[axis], 10) {
			length = parts[1] + parts[3] + parts[5]
		} else if blocks, err := strconv.ParseInt(text, 10, 32); err == nil && blocks > 1 && s.covers(blocks, s.block[axis]) {
			length = strconv.FormatInt(blocks*s.block[axis], 10)
		}
		if extents[axis] = text; length != "" {
			extents[axis], changed = fmt.Sprintf("cdiv(%s,block.%c)", length, "xyz"[axis]), true
		}
	}
	if !changed {
		return
	}
	if s.Entry.Options.Grid = strings.Join(extents, ","); len(extents) > 1 {
		s.Entry.Options.Grid = "(" + s.Entry.Options.Grid + ")"
	}
	s.Notes = append(s.Notes, fmt.Sprintf("The grid %s is taken as %s, so that it follows the block.", written, s.Entry.Options.Grid))
}

// covers reports whether so many blocks of so many threads are just enough for one of the sizes.
func (s *Space) covers(blocks, threads int64) bool {
	return threads > 0 && slices.ContainsFunc(s.size, func(e challenge.Extent) bool { return (e.Value+threads-1)/threads == blocks })
}
