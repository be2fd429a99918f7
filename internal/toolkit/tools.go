package toolkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Tool returns the path of a program that a toolkit may lack, such as nvdisasm or ncu. One on PATH will do.
func (t Toolkit) Tool(name string) (path string, found bool) {
	for _, candidate := range []string{filepath.Join(t.Bin, name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, true
		}
	}
	return "", false
}

// CUPTI returns the path of that library, or where the toolkit has none, the name under which the loader may find one.
func (t Toolkit) CUPTI() string {
	name := fmt.Sprintf("libcupti.so.%d", t.Major)
	for _, folder := range []string{filepath.Dir(t.NVRTC), filepath.Join(filepath.Dir(t.Bin), "extras", "CUPTI", "lib64")} {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return name
}
