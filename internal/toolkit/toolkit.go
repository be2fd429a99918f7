// Package toolkit finds a CUDA toolkit that suits a device, and installs one
// in the user's cache where there is none.
package toolkit

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Toolkit is the paths of one installation.
type Toolkit struct {
	Major, Minor int
	// NVRTC is the library file. Its folder holds the toolkit's other libraries.
	NVRTC string
	// Bin holds nvcc and ptxas.
	Bin     string
	Include []string
}

// Version returns "13.0".
func (t Toolkit) Version() string { return fmt.Sprintf("%d.%d", t.Major, t.Minor) }

// Need is what a toolkit must suit.
type Need struct {
	// Capability is the device's, as 10·major + minor.
	Capability int
	// DriverMajor is the newest CUDA that the driver runs; 0 where no driver is involved.
	DriverMajor int
}

// firstRelease lists, newest first, the release (100·major + minor) that first knew each capability.
var firstRelease = []struct{ capability, release int }{
	{121, 1209}, {120, 1208}, {110, 1300}, {103, 1209}, {100, 1208}, {50, 1200},
}

// suitedBy reports whether the release builds cubins that the device and its driver load.
func (n Need) suitedBy(major, minor int) bool {
	const turing = 75
	if major > 13 || (major == 13 && n.Capability < turing) || (n.DriverMajor != 0 && major > n.DriverMajor) {
		return false
	}
	for _, first := range firstRelease {
		if n.Capability >= first.capability {
			return 100*major+minor >= first.release
		}
	}
	return false
}

// Sources says where toolkits come from.
type Sources struct {
	// Roots are the folders that may hold an installed toolkit, best first.
	Roots []string
	// Cache is where one is installed; empty where the user has no such folder.
	Cache string
	// Conda is the path of micromamba, mamba or conda; empty for none.
	Conda string
	// ArchiveURL is the base address of the releases' archives.
	ArchiveURL string
	// Releases can be installed, best first.
	Releases []Release
}

// System returns the sources that this machine's environment names.
func System() Sources {
	s := Sources{Cache: os.Getenv("WARPCUP_CACHE"), ArchiveURL: nvidiaArchives, Releases: releases}
	if userCache, err := os.UserCacheDir(); s.Cache == "" && err == nil {
		s.Cache = filepath.Join(userCache, "warpcup")
	}
	s.Roots = []string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH")}
	if nvcc, err := exec.LookPath("nvcc"); err == nil {
		resolved, _ := filepath.EvalSymlinks(nvcc)
		s.Roots = append(s.Roots, filepath.Dir(filepath.Dir(cmp.Or(resolved, nvcc))))
	}
	versioned, _ := filepath.Glob("/usr/local/cuda-*")
	slices.Reverse(versioned)
	s.Roots = slices.Concat(s.Roots, []string{"/usr/local/cuda", "/opt/cuda"}, versioned)
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			s.Conda = path
			break
		}
	}
	return s
}

// Find returns the first complete toolkit that suits the need, and installs nothing.
func (s Sources) Find(need Need) (Toolkit, bool) {
	roots := slices.Clone(s.Roots)
	if s.Cache != "" {
		for _, release := range s.Releases {
			roots = append(roots, s.home(release))
		}
	}
	for _, root := range roots {
		if t, ok := inspect(root); ok && need.suitedBy(t.Major, t.Minor) {
			return t, true
		}
	}
	return Toolkit{}, false
}

func (s Sources) home(r Release) string {
	return filepath.Join(s.Cache, fmt.Sprintf("cuda-%d.%d", r.Major, r.Minor))
}

// inspect reads the layouts of NVIDIA's installer, its archives, conda and Debian.
func inspect(root string) (Toolkit, bool) {
	if root == "" {
		return Toolkit{}, false
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return Toolkit{}, false
	}
	find := func(patterns ...string) string {
		for _, pattern := range patterns {
			if matches, _ := fs.Glob(os.DirFS(root), pattern); len(matches) > 0 {
				return filepath.Join(root, matches[0])
			}
		}
		return ""
	}
	const library = "/libnvrtc.so.*.*.*"
	t := Toolkit{
		NVRTC: find("targets/*/lib"+library, "lib64"+library, "lib"+library, "lib/*-linux-gnu"+library),
		Bin:   filepath.Join(root, "bin"),
	}
	header := find("targets/*/include/cuda_runtime.h", "include/cuda_runtime.h")
	if header == "" || find("bin/nvcc") == "" || find("bin/ptxas") == "" {
		return Toolkit{}, false
	}
	if _, err := fmt.Sscanf(filepath.Base(t.NVRTC), "libnvrtc.so.%d.%d", &t.Major, &t.Minor); err != nil {
		return Toolkit{}, false
	}
	t.Include = []string{filepath.Dir(header), filepath.Join(filepath.Dir(header), "cccl")}
	return t, true
}
