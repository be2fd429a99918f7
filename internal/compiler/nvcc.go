package compiler

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// nvcc builds the device code of a source that may hold any host code.
func (c Compiler) nvcc(ctx context.Context, source string, t target) (build, error) {
	if err := writeSource(source); err != nil {
		return build{}, err
	}
	// Stopping at PTX would miss what only ptxas refuses, and the CPU device needs the PTX.
	assembling := slices.DeleteFunc(slices.Clone(t.flags), func(flag string) bool {
		return flag != lineInfo && !strings.HasPrefix(flag, "--maxrregcount=")
	})
	return c.runTools(ctx, "nvcc",
		slices.Concat([]string{"nvcc", "--ptx", "-arch=" + virtual(t.arch), sourceName, "-o", ptxName}, c.nvccFlags(), dialect, t.flags),
		append(ptxasStep(t.arch), assembling...))
}

var lenient = []string{"--allow-unsupported-compiler", "-Wno-deprecated-gpu-targets"}

// dialect admits device lambdas, and constexpr functions such as std::max in a kernel. It changes no other code.
var dialect = []string{"--extended-lambda", "--expt-relaxed-constexpr"}

func virtual(arch string) string { return strings.Replace(arch, "sm_", "compute_", 1) }

func writeSource(source string) error {
	if err := os.WriteFile(sourceName, []byte(source+"\n"), 0o600); err != nil {
		return fmt.Errorf("writing the source for nvcc: %w", err)
	}
	return nil
}

const ptxName, cubinName = "entry.ptx", "entry.cubin"

func ptxasStep(arch string) []string {
	return []string{"ptxas", "-arch=" + arch, ptxName, "-o", cubinName}
}

// ptxas builds an entry that is PTX already.
func (c Compiler) ptxas(ctx context.Context, source, arch string) (build, error) {
	if err := os.WriteFile(ptxName, []byte(ptx.ASCII(source)), 0o600); err != nil {
		return build{}, fmt.Errorf("writing the source for ptxas: %w", err)
	}
	return c.runTools(ctx, "ptxas", ptxasStep(arch))
}

// step is one run of a tool.
type step struct {
	tool string
	*exec.Cmd
}

func newStep(ctx context.Context, tool, path string, args ...string) step {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(os.Environ(), "TMPDIR=.", "LC_ALL=C")
	return step{tool, cmd}
}

// runSteps runs command lines of the toolkit's tools, as runInOrder does.
func (c Compiler) runSteps(ctx context.Context, lines ...[]string) (_ string, ok bool, _ error) {
	var steps []step
	for _, line := range lines {
		steps = append(steps, newStep(ctx, line[0], filepath.Join(c.Toolkit.Bin, line[0]), line[1:]...))
	}
	return runInOrder(steps)
}

// runInOrder returns the tools' log, and whether all succeeded. A failure that the source cannot have caused is an error.
func runInOrder(steps []step) (_ string, ok bool, _ error) {
	log := report.NewCapture(maxRawLogBytes)
	for _, s := range steps {
		s.Stdout, s.Stderr = log, log
		err := s.Run()
		if err != nil && s.ProcessState != nil && !s.ProcessState.Exited() {
			// A tool that a signal ends says nothing itself.
			fmt.Fprintf(log, "%s error   : %v\n", s.tool, err)
		}
		if _, refused := errors.AsType[*exec.ExitError](err); refused && blamesSource(log.String()) {
			return log.String(), false, nil
		} else if err != nil {
			return "", false, fmt.Errorf("%s failed (%w) through no fault of the file; is g++ installed, and is there room on the disk? %.2000s",
				s.tool, err, strings.TrimSpace(log.String()))
		}
	}
	return log.String(), true, nil
}

func (c Compiler) runTools(ctx context.Context, route string, steps ...[]string) (build, error) {
	log, ok, err := c.runSteps(ctx, steps...)
	if !ok {
		return build{route: route, log: log}, err
	}
	return readBuild(route, log)
}

// readBuild collects what the tools have left in the working folder.
func readBuild(route, log string) (build, error) {
	// Some releases put the architecture into the name of a cubin that they keep.
	kept, _ := filepath.Glob("entry*.cubin")
	code, err1 := os.ReadFile(ptxName)
	cubin, err2 := os.ReadFile(append(kept, cubinName)[0])
	if err := errors.Join(err1, err2); err != nil {
		return build{}, fmt.Errorf("reading what %s built: %w", route, err)
	}
	return build{route: route, ptx: string(code), cubin: cubin, log: log}, nil
}

// ProveNVCC checks that nvcc can build an empty file on this machine.
func (c Compiler) ProveNVCC(ctx context.Context, arch string) error {
	probe, err := c.nvcc(ctx, "", target{arch: arch})
	if err == nil && probe.cubin == nil {
		return fmt.Errorf("nvcc does not work on this machine; is g++ installed, and is there room on the disk? %s", strings.TrimSpace(probe.log))
	}
	return err
}

// route is a way to build a source.
type route func(ctx context.Context, source string, t target) (build, error)

// maxMissingHeaders is how many headers are made up for one file.
const maxMissingHeaders = 8

// withoutMissingHeaders tries a failed build again with an empty file for each
// header that is not found. If that fails too, the first failure stands.
func withoutMissingHeaders(ctx context.Context, failed build, source string, t target, again route) (build, error) {
	const folder = "missing"
	t.flags = append(slices.Clone(t.flags), "-I"+folder)
	b := failed
	for range maxMissingHeaders {
		match := missingHeader.FindStringSubmatch(b.log)
		if b.cubin != nil || match == nil || !filepath.IsLocal(match[1]) {
			break
		}
		path := filepath.Join(folder, match[1])
		if errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)) != nil {
			break
		}
		var err error
		if b, err = again(ctx, source, t); err != nil {
			return build{}, err
		}
	}
	if b.cubin != nil {
		return b, nil
	}
	return failed, nil
}
