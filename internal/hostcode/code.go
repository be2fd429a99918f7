package hostcode

import (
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
	allotments, err := device.Assembled(cubin)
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
			Registers: int64(allotments[f.Name].Registers), Local: allotments[f.Name].FrameBytes,
		}
		for _, p := range f.Params {
			k.Parameters = append(k.Parameters, p.Bytes())
		}
		code.Kernels[f.Name] = k
	}
	return code, nil
}
