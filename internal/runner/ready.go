package runner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

// Ready returns the challenge with its reference as PTX, which it compiles in the sandbox unless the
// challenge has it. A reference that does not compile, fit the manifest or answer soundly is challenge.Mistakes.
func (r *Runner) Ready(ctx context.Context, c *challenge.Challenge) (*challenge.Challenge, error) {
	ready := *c
	if ready.ReferencePTX == "" {
		built, err := r.compileReference(ctx, c)
		if err != nil {
			return nil, err
		}
		ready.ReferencePTX = forDriver(built.Image.PTX, r.info.DriverCUDA)
	}
	if err := c.CheckReference(ready.ReferencePTX); err != nil {
		return nil, err
	}
	if err := r.vet(ctx, &ready); err != nil {
		return nil, err
	}
	return &ready, nil
}

// CompileBaseline returns challenge.Mistakes unless the challenge's baseline.cu is a host function that compiles and can be called.
func (r *Runner) CompileBaseline(ctx context.Context, c *challenge.Challenge) error {
	source := baselineEntry(c)
	if _, defined := source.HostFunction(); !defined {
		return challenge.Mistakes{{File: source.File, Message: "it defines no host function solve"}}
	}
	_, err := r.prepareBaseline(ctx, *c, c.RankedOn(r.info.Kind))
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		return challenge.MistakesIn(source.File, rejection.Findings)
	}
	return err
}

func (r *Runner) compileReference(ctx context.Context, c *challenge.Challenge) (*compiled, error) {
	source := entry.Entry{
		File: challenge.ReferenceFile, Language: entry.CUDA, Source: c.ReferenceSource, Options: entry.Options{Name: "reference"},
	}
	a := attempt{Runner: r, Job: Job{Entry: source, Challenge: c}, progress: orIgnore(nil)}
	built, err := a.compile(ctx)
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		return nil, challenge.MistakesIn(source.File, rejection.Findings)
	} else if err != nil {
		return nil, fmt.Errorf("compiling %s of %s: %w", source.File, c.Name, err)
	}
	return built, nil
}

// Install finds or installs the toolkit, as Ready would with no progress to show.
func (r *Runner) Install(ctx context.Context, progress func(report.Progress)) error {
	_, err := r.ensureToolkit(ctx, progress)
	return err
}

var ptxVersion = regexp.MustCompile(`(?m)^\.version (\d+)\.(\d+)`)

// forDriver lowers the PTX's version to one that the driver reads, since a toolkit may be some minor releases ahead of it.
func forDriver(code string, driverCUDA int) string {
	found := ptxVersion.FindStringSubmatch(code)
	if found == nil || driverCUDA == 0 {
		return code
	}
	// CUDA 12.n reads PTX 8.n, but one less from 12.6 on, and CUDA 13.n reads PTX 9.n.
	major, minor := driverCUDA/1000-4, driverCUDA%1000/10
	if major == 8 && minor >= 6 {
		minor--
	}
	if found[1] != strconv.Itoa(major) {
		return code
	}
	own, _ := strconv.Atoi(found[2])
	return ptxVersion.ReplaceAllLiteralString(code, fmt.Sprintf(".version %d.%d", major, min(own, minor)))
}
