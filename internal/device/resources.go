package device

import (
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
