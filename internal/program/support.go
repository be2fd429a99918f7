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
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/warpcup/warpcup/internal/hostcode"
	"github.com/warpcup/warpcup/internal/timeline"
)

//go:embed linked
var linked embed.FS

// ourSources are the files of what is linked into a program, for one folder.
func ourSources() []fs.FS {
	own, _ := fs.Sub(linked, "linked") // fails only on a malformed name
	return []fs.FS{own, hostcode.Runtime()}
}

// edition tells whether an executable and this warpcup speak the same wire.
var edition = sync.OnceValue(func() string {
	sum := sha256.New()
	for _, sources := range ourSources() {
		names, _ := fs.Glob(sources, "*")
		for _, name := range names {
			text, _ := fs.ReadFile(sources, name)
			sum.Write(text)
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
})

// wrapped are the functions that linked/launches.cpp stands in front of.
var wrapped = strings.Fields(`__cudaLaunchKernel __cudaLaunchKernel_ptsz cudaLaunchKernel cudaLaunchKernel_ptsz cudaLaunchCooperativeKernel
	cudaLaunchCooperativeKernel_ptsz cudaLaunchKernelExC cudaLaunchKernelExC_ptsz __cudaRegisterFunction __cudaGetKernel
	cudaGetLastError cudaPeekAtLastError cudaGetErrorName cudaGetErrorString cudaDeviceReset`)

// traced are those that linked/timeline.cpp does.
var traced = strings.Fields(`cudaMalloc cudaMallocManaged cudaEventRecord cudaEventRecord_ptsz cudaEventRecordWithFlags
	cudaEventElapsedTime`)

// support returns the flags that link our own code into the program.
func (b *builder) support(ctx context.Context) ([]string, error) {
	sources, functions := []string{"launches.cpp"}, wrapped
	if b.onCPU() {
		sources = append(sources, hostcode.ProgramLibrary, "lacking.cpp")
	} else if b.Traced {
		sources, functions = append(sources, "timeline.cpp"), slices.Concat(wrapped, traced)
	}
	folder, err := b.objects(ctx, sources)
	if err != nil {
		return nil, err
	}
	flags := []string{"-L", folder, "-Xlinker", "--wrap=" + strings.Join(functions, ",--wrap=")}
	for _, source := range sources {
		// Named as a library, an object is out of reach of the user's -x.
		flags = append(flags, "-l", ":"+strings.TrimSuffix(source, ".cpp")+".o")
	}
	if _, err := os.Stat(filepath.Join(b.Toolkit.Include[0], hostcode.BLASHeader)); err != nil {
		flags = append(flags, "-I", filepath.Join(folder, "include"))
	}
	return append(flags, "-l", "stdc++", "-l", "pthread", "-l", "dl"), nil
}

// objects returns a folder with the objects of some of our sources, from the cache if it has them.
func (b *builder) objects(ctx context.Context, sources []string) (string, error) {
	key := sha256.Sum256(fmt.Append(nil, edition(), sources, b.Toolkit.Bin, b.Toolkit.Version(), b.HostCompiler))
	kept := filepath.Join(b.Cache, "programs", fmt.Sprintf("%.12x", key))
	if _, err := os.Stat(kept); err == nil && b.Cache != "" {
		return kept, nil
	}
	folder := filepath.Join(b.scratch, "objects")
	if err := b.compile(ctx, sources, folder); err != nil {
		return "", err
	}
	if b.Cache != "" && os.MkdirAll(filepath.Dir(kept), 0o777) == nil {
		// The folder appears whole or not at all. If it cannot be kept, it is made again next time.
		draft := kept + "." + filepath.Base(b.scratch)
		if os.CopyFS(draft, os.DirFS(folder)) != nil || os.Rename(draft, kept) != nil {
			_ = os.RemoveAll(draft)
		}
	}
	return folder, nil
}

var runtimeCall = regexp.MustCompile(`(?m)^extern .*\bCUDARTAPI (cuda\w+)\(`)

func (b *builder) compile(ctx context.Context, sources []string, folder string) error {
	work, include := filepath.Join(b.scratch, "ours"), filepath.Join(folder, "include")
	header, err := os.ReadFile(filepath.Join(b.Toolkit.Include[0], "cuda_runtime_api.h"))
	var calls []string
	for _, match := range runtimeCall.FindAllSubmatch(header, -1) {
		calls = append(calls, fmt.Sprintf("LACKS(%s)\n", match[1]))
	}
	slices.Sort(calls)
	for _, files := range ourSources() {
		err = errors.Join(err, os.CopyFS(work, files))
	}
	err = errors.Join(err, os.WriteFile(filepath.Join(work, "calls.inc"), []byte(strings.Join(slices.Compact(calls), "")), 0o600),
		os.MkdirAll(include, 0o777), os.Link(filepath.Join(work, hostcode.BLASHeader), filepath.Join(include, hostcode.BLASHeader)))
	if err != nil {
		return fmt.Errorf("writing warpcup's part of the program: %w", err)
	}
	args := []string{
		"-c", "-std=c++17", "-w", "-Wno-deprecated-gpu-targets", "-odir", folder,
		fmt.Sprintf(`-DWARPCUP_COMMAND="%s"`, serveCommand), fmt.Sprintf(`-DWARPCUP_EDITION="%s"`, edition()),
		fmt.Sprintf(`-DWARPCUP_TIMELINE_SETTING="%s"`, timeline.Setting), fmt.Sprintf(`-DWARPCUP_CUPTI_SETTING="%s"`, cuptiSetting),
		fmt.Sprintf("-DWARPCUP_MAX_RECORDS=%d", timeline.MaxRecords),
	}
	for _, source := range sources {
		args = append(args, filepath.Join(work, source))
	}
	if log, err := b.nvcc(ctx, args); err != nil {
		return fmt.Errorf("nvcc does not work (%w); it needs g++, or a compiler named by -ccbin: %s", err, strings.TrimSpace(log))
	}
	return nil
}
