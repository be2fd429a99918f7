package judge

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
)

const (
	wordBytes = 4
	// guardBytes is the poisoned zone on each side of a buffer on a GPU.
	guardBytes = 64 << 10
	// On a GPU a buffer has roomBytes to move in, by multiples of stepBytes.
	roomBytes = 2 << 20
	stepBytes = 4 << 10
	// chachaWords is the length of one block of the keystream.
	chachaWords = 16
)

// buffer is one of the challenge's buffers on the device.
type buffer struct {
	spec  challenge.Buffer
	shape []int64
	// rows and columns view any shape as a matrix.
	rows, columns int64
	// stream tells this buffer's keystream from the others of a sample.
	stream uint32
	// limit is what its values stay below, where they are drawn so.
	limit int64
	// narrow says that some buffer of the challenge has half's range, which a spread sample must keep within.
	narrow bool
	// byColumns is the challenge's layout, and transposed says that the entry being judged gets it column-major.
	byColumns, transposed bool

	// The entry's copy starts at base, within its allocation, with guard elements, and ends with as many.
	allocation, base plan.Address
	guard            int64
	// clean is an input made again for the reference, which fills want of an output, and scale unless it is exact.
	clean, want, scale plan.Address
}

// newBuffer describes the challenge's buffer of that index, for an entry that wants the named inputs transposed.
func newBuffer(c *challenge.Challenge, p challenge.Problem, index int, transposed []string) *buffer {
	spec, shape := c.Buffers[index], p.Shapes[index]
	b := &buffer{
		spec: spec, shape: shape, rows: challenge.Elements(shape[:len(shape)-1]), columns: shape[len(shape)-1],
		stream: uint32(index), limit: p.Limits[index], byColumns: c.ByColumns(spec),
		narrow: slices.ContainsFunc(c.Buffers, func(other challenge.Buffer) bool { return other.Type == challenge.F16 }),
	}
	b.turn(transposed)
	return b
}

// turn gives the buffer the challenge's layout, or the other if it is named.
func (b *buffer) turn(transposed []string) {
	b.transposed = b.byColumns != slices.Contains(transposed, b.spec.Name)
}

func (b *buffer) isInput() bool   { return b.spec.Role == challenge.Input }
func (b *buffer) elements() int64 { return b.rows * b.columns }
func (b *buffer) width() int64    { return b.spec.Type.Bytes() }

// data is the pointer that the entry gets.
func (b *buffer) data() plan.Address { return b.at(0) }

// at is the address of an element of the entry's copy.
func (b *buffer) at(offset int64) plan.Address {
	return b.base + plan.Address((b.guard+offset)*b.width())
}

// guarded is the length of the entry's copy with its guards.
func (b *buffer) guarded() int64 { return b.elements() + 2*b.guard }

// fill repeats a word over so many elements from an offset. An odd count of halves ends within a word.
func (b *buffer) fill(d device.Device, offset, count int64, word uint32) error {
	words, rest := count*b.width()/wordBytes, count*b.width()%wordBytes
	if rest > 0 {
		if err := d.Write(b.at(offset+count-1), binary.LittleEndian.AppendUint32(nil, word)[:rest]); err != nil || words == 0 {
			return err
		}
	}
	return d.Fill(b.at(offset), word, words)
}

// blank is the word that an output starts as.
func (b *buffer) blank() uint32 {
	if b.spec.StartsAtZero {
		return 0
	}
	return explain.PoisonOf(b.spec.Type)
}

// move gives the entry's copy a new place. Where a buffer lies in memory changes
// a time by about 0.1 %, so with one place that luck would be the submission's.
func (b *buffer) move() { b.base = somewhereIn(b.allocation) }

// somewhereIn returns a random start within an allocation that has roomBytes to spare.
func somewhereIn(allocation plan.Address) plan.Address {
	return allocation + plan.Address(rand.IntN(roomBytes/stepBytes)*stepBytes)
}

// array names the entry's copy: by row and column in the challenge's layout, and as it lies in memory where the entry asked for the other.
func (b *buffer) array() explain.Array {
	if b.transposed && !b.byColumns {
		return explain.Array{Name: b.spec.Name, Shape: []int64{b.columns, b.rows}}
	}
	return explain.Array{Name: b.spec.Name, Shape: b.shape, ColumnMajor: b.transposed}
}

// region describes the entry's copy to the device.
func (b *buffer) region() device.Region {
	a := b.array()
	region := device.Region{
		Name: a.Name, Shape: a.Shape, ColumnMajor: a.ColumnMajor, ElementBytes: b.width(),
		Input: b.isInput(), Blank: !b.isInput() && !b.spec.StartsAtZero,
	}
	if b.guard > 0 {
		region.Shape, region.ColumnMajor = []int64{b.guarded() + roomBytes/b.width()}, false
	}
	return region
}

// laidOut returns row-major values as the entry gets them.
func (b *buffer) laidOut(values challenge.Values) challenge.Values {
	if b.transposed {
		return values.Transposed(b.rows, b.columns)
	}
	return values
}

// byRows undoes laidOut.
func (b *buffer) byRows(values challenge.Values) challenge.Values {
	if b.transposed {
		return values.Transposed(b.columns, b.rows)
	}
	return values
}
