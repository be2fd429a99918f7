package cuda

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/warpcup/warpcup/internal/device"
)

// NeedsOf returns what it takes to use that GPU and no other, or any GPU for the zero value.
func NeedsOf(gpu device.Info) Needs {
	if driverFile() == "" {
		return Needs{}
	}
	const unifiedMemory, wsl = "/dev/nvidia-uvm", "/dev/dxg"
	if _, err := os.Stat(unifiedMemory); err != nil {
		// The driver makes its device files on first use, through a helper that a confined process cannot run.
		_ = loadDriver()
	}
	needs := Needs{
		Read:  []string{filepath.Dir(driverFile()), filepath.Dir(resolved(driverFile())), "/sys", "/proc/driver", "/proc/sys", "/proc/devices"},
		Write: []string{"/dev/nvidiactl", unifiedMemory, "/dev/nvidia-caps", wsl, "/proc/self"},
		Environment: []string{
			// All work is on one stream, and a context with one queue takes half as long to make.
			"CUDA_DEVICE_MAX_CONNECTIONS=1",
			// The cache would be files that entries share.
			"CUDA_CACHE_DISABLE=1",
		},
	}
	// A slice of a GPU goes by another name than the card's.
	if gpu.Node == "" || strings.Contains(gpu.Name, "MIG") {
		nodes, _ := filepath.Glob("/dev/nvidia[0-9]*")
		needs.Write = append(needs.Write, nodes...)
	} else {
		needs.Write = append(needs.Write, gpu.Node)
		needs.Environment = append(needs.Environment, "CUDA_VISIBLE_DEVICES="+gpu.UUID)
	}
	return needs
}

// driverFile returns where the loader finds the driver's library, or "".
var driverFile = sync.OnceValue(func() string {
	library, err := openDriver()
	if err != nil {
		return ""
	}
	symbol, _ := purego.Dlsym(library, "cuInit")
	var info struct {
		file *byte
		_    [3]uintptr
	}
	var dladdr func(address uintptr, file **byte) int32
	purego.RegisterLibFunc(&dladdr, purego.RTLD_DEFAULT, "dladdr")
	dladdr(symbol, &info.file)
	return unix.BytePtrToString(info.file)
})

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

var (
	releaseSuffix = regexp.MustCompile(`\d{3,}(\.\d+)+$`)
	minorNumber   = regexp.MustCompile(`Device Minor:\s*(\d+)`)
)

func driverRelease() string { return releaseSuffix.FindString(resolved(driverFile())) }

// nodeOn returns the device file of the GPU at a PCI address, or "".
func nodeOn(bus string) string {
	about, _ := os.ReadFile(filepath.Join("/proc/driver/nvidia/gpus", strings.ToLower(bus), "information"))
	if match := minorNumber.FindSubmatch(about); match != nil {
		return "/dev/nvidia" + string(match[1])
	}
	return ""
}
