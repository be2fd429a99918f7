package device

import (
	"encoding/binary"
	"fmt"

	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// ResourcesOf returns what a kernel of the module takes, under its symbol. With no cubin
// there is no count of registers, and the local bytes are those that the PTX declares.
func ResourcesOf(module *ptx.Module, cubin []byte, kernel string) (report.Resources, error) {
	f := module.Function(kernel)
	r := report.Resources{Kernel: kernel, SharedBytes: module.StaticShared(f)}
	r.MaxThreads = max(f.MaxThreads.Count(), f.RequiredThreads.Count())
	if cubin == nil {
		for _, v := range module.Uses(f, ptx.Local) {
			r.LocalBytes = v.Place(r.LocalBytes) + v.Bytes()
		}
		return r, nil
	}
	all, err := Assembled(cubin)
	if err != nil {
		return r, fmt.Errorf("reading a cubin: %w", err)
	}
	r.Registers, r.LocalBytes = all[kernel].Registers, all[kernel].FrameBytes
	return r, nil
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
