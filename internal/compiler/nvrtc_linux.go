package compiler

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebitengine/purego"

	"github.com/warpcup/warpcup/internal/report"
)

type nvrtcLibrary struct {
	createProgram  func(program *uintptr, source, name string, headers int32, texts, names []*byte) int32
	compileProgram func(program uintptr, count int32, options []*byte) int32
	destroyProgram func(program *uintptr) int32
	handle         uintptr
}

func (c Compiler) loadNVRTC() (*nvrtcLibrary, error) {
	// NVRTC asks the loader for its built-ins by name, and their folder may not be on the loader's path.
	builtins := filepath.Join(filepath.Dir(c.Toolkit.NVRTC), "libnvrtc-builtins.so."+c.Toolkit.Version())
	var lib nvrtcLibrary
	for _, path := range []string{builtins, c.Toolkit.NVRTC} {
		var err error
		if lib.handle, err = purego.Dlopen(path, purego.RTLD_LAZY); err != nil {
			return nil, fmt.Errorf("loading NVRTC: %w", err)
		}
	}
	purego.RegisterLibFunc(&lib.createProgram, lib.handle, "nvrtcCreateProgram")
	purego.RegisterLibFunc(&lib.compileProgram, lib.handle, "nvrtcCompileProgram")
	purego.RegisterLibFunc(&lib.destroyProgram, lib.handle, "nvrtcDestroyProgram")
	return &lib, nil
}

// product fetches "PTX", "CUBIN" or "ProgramLog"; nil where the program has none.
func (lib *nvrtcLibrary) product(program uintptr, name string) []byte {
	var getSize func(program uintptr, size *uintptr) int32
	var get func(program uintptr, data []byte) int32
	purego.RegisterLibFunc(&getSize, lib.handle, "nvrtcGet"+name+"Size")
	purego.RegisterLibFunc(&get, lib.handle, "nvrtcGet"+name)
	var size uintptr
	if getSize(program, &size) != 0 || size == 0 {
		return nil
	}
	data := make([]byte, size)
	if get(program, data) != 0 {
		return nil
	}
	return data
}

func (c Compiler) nvrtc(source string, t target) (build, error) {
	lib, err := c.loadNVRTC()
	if err != nil {
		return build{}, err
	}
	var names, texts []string
	for _, h := range standIns() {
		names, texts = append(names, h.name), append(texts, h.text)
	}
	var program uintptr
	if status := lib.createProgram(&program, source, sourceName, int32(len(names)), cStrings(texts), cStrings(names)); status != 0 {
		return build{}, fmt.Errorf("starting NVRTC: status %d", status)
	}
	defer lib.destroyProgram(&program)

	options := slices.Concat([]string{"--gpu-architecture=" + t.arch}, c.includeFlags(), t.flags)
	if c.Toolkit.Major >= 13 {
		// The cache is the driver's: using it starts the driver and shares files between entries.
		options = append(options, "--no-cache")
	}
	if 100*c.Toolkit.Major+c.Toolkit.Minor >= 1204 && !strings.Contains(source, "include") {
		// This leaves out textures and the runtime's types, which CUDA's headers need and a plain kernel does not.
		options = append(options, "--minimal")
	}
	status := lib.compileProgram(program, int32(len(options)), cStrings(options))

	log := report.NewCapture(maxRawLogBytes)
	_, _ = log.Write(lib.product(program, "ProgramLog"))
	b := build{route: "nvrtc", log: log.String()}
	if status == 0 {
		b.ptx = strings.TrimRight(string(lib.product(program, "PTX")), "\x00")
		b.cubin = lib.product(program, "CUBIN")
	}
	return b, nil
}

func cStrings(texts []string) []*byte {
	pointers := make([]*byte, len(texts))
	for i, text := range texts {
		pointers[i] = &append([]byte(text), 0)[0]
	}
	return pointers
}
