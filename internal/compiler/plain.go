package compiler

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/warpcup/warpcup/internal/report"
)

// CompilePlain builds an executable at -O2 from a C++ file with no device code, and the source of its main function.
// An error in the file is a *report.Rejection.
func (c Compiler) CompilePlain(ctx context.Context, name, source, main string) ([]byte, error) {
	const mainName = "main.cpp"
	if err := errors.Join(os.WriteFile(name, []byte(source), 0o600), os.WriteFile(mainName, []byte(main), 0o600)); err != nil {
		return nil, err
	}
	build := []string{"nvcc", "-O2", "--cudart=none", "--cudadevrt=none", "--no-device-link", name, mainName, "-o", executableName}
	log, ok, err := c.runSteps(ctx, slices.Concat(build, c.nvccFlags()))
	if err != nil {
		return nil, err
	} else if !ok {
		return nil, report.Rejectf(report.CompileError, report.KindCompile, 0, "%s does not build: %.2000s", name, log)
	}
	return os.ReadFile(executableName)
}
