package hostcode

import (
	"encoding/binary"
	"fmt"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/ptx"
)

// Code is what host code can learn of one source file's device code, by symbol.
type Code struct {
	Kernels map[string]Kernel
	// Variables has the bytes of each global and constant one.
	Variables map[string]int64
}

// Kernel is what a kernel takes and needs.
type Kernel struct {
	// Parameters has the bytes of each.
	Parameters              []int64
	Shared, Constant, Local int64
	Registers               int64
	// MaxThreads is 0 for a kernel with no launch bounds.
	MaxThreads int64
}

// Describe reads a file's PTX, and from its cubin what only the assembler knows.
func Describe(text string, cubin []byte) (*Code, error) {
	module, err := ptx.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("parsing PTX: %w", err)
	}
	figures, err := assembled(cubin)
	if err != nil {
		return nil, fmt.Errorf("reading a cubin: %w", err)
	}
	code := &Code{Kernels: map[string]Kernel{}, Variables: map[string]int64{}}
	var constant int64
	for _, v := range module.Globals {
		if v.Extern {
			continue
		}
		if code.Variables[v.Name] = v.Bytes(); v.Space == ptx.Const {
			constant = v.Place(constant) + v.Bytes()
		}
	}
	for _, f := range module.Kernels() {
		k := Kernel{
			Shared: module.StaticShared(f), Constant: constant, MaxThreads: max(f.MaxThreads.Count(), f.RequiredThreads.Count()),
			Registers: figures[figure{f.Name, registerCount}], Local: figures[figure{f.Name, frameBytes}],
		}
		for _, p := range f.Params {
			k.Parameters = append(k.Parameters, p.Bytes())
		}
		code.Kernels[f.Name] = k
	}
	return code, nil
}

// figure is one attribute of a function in a cubin's .nv.info.
type figure struct {
	function  string
	attribute byte
}

const frameBytes, registerCount = 0x11, 0x2f

// assembled returns the attributes that are a symbol's number and a value.
func assembled(cubin []byte) (map[figure]int64, error) {
	file, err := device.ReadCubin(cubin)
	if err != nil || file.Section(".nv.info") == nil {
		return nil, err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return nil, err
	}
	attributes, err := file.Section(".nv.info").Data()
	figures := map[figure]int64{}
	const header, hasLength, pair = 4, 0x04, 8
	for len(attributes) >= header {
		length := header
		if attributes[0] == hasLength {
			length = min(len(attributes), header+int(binary.LittleEndian.Uint16(attributes[2:])))
		}
		if length == header+pair {
			// Symbols leaves out the first, which is null.
			if i := int(binary.LittleEndian.Uint32(attributes[header:])) - 1; i >= 0 && i < len(symbols) {
				figures[figure{symbols[i].Name, attributes[1]}] = int64(binary.LittleEndian.Uint32(attributes[header+pair/2:]))
			}
		}
		attributes = attributes[length:]
	}
	return figures, err
}
