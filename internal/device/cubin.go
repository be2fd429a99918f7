package device

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
)

// ReadCubin opens a cubin as the ELF file that it nearly is: CUDA 12 puts its own release in place of the format's version.
func ReadCubin(cubin []byte) (*elf.File, error) {
	const versionAt, versionBytes = 20, 4
	if cubin = bytes.Clone(cubin); len(cubin) >= versionAt+versionBytes {
		binary.LittleEndian.PutUint32(cubin[versionAt:], uint32(elf.EV_CURRENT))
	}
	return elf.NewFile(bytes.NewReader(cubin))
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
	attributes, err := file.Section(".nv.info").Data()
	all := map[string]Allotment{}
	// The attributes that matter here are a pair: a symbol's number and a value.
	const header, hasLength, pair, frameBytes, registerCount = 4, 0x04, 8, 0x11, 0x2f
	for length := header; len(attributes) >= header; attributes, length = attributes[length:], header {
		if attributes[0] == hasLength {
			length = min(len(attributes), header+int(binary.LittleEndian.Uint16(attributes[2:])))
		}
		if length != header+pair {
			continue
		}
		// Symbols leaves out the first, which is null.
		i, value := int(binary.LittleEndian.Uint32(attributes[header:]))-1, binary.LittleEndian.Uint32(attributes[header+pair/2:])
		if i < 0 || i >= len(symbols) {
			continue
		}
		given := all[symbols[i].Name]
		switch attributes[1] {
		case registerCount:
			given.Registers = int(value)
		case frameBytes:
			given.FrameBytes = int64(value)
		}
		all[symbols[i].Name] = given
	}
	return all, err
}
