package program

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed linked
var linked embed.FS

// wrapped are the functions that linked/launches.cpp stands in front of.
var wrapped = strings.Fields(`__cudaLaunchKernel __cudaLaunchKernel_ptsz cudaLaunchKernel cudaLaunchKernel_ptsz cudaLaunchCooperativeKernel
	cudaLaunchCooperativeKernel_ptsz cudaLaunchKernelExC cudaLaunchKernelExC_ptsz __cudaRegisterFunction __cudaGetKernel
	cudaGetLastError cudaPeekAtLastError cudaGetErrorName cudaGetErrorString cudaDeviceReset`)

// support returns the flags that link our own code into the program.
func (b *builder) support(ctx context.Context) ([]string, error) {
	folder, err := b.compiled(ctx, "launches.cpp")
	if err != nil {
		return nil, err
	}
	// Named as a library, the object is out of reach of the user's -x.
	return []string{"-L", folder, "-l", ":" + objectName, "-l", "stdc++", "-Xlinker", "--wrap=" + strings.Join(wrapped, ",--wrap=")}, nil
}

const objectName = "warpcup.o"

// compiled returns a folder with our sources and the object that one of them makes, from the cache if it is there.
func (b *builder) compiled(ctx context.Context, source string) (string, error) {
	sum := sha256.New()
	fmt.Fprintln(sum, source, b.Toolkit.Bin, b.Toolkit.Version(), b.HostCompiler)
	sources, _ := fs.Sub(linked, "linked")
	names, _ := fs.Glob(sources, "*")
	for _, name := range names {
		text, _ := fs.ReadFile(sources, name)
		sum.Write(text)
	}
	home := filepath.Join(b.Cache, "programs")
	kept := filepath.Join(home, fmt.Sprintf("%.12x", sum.Sum(nil)))
	if _, err := os.Stat(filepath.Join(kept, objectName)); err == nil && b.Cache != "" {
		return kept, nil
	}
	if b.Cache == "" || os.MkdirAll(home, 0o777) != nil {
		home = b.scratch
	}
	folder, err := os.MkdirTemp(home, "making-")
	if err != nil {
		home = b.scratch
		if folder, err = os.MkdirTemp(home, "making-"); err != nil {
			return "", err
		}
	}
	if err = os.CopyFS(folder, sources); err == nil {
		var log string
		args := []string{"-c", "-std=c++17", filepath.Join(folder, source), "-o", filepath.Join(folder, objectName)}
		if log, err = b.nvcc(ctx, slices.Concat(args, []string{"-Wno-deprecated-gpu-targets"})); err != nil {
			err = fmt.Errorf("compiling warpcup's part of the program (%w); nvcc needs g++, or a compiler named by -ccbin: %s",
				err, strings.TrimSpace(log))
		}
	}
	if err == nil && home == b.scratch {
		return folder, nil
	}
	if err == nil {
		// Where another process came first, its folder is as good.
		_ = os.Rename(folder, kept)
	}
	return kept, errors.Join(err, os.RemoveAll(folder))
}
