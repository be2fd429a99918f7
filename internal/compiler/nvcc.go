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

	"github.com/warpcup/warpcup/internal/report"
)

// nvcc builds the device code of a source that may hold any host code.
func (c Compiler) nvcc(ctx context.Context, source, arch string, flags []string) (build, error) {
	if err := os.WriteFile(filepath.Join(c.Scratch, sourceName), []byte(source+"\n"), 0o600); err != nil {
		return build{}, fmt.Errorf("writing the source for nvcc: %w", err)
	}
	// Stopping at PTX would miss what only ptxas refuses, and the CPU device needs the PTX.
	assembling := slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		return flag != "--generate-line-info" && !strings.HasPrefix(flag, "--maxrregcount=")
	})
	steps := [][]string{
		slices.Concat([]string{"nvcc", "--ptx", "-arch=" + strings.Replace(arch, "sm_", "compute_", 1),
			"--allow-unsupported-compiler", "-Wno-deprecated-gpu-targets", sourceName, "-o", "entry.ptx"}, flags),
		slices.Concat([]string{"ptxas", "-arch=" + arch, "entry.ptx", "-o", "entry.cubin"}, assembling),
	}

	b := build{route: "nvcc"}
	log := report.NewCapture(report.MaxLogBytes)
	for _, step := range steps {
		cmd := exec.CommandContext(ctx, filepath.Join(c.Toolkit.Bin, step[0]), step[1:]...)
		cmd.Dir = c.Scratch
		cmd.Env = append(os.Environ(), "TMPDIR=.", "LC_ALL=C")
		cmd.Stdout, cmd.Stderr = log, log
		err := cmd.Run()
		b.log = log.String()
		if _, refused := errors.AsType[*exec.ExitError](err); refused && ctx.Err() == nil {
			return b, nil
		} else if err != nil {
			return build{}, fmt.Errorf("running %s: %w", step[0], err)
		}
	}

	ptx, err1 := os.ReadFile(filepath.Join(c.Scratch, "entry.ptx"))
	cubin, err2 := os.ReadFile(filepath.Join(c.Scratch, "entry.cubin"))
	if err := errors.Join(err1, err2); err != nil {
		return build{}, fmt.Errorf("reading what nvcc built: %w", err)
	}
	b.ptx, b.cubin = string(ptx), cubin
	return b, nil
}
