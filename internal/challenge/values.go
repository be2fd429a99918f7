package challenge

import (
	"encoding/binary"
	"unsafe"

	"github.com/x448/float16"
)

// Values are elements as they lie in a device's memory. Every supported host is little-endian, like the GPU.
type Values struct {
	Type  Type
	Bytes []byte
}

// Make returns so many zeros.
func (t Type) Make(count int64) Values { return Values{t, make([]byte, count*t.Bytes())} }

// Floats views the memory of a slice as values of F32.
func Floats(s []float32) Values {
	return Values{F32, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(F32.Bytes()))}
}

func view[T float16.Float16 | float32 | float64 | int32 | uint32 | uint64](v Values) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(v.Bytes))), len(v.Bytes)/int(unsafe.Sizeof(element)))
}

// Len returns the number of elements.
func (v Values) Len() int { return len(v.Bytes) / int(v.Type.Bytes()) }

// Slice returns the elements in [from, to), in the same memory.
func (v Values) Slice(from, to int64) Values {
	return Values{v.Type, v.Bytes[from*v.Type.Bytes() : to*v.Type.Bytes()]}
}

// At returns an element, which a double holds exactly.
func (v Values) At(i int) float64 {
	switch v.Type {
	case F32:
		return float64(view[float32](v)[i])
	case F16:
		return float64(view[float16.Float16](v)[i].Float32())
	case F64:
		return view[float64](v)[i]
	}
	return float64(view[int32](v)[i])
}

// Bits returns an element as it is encoded.
func (v Values) Bits(i int) uint64 {
	switch v.Type {
	case F16:
		return uint64(binary.LittleEndian.Uint16(v.Bytes[2*i:]))
	case F64:
		return binary.LittleEndian.Uint64(v.Bytes[8*i:])
	}
	return uint64(binary.LittleEndian.Uint32(v.Bytes[4*i:]))
}

// Load fills into with the elements from an index on. It is quicker than At.
func (v Values) Load(into []float64, from int) {
	if v.Type != F32 {
		for i := range into {
			into[i] = v.At(from + i)
		}
		return
	}
	for i, x := range view[float32](v)[from:][:len(into)] {
		into[i] = float64(x)
	}
}

// Store sets the elements from an index on, and rounds what the type does not hold.
func (v Values) Store(from int, values ...float64) {
	switch v.Type {
	case F16:
		for i, x := range values {
			view[float16.Float16](v)[from+i] = float16.Fromfloat32(float32(x))
		}
	case F32:
		convert(view[float32](v)[from:], values)
	case F64:
		convert(view[float64](v)[from:], values)
	case I32:
		convert(view[int32](v)[from:], values)
	}
}

func convert[T float32 | float64 | int32](into []T, values []float64) {
	for i, x := range values {
		into[i] = T(x)
	}
}

// Transposed returns the transpose of a row-major matrix, bit for bit.
func (v Values) Transposed(rows, columns int64) Values {
	turned := v.Type.Make(rows * columns)
	switch v.Type {
	case F16:
		Transpose(view[float16.Float16](turned), view[float16.Float16](v), rows, columns)
	case F64:
		Transpose(view[uint64](turned), view[uint64](v), rows, columns)
	default:
		Transpose(view[uint32](turned), view[uint32](v), rows, columns)
	}
	return turned
}

// Transpose fills turned with the transpose of a row-major matrix.
func Transpose[T any](turned, values []T, rows, columns int64) {
	// A band of rows at a time keeps the lines that it reads in the cache.
	const band = 16
	for top := int64(0); top < rows; top += band {
		for column := range columns {
			for row := top; row < min(top+band, rows); row++ {
				turned[column*rows+row] = values[row*columns+column]
			}
		}
	}
}
