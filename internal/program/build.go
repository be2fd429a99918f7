package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// ErrBuild says that nvcc refused the program, and that its log has been shown.
var ErrBuild = errors.New("the program does not build")

// Order is a recipe with what it is built for.
type Order struct {
	Recipe
	// Stdin is the source, if one of the files is standard input.
	Stdin   []byte
	Device  device.Info
	Toolkit toolkit.Toolkit
	// Cache is where the objects that every program links are kept; with none they are made each time.
	Cache string
	// Log gets what the compiler says.
	Log io.Writer
	// Traced readies the program for Trace.
	Traced bool
}

// Program is an executable. Close removes what was made for it, apart from the recipe's Output.
type Program struct {
	Path    string
	device  device.Info
	scratch string
	cupti   string
}

// Name is that of the executable.
func (p *Program) Name() string { return filepath.Base(p.Path) }

// Close removes the temporary files.
func (p *Program) Close() error { return os.RemoveAll(p.scratch) }

const scratchPrefix = "warpcup-run-"

type builder struct {
	Order
	scratch string
	// shown has pairs: the path of a source's copy, and the name by which the user knows it.
	shown  []string
	joined bool
}

// Build compiles and links a program.
func Build(ctx context.Context, o Order) (*Program, error) {
	scratch, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(filepath.Base(o.Files[0]), filepath.Ext(o.Files[0]))
	p := &Program{Path: filepath.Join(scratch, "program"), device: o.Device, scratch: scratch, cupti: o.Toolkit.CUPTI()}
	b := builder{Order: o, scratch: scratch}
	if err = b.build(ctx, p.Path); err == nil {
		err = p.moveTo(cmp.Or(o.Output, filepath.Join(scratch, name)))
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// moveTo copies, since the path may be on another file system.
func (p *Program) moveTo(path string) error {
	data, err := os.ReadFile(p.Path)
	if err != nil {
		return err
	}
	leadHere(data)
	if p.Path, err = filepath.Abs(path); err != nil {
		return err
	}
	// One that is running cannot be written over.
	_ = os.Remove(p.Path)
	return os.WriteFile(p.Path, data, 0o777)
}

func (b *builder) onCPU() bool { return b.Device.Kind == report.CPU }

func (b *builder) build(ctx context.Context, executable string) error {
	files, includes, err := b.prepareSources()
	if err == nil && b.Relocatable && b.onCPU() {
		files, err = b.joinDeviceCode(files)
	}
	if err != nil {
		return err
	}
	support, err := b.support(ctx)
	if err != nil {
		return err
	}
	log, err := b.nvcc(ctx, slices.Concat(b.targetFlags(), b.Flags, includes, files, support, b.libraryFlags(), []string{"-o", executable}))
	fmt.Fprint(b.Log, strings.NewReplacer(b.shown...).Replace(log))
	if _, refused := errors.AsType[*exec.ExitError](err); refused && ctx.Err() == nil {
		return fmt.Errorf("%w%s", ErrBuild, b.adviceFor(log))
	}
	return err
}

func (b *builder) targetFlags() []string {
	arch := b.Device.ComputeCapability.Arch()
	for _, asked := range b.Architectures {
		if asked != "native" && !strings.Contains(asked, strings.TrimSuffix(strings.TrimPrefix(arch, "sm"), "a")) {
			fmt.Fprintf(b.Log, "warpcup: building for the device's own %s, and not for %s\n", arch, asked)
			break
		}
	}
	virtual := strings.Replace(arch, "sm_", "compute_", 1)
	flags := []string{"-gencode", fmt.Sprintf("arch=%s,code=[%s,%s]", virtual, arch, virtual), "-Wno-deprecated-gpu-targets"}
	if b.Relocatable && !b.onCPU() {
		flags = append(flags, "-rdc=true")
	} else if b.onCPU() || !slices.ContainsFunc(b.Files, isBuilt) {
		flags = append(flags, "--no-device-link")
	}
	if b.DefaultStream != "" && !b.onCPU() {
		flags = append(flags, "-default-stream", b.DefaultStream)
	}
	if b.onCPU() {
		// Findings take the host's lines from a table of fixed addresses.
		flags = append(flags, "--no-compress", "-cudart", "none", "-Xcompiler", "-g1,-no-pie")
		// -G has the lines too, and nvcc warns of the two together.
		if !slices.Contains(b.Flags, "-G") && !slices.Contains(b.Flags, "--device-debug") {
			flags = append(flags, "-lineinfo")
		}
	}
	return flags
}

// gpuLibrary matches the libraries that need a GPU. The CPU device's runtime stands in their place, and the linker names what it lacks.
var gpuLibrary = regexp.MustCompile(`^cu(da|dart|dadevrt|blas|blasLt|rand|fft|sparse|solver|dnn)(_static)?$`)

func (b *builder) libraryFlags() []string {
	// NVIDIA's archives keep their libraries where nvcc does not look, and the loader knows no toolkit's.
	folder := filepath.Dir(b.Toolkit.NVRTC)
	flags := []string{"-L", folder}
	if !strings.ContainsAny(folder, " ,") {
		flags = append(flags, "-Xlinker", "-rpath="+folder)
	}
	for _, library := range b.Libraries {
		if !b.onCPU() || !gpuLibrary.MatchString(library) {
			flags = append(flags, "-l", library)
		}
	}
	return flags
}

// nvcc runs the compiler, and returns what it said.
func (b *builder) nvcc(ctx context.Context, args []string) (string, error) {
	args = append([]string{"--allow-unsupported-compiler"}, args...)
	if b.HostCompiler != "" {
		args = append(args, "-ccbin", b.HostCompiler)
	}
	cmd := exec.CommandContext(ctx, filepath.Join(b.Toolkit.Bin, "nvcc"), args...)
	var log bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "TMPDIR="+b.scratch), &log, &log
	endWithChildren(cmd)
	err := cmd.Run()
	return log.String(), err
}
