package runner

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cuda"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// quarters are all that a child of one role can see of the machine.
type quarters struct {
	sandbox.Policy
	environment []string
}

// newQuarters passes on only the named settings, so that no token reaches an entry.
func newQuarters(settings ...string) quarters {
	// A child cannot read its share of the cores from the control group.
	q := quarters{environment: []string{"GOMAXPROCS=" + strconv.Itoa(runtime.GOMAXPROCS(0))}}
	for _, name := range append(settings, "LD_LIBRARY_PATH", "SYSTEMROOT") {
		if value, ok := os.LookupEnv(name); ok {
			q.environment = append(q.environment, name+"="+value)
		}
	}
	q.Read = filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))
	return q
}

// compilerQuarters are the toolkit, g++ and a scratch folder.
func compilerQuarters(tools toolkit.Toolkit, limits Limits) quarters {
	q := newQuarters("PATH", "NVCC_CCBIN")
	q.Spawn, q.ScratchFileBytes = true, limits.ScratchBytes
	// NVRTC is a sixth faster when it keeps the memory that warming up has mapped, in large pages.
	q.environment = append(q.environment, "GLIBC_TUNABLES=glibc.malloc.trim_threshold=0x4000000:glibc.malloc.mmap_threshold=0x2000000:"+
		"glibc.malloc.top_pad=0x2000000:glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1")

	// Debian keeps nvcc's profile apart from the rest of the toolkit.
	q.Read = append(q.Read, "/bin", "/etc/alternatives", "/etc/nvcc.profile", filepath.Join(tools.Bin, "nvcc.profile"))
	q.Read = append(q.Read, filepath.Dir(tools.NVRTC))
	q.Read = append(q.Read, tools.Include...)
	q.Read = append(q.Read, foldersBeside(filepath.Join(tools.Bin, "nvcc"), "bin", "include", "lib", "lib64", "libexec", "nvvm", "targets",
		"x86_64-conda-linux-gnu")...)
	return q
}

// hostQuarters are the libraries that g++ links against.
func hostQuarters() quarters {
	q := newQuarters()
	q.Read = append(q.Read, foldersBeside("g++", "lib", "lib64")...)
	return q
}

// foldersBeside returns those folders of the prefixes that hold a program and the host's compiler.
// Never a whole prefix, which may be a home folder or hold the competition.
func foldersBeside(program string, folders ...string) (paths []string) {
	prefixes := []string{"/usr"}
	for _, program := range []string{program, cmp.Or(os.Getenv("NVCC_CCBIN"), "gcc"), "g++"} {
		if path, err := exec.LookPath(program); err == nil {
			resolved, _ := filepath.EvalSymlinks(path)
			prefixes = append(prefixes, filepath.Dir(filepath.Dir(path)), filepath.Dir(filepath.Dir(cmp.Or(resolved, path))))
		}
	}
	for _, prefix := range prefixes {
		for _, folder := range folders {
			paths = append(paths, filepath.Join(prefix, folder))
		}
	}
	return paths
}

// judgeQuarters are the driver, the vendor's libraries and one GPU, or any GPU while none is chosen.
func judgeQuarters(kind report.DeviceKind, gpu device.Info, libraryDirs []string) quarters {
	if kind == report.CPU {
		return newQuarters()
	}
	q, needs := newQuarters("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"), cuda.NeedsOf(gpu)
	q.Read, q.Write = slices.Concat(q.Read, needs.Read, libraryDirs), needs.Write
	// Of two settings with one name, the later counts.
	q.environment = append(q.environment, needs.Environment...)
	return q
}

// replayQuarters are so many cores, and no GPU.
func replayQuarters(cores int) quarters {
	q := newQuarters()
	q.environment = append(q.environment, "GOMAXPROCS="+strconv.Itoa(cores))
	return q
}
