package cuda

import (
	"cmp"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// assemble has the driver turn PTX into a cubin, which takes no toolkit. It is built
// as relocatable code, which can be a quarter slower than what ptxas makes.
func (g *gpu) assemble(code string) ([]byte, error) {
	code = ptx.ASCII(code) + "\x00"

	const errorLog, errorLogBytes, inputPTX = 5, 6, 1
	log := make([]byte, report.MaxLogBytes)
	keys := []int32{errorLog, errorLogBytes}
	values := []uintptr{uintptr(unsafe.Pointer(&log[0])), uintptr(len(log) - 1)}
	// The linker writes through these for as long as it lives.
	var pinned runtime.Pinner
	defer pinned.Unpin()
	pinned.Pin(&log[0])
	pinned.Pin(&keys[0])
	pinned.Pin(&values[0])

	var l linker
	if err := cu.CreateLinker(uint32(len(keys)), keys, values, &l).err("starting the driver's assembler"); err != nil {
		return nil, err
	}
	defer cu.DestroyLinker(l)
	var cubin *byte
	var bytes int
	s := cu.AddToLinker(l, inputPTX, code, len(code), "entry.ptx", 0, 0, 0)
	if s == 0 {
		s = cu.Link(l, &cubin, &bytes)
	}
	if s != 0 {
		return nil, g.assemblyFailure(s, strings.TrimSpace(unix.ByteSliceToString(log)))
	}
	return slices.Clone(unsafe.Slice(cubin, bytes)), nil
}

var assemblerError = regexp.MustCompile(`(?m)(?:line (\d+); )?(?:error|fatal) *: *(.+)$`)

func (g *gpu) assemblyFailure(s status, log string) error {
	rejection := &report.Rejection{Verdict: report.CompileError, Log: log}
	add := func(line int, format string, args ...any) {
		rejection.Findings = append(rejection.Findings, report.Errorf(report.KindCompile, line, format, args...))
	}
	switch s {
	case statusPTXVersion:
		add(0, "the PTX is newer than the driver, which runs CUDA %s; lower its .version, or send the .cu file", g.info.DriverVersion())
	case statusNoBinaryForGPU:
		add(0, "the PTX's .target does not run on %s; build it for %s, or send the .cu file", g.info.Name, g.info.ComputeCapability.Arch())
	}
	for _, match := range assemblerError.FindAllStringSubmatch(log, 5) {
		if line, _ := strconv.Atoi(match[1]); line > 0 || len(rejection.Findings) == 0 {
			add(line, "%s", match[2])
		}
	}
	if len(rejection.Findings) == 0 && s == statusInvalidPTX {
		add(0, "the driver cannot assemble the PTX: %s", cmp.Or(log, s.String()))
	}
	if len(rejection.Findings) == 0 {
		return s.err("assembling PTX")
	}
	return rejection
}
