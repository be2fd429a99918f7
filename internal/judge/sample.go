package judge

import (
	"crypto/rand"
	"encoding/binary"
	"math"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/crypto/chacha20"

	"github.com/warpcup/warpcup/internal/challenge"
)

// sample is the secret from which one launch's inputs follow.
type sample struct {
	key [chacha20.KeySize]byte
	// spread scales lines by powers of two, so that narrow types fail. Such a sample is ranked only if it is slower.
	spread bool
	// given has the inputs that do not follow from the key, by name. Only the host can make them.
	given map[string]challenge.Values
}

func newSample(spread bool) sample {
	s := sample{spread: spread}
	_, _ = rand.Read(s.key[:]) // never fails
	return s
}

// recipe is how an input's values follow from its keystream. Each is a whole number times a power of two, which its type holds exactly.
type recipe struct {
	// bits is the length of the whole number, with its sign, unless limit is not 0 and it is drawn below that.
	bits, limit int64
	// skipZero adds 1 to a whole number that is not negative.
	skipZero bool
	// The power of two is exponent, plus the bits under mask of the word of the element's line.
	exponent int64
	spread   challenge.Spread
	mask     uint32
}

func (s sample) recipe(b *buffer) recipe {
	r := recipe{limit: b.limit}
	switch b.spec.Distribution {
	case challenge.SmallIntegers:
		r.bits, r.skipZero = 4, true
	case challenge.Below:
	default:
		amplitude, _ := b.spec.AmplitudeExponent()
		// Float's last bit stays free, so that the sum of two is exact.
		r.bits = map[challenge.Type]int64{challenge.F16: 12, challenge.F32: 24, challenge.F64: 54}[b.spec.Type]
		r.exponent = int64(amplitude) + 1 - r.bits
	}
	switch {
	case !s.spread || b.spec.Spread == "":
	case b.narrow:
		// From 2^-1, so that a product of two is a multiple of half's least subnormal, to 2^2, so that no sum of a million overflows.
		r.spread, r.mask, r.exponent = b.spec.Spread, 3, r.exponent-1
	default:
		r.spread, r.mask, r.exponent = b.spec.Spread, 31, r.exponent-16
	}
	return r
}

// draws is how many words of the keystream an element takes.
func (b *buffer) draws() int64 { return max(1, b.width()/wordBytes) }

// values returns an input in row-major order, as kernels.cu makes it.
func (s sample) values(b *buffer) challenge.Values {
	if values, given := s.given[b.spec.Name]; given {
		return values
	}
	values, r, draws := b.spec.Type.Make(b.elements()), s.recipe(b), b.draws()
	var exponents []uint32
	if r.spread != "" {
		exponents = s.keystream(b, b.elements()*draws, max(b.rows, b.columns))
	}
	inPieces(b.elements(), func(from, to int64) {
		const run = 1024
		cipher, words, made := s.cipher(b, from*draws), make([]uint32, run*draws), make([]float64, run)
		row, column := from/b.columns, from%b.columns
		for ; from < to; from += run {
			clear(words)
			cipher.XORKeyStream(bytesOf(words), bytesOf(words))
			made = made[:min(run, to-from)]
			for i := range made {
				exponent := r.exponent
				switch r.spread {
				case challenge.Rows:
					exponent += int64(exponents[row] & r.mask)
				case challenge.Columns:
					exponent += int64(exponents[column] & r.mask)
				}
				first := int64(i) * draws
				made[i] = float64(r.whole(words[first], words[first+draws-1])) * math.Float64frombits(uint64(1023+exponent)<<52)
				if column++; column == b.columns {
					row, column = row+1, 0
				}
			}
			values.Store(int(from), made...)
		}
	})
	return values
}

// whole makes an element's whole number from its first and last words.
func (r *recipe) whole(high, low uint32) int64 {
	if r.limit > 0 {
		return int64(high) * r.limit >> 32
	}
	whole := (int64(high)<<32 | int64(low)) >> (uint64(64-r.bits) & 63)
	if r.skipZero {
		whole += 1 + whole>>63
	}
	return whole
}

// keystream returns count words of a buffer's stream from a word on.
func (s sample) keystream(b *buffer, from, count int64) []uint32 {
	skipped := from % chachaWords
	words := make([]uint32, skipped+count)
	s.cipher(b, from-skipped).XORKeyStream(bytesOf(words), bytesOf(words))
	return words[skipped:]
}

// cipher starts a buffer's stream at a word that starts a block.
func (s sample) cipher(b *buffer, from int64) *chacha20.Cipher {
	var nonce [chacha20.NonceSize]byte
	binary.LittleEndian.PutUint32(nonce[:], b.stream)
	cipher, _ := chacha20.NewUnauthenticatedCipher(s.key[:], nonce[:]) // fails only on other lengths
	cipher.SetCounter(uint32(from / chachaWords))
	return cipher
}

// inPieces shares the elements from 0 to count among the cores, in whole blocks of the keystream.
func inPieces(count int64, work func(from, to int64)) {
	const smallest = 4096 * chachaWords
	piece := ((count-1)/int64(runtime.GOMAXPROCS(0))/smallest + 1) * smallest
	var pieces sync.WaitGroup
	for from := int64(0); from < count; from += piece {
		pieces.Go(func() { work(from, min(from+piece, count)) })
	}
	pieces.Wait()
}

// bytesOf returns the memory of a slice. Every supported host is little-endian, like the GPU.
func bytesOf[T uint32 | float32 | float64](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}
