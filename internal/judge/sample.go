package judge

import (
	"crypto/rand"
	"encoding/binary"
	"math"
	"unsafe"

	"golang.org/x/crypto/chacha20"

	"github.com/warpcup/warpcup/internal/challenge"
)

// sample is the secret from which one launch's inputs follow.
type sample struct {
	key [chacha20.KeySize]byte
	// spread scales lines by powers of two, so that narrow types fail. Such a sample is not ranked.
	spread bool
}

func newSample(spread bool) sample {
	s := sample{spread: spread}
	_, _ = rand.Read(s.key[:]) // never fails
	return s
}

// spreadOf returns which lines of the buffer the sample scales.
func (s sample) spreadOf(b *buffer) challenge.Spread {
	if !s.spread {
		return ""
	}
	return b.spec.Spread
}

// values returns an input in row-major order, as the kernels keystream and lay_out make it.
func (s sample) values(b *buffer) []float32 {
	var nonce [chacha20.NonceSize]byte
	binary.LittleEndian.PutUint32(nonce[:], b.stream)
	cipher, _ := chacha20.NewUnauthenticatedCipher(s.key[:], nonce[:]) // fails only on other lengths
	words := make([]uint32, b.streamWords())
	cipher.XORKeyStream(bytesOf(words), bytesOf(words))

	values := make([]float32, b.elements())
	exponents := words[len(values):]
	spread := s.spreadOf(b)
	for row := range b.rows {
		for column := range b.columns {
			exponent := -23
			switch spread {
			case challenge.Rows:
				exponent += int(exponents[row]&31) - 16
			case challenge.Columns:
				exponent += int(exponents[column]&31) - 16
			}
			i := row*b.columns + column
			values[i] = float32(int32(words[i])>>8) * math.Float32frombits(uint32(127+exponent)<<23)
		}
	}
	return values
}

func transpose(values []float32, rows, columns int64) []float32 {
	turned := make([]float32, len(values))
	for row := range rows {
		for column := range columns {
			turned[column*rows+row] = values[row*columns+column]
		}
	}
	return turned
}

// bytesOf returns the memory of a slice. Every supported host is little-endian, like the GPU.
func bytesOf[T uint32 | float32 | float64](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}
