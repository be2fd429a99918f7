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
	if err := os.WriteFile(sourceName, []byte(source+"\n"), 0o600); err != nil {
		return build{}, fmt.Errorf("writing the source for nvcc: %w", err)
	}
	// Stopping at PTX would miss what only ptxas refuses, and the CPU device needs the PTX.
	assembling := slices.DeleteFunc(slices.Clone(t.flags), func(flag string) bool {
		return flag != lineInfo && !strings.HasPrefix(flag, "--maxrregcount=")
	})
	return c.runTools(ctx, "nvcc",
		slices.Concat([]string{"nvcc", "--ptx", "-arch=" + strings.Replace(t.arch, "sm_", "compute_", 1),
			"--allow-unsupported-compiler", "-Wno-deprecated-gpu-targets", sourceName, "-o", ptxName}, c.includeFlags(), t.flags),
		append(ptxasStep(t.arch), assembling...))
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

func (c Compiler) runTools(ctx context.Context, route string, steps ...[]string) (build, error) {
	b := build{route: route}
	log := report.NewCapture(maxRawLogBytes)
	for _, step := range steps {
		cmd := exec.CommandContext(ctx, filepath.Join(c.Toolkit.Bin, step[0]), step[1:]...)
		cmd.Env = append(os.Environ(), "TMPDIR=.", "LC_ALL=C")
		cmd.Stdout, cmd.Stderr = log, log
		err := cmd.Run()
		if err != nil && cmd.ProcessState != nil && !cmd.ProcessState.Exited() {
			// A tool that a signal ends says nothing itself.
			fmt.Fprintf(log, "%s error   : %v\n", step[0], err)
		}
		b.log = log.String()
		if _, refused := errors.AsType[*exec.ExitError](err); refused && blamesSource(b.log) {
			return b, nil
		} else if err != nil {
			return build{}, fmt.Errorf("%s failed (%w) through no fault of the file; is g++ installed, and is there room on the disk? %.2000s",
				step[0], err, strings.TrimSpace(b.log))
		}
	}

	code, err1 := os.ReadFile(ptxName)
	cubin, err2 := os.ReadFile(cubinName)
	if err := errors.Join(err1, err2); err != nil {
		return build{}, fmt.Errorf("reading what %s built: %w", route, err)
	}
	b.ptx, b.cubin = string(code), cubin
	return b, nil
}

// ProveNVCC checks that nvcc can build an empty file on this machine.
func (c Compiler) ProveNVCC(ctx context.Context, arch string) error {
	probe, err := c.nvcc(ctx, "", target{arch: arch})
	if err == nil && probe.cubin == nil {
		return fmt.Errorf("nvcc does not work on this machine; is g++ installed, and is there room on the disk? %s", strings.TrimSpace(probe.log))
	}
	return err
}

// maxMissingHeaders is how many headers are made up for one file.
const maxMissingHeaders = 8

// withoutMissingHeaders tries a failed build again with an empty file for each
// header that is not found. If that fails too, the first failure stands.
func (c Compiler) withoutMissingHeaders(ctx context.Context, failed build, source string, t target) (build, error) {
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
		if b, err = c.nvcc(ctx, source, t); err != nil {
			return build{}, err
		}
	}
	if b.cubin != nil {
		return b, nil
	}
	return failed, nil
}
