package hostcode

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

const mostDimensions = 5

// elementBytes has the width of each CUtensorMapDataType whose elements are whole bytes.
var elementBytes = []uint32{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4}

// tensorMap answers with a stand-in, which the device replaces with the map once the memory has its place.
func (r *recorder) tensorMap(c *call) (answer, error) {
	var axes struct {
		Extents, Strides [mostDimensions]uint64
		Box, Steps       [mostDimensions]uint32
	}
	if err := binary.Read(&c.data, binary.LittleEndian, &axes); err != nil {
		return answer{}, errGarbled
	}
	m, rank := plan.TensorMap{Start: c.address(0)}, c.count(1)
	for i, field := range []*uint32{&m.Type, &m.Interleave, &m.Swizzle, &m.Promotion, &m.Fill} {
		*field = uint32(c.Words[2+i])
	}
	fault := fmt.Sprintf("its rank is %d and must be from 1 to %d", rank, mostDimensions)
	if rank >= 1 && rank <= mostDimensions {
		m.Extents, m.Strides, m.Box, m.Steps = axes.Extents[:rank], axes.Strides[:rank-1], axes.Box[:rank], axes.Steps[:rank]
		fault = r.faultOf(m)
	}
	if fault != "" {
		return answer{}, &refusal{code: invalidValue, kind: report.KindLaunch, what: "cuTensorMapEncodeTiled", why: fault, driver: true}
	}
	standIn, err := r.addPlace(plan.Place{Name: "a tensor map", TensorMap: &m})
	return words(standIn), err
}

// faultOf has the rules that awkward sizes break, for code that falls back on another kernel. The driver checks the rest.
func (r *recorder) faultOf(m plan.TensorMap) string {
	const alignment, largestBox, mostSwizzled = 16, 256, 3
	var rowBytes uint32
	if int(m.Type) < len(elementBytes) && m.Interleave == 0 {
		rowBytes = m.Box[0] * elementBytes[m.Type]
	}
	switch {
	case r.session.blockAt(m.Start) == nil || m.Start%alignment != 0:
		return "its address must be in device memory, at a multiple of 16 bytes"
	case slices.Contains(m.Extents, 0):
		return fmt.Sprintf("one of its extents %v is 0", m.Extents)
	case slices.ContainsFunc(m.Strides, func(stride uint64) bool { return stride%alignment != 0 }):
		return fmt.Sprintf("its strides %v must be multiples of 16 bytes; pad the rows, or use another kernel at such sizes", m.Strides)
	case slices.Min(m.Box) < 1 || slices.Max(m.Box) > largestBox:
		return fmt.Sprintf("each side of its box %v must be from 1 to %d", m.Box, largestBox)
	case rowBytes%alignment != 0:
		return fmt.Sprintf("a row of its box has %d bytes, which must be a multiple of 16", rowBytes)
	case m.Swizzle >= 1 && m.Swizzle <= mostSwizzled && rowBytes > alignment<<m.Swizzle:
		return fmt.Sprintf("a row of its box has %d bytes, and its swizzle takes %d", rowBytes, alignment<<m.Swizzle)
	}
	return ""
}
