package hostcode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/warpcup/warpcup/internal/plan"
)

// request and reply are the structs of runtime/wire.h.
type (
	request struct {
		Name  [32]byte
		Words [16]uint64
		Stack callStack
		Bytes uint64
	}
	reply struct {
		Error uint64
		Words [8]uint64
		News  uint64
		Bytes uint64
	}
)

// callStack is the addresses of the calls that led to a request, innermost first.
type callStack [16]uint64

// errGarbled is a request that the library cannot have made.
var errGarbled = errors.New("a request is malformed")

// maxNameBytes bounds a symbol, or the types of a host function's parameters.
const maxNameBytes = 1 << 16

// call is a request whose data has yet to be read.
type call struct {
	request
	name string
	data io.LimitedReader
}

func readCall(from io.Reader) (*call, error) {
	var c call
	if err := binary.Read(from, binary.LittleEndian, &c.request); err != nil {
		return nil, err
	}
	c.name, c.data = string(bytes.TrimRight(c.Name[:], "\x00")), io.LimitedReader{R: from, N: int64(min(c.Bytes, math.MaxInt64))}
	return &c, nil
}

// count returns a word as a length, which no sum or product with a real one can overflow into range.
func (c *call) count(word int) int64 { return int64(min(c.Words[word], 1<<61)) }

func (c *call) int32(word int) int32 { return int32(c.Words[word]) }

func (c *call) address(word int) plan.Address { return plan.Address(c.Words[word]) }

func (c *call) dim3(first int) plan.Dim3 {
	return plan.Dim3{c.count(first), c.count(first + 1), c.count(first + 2)}
}

// read returns the data, of which there may be so much at most.
func (c *call) read(most int64) ([]byte, error) {
	if c.data.N > most {
		return nil, errGarbled
	}
	data := make([]byte, c.data.N)
	_, err := io.ReadFull(&c.data, data)
	return data, err
}

// answer is a reply with no error.
type answer struct {
	words [8]uint64
	data  []byte
	// news has a program ask what its kernels have printed.
	news uint64
}

func words[T ~int64 | ~uint64](values ...T) (a answer) {
	for i, value := range values {
		a.words[i] = uint64(value)
	}
	return a
}

// array returns the values as a reply's data.
func array[T int64 | int32](values []T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // fails only on other types
	return data
}

func writeReply(to io.Writer, code errorCode, a answer) error {
	err := binary.Write(to, binary.LittleEndian, reply{uint64(code), a.words, a.news, uint64(len(a.data))})
	if err == nil && len(a.data) > 0 {
		_, err = to.Write(a.data)
	}
	return err
}

// ErrHungUp says that the process left the wire before the function returned.
var ErrHungUp = errors.New("the host function hung up")

// hangUps turns every failure of the wire into ErrHungUp.
type hangUps struct{ io.ReadWriter }

func (h hangUps) Read(p []byte) (int, error)  { return orHungUp(h.ReadWriter.Read(p)) }
func (h hangUps) Write(p []byte) (int, error) { return orHungUp(h.ReadWriter.Write(p)) }

func orHungUp(n int, err error) (int, error) {
	if err != nil {
		err = ErrHungUp
	}
	return n, err
}
