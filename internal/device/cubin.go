package device

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"iter"
)

// ReadCubin opens a cubin as the ELF file that it nearly is: CUDA 12 puts its own release in place of the format's version.
func ReadCubin(cubin []byte) (*elf.File, error) {
	const versionAt, versionBytes = 20, 4
	if cubin = bytes.Clone(cubin); len(cubin) >= versionAt+versionBytes {
		binary.LittleEndian.PutUint32(cubin[versionAt:], uint32(elf.EV_CURRENT))
	}
	return elf.NewFile(bytes.NewReader(cubin))
}

// attributeHeader is the bytes of an attribute's format, its kind, and its value or its length.
const attributeHeader = 4

// CubinAttributes yields the kind and all the bytes of each attribute in one of a cubin's .nv.info sections.
func CubinAttributes(section []byte) iter.Seq2[byte, []byte] {
	const hasLength = 0x04
	return func(yield func(byte, []byte) bool) {
		for rest := section; len(rest) >= attributeHeader; {
			length := attributeHeader
			if rest[0] == hasLength {
				length = min(len(rest), attributeHeader+int(binary.LittleEndian.Uint16(rest[2:])))
			}
			if !yield(rest[1], rest[:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}

// Allotment is what the assembler gave each thread of a function.
type Allotment struct {
	Registers  int
	FrameBytes int64
}

// Assembled reads each function's allotment, by its symbol, from a cubin's .nv.info.
func Assembled(cubin []byte) (map[string]Allotment, error) {
	file, err := ReadCubin(cubin)
	if err != nil || file.Section(".nv.info") == nil {
		return nil, err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return nil, err
	}
	section, err := file.Section(".nv.info").Data()
	all := map[string]Allotment{}
	// The attributes that matter here are a pair: a symbol's number and a value.
	const pair, frameBytes, registerCount = 8, 0x11, 0x2f
	for kind, attribute := range CubinAttributes(section) {
		if len(attribute) != attributeHeader+pair {
			continue
		}
		words := attribute[attributeHeader:]
		// Symbols leaves out the first, which is null.
		i, value := int(binary.LittleEndian.Uint32(words))-1, binary.LittleEndian.Uint32(words[pair/2:])
		if i < 0 || i >= len(symbols) {
			continue
		}
		given := all[symbols[i].Name]
		switch kind {
		case registerCount:
			given.Registers = int(value)
		case frameBytes:
			given.FrameBytes = int64(value)
		}
		all[symbols[i].Name] = given
	}
	return all, err
}
