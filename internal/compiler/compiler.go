// Package compiler turns CUDA C++ into PTX and a cubin. NVRTC goes first,
// being several times faster; nvcc takes whatever NVRTC cannot, and its word
// on an error is final.
package compiler

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// sourceName is what both compilers see in place of the contestant's name for
// the file, which so reaches neither a command line nor the machine code.
const sourceName = "entry.cu"

// Compiler builds entries with one toolkit.
type Compiler struct {
	Toolkit toolkit.Toolkit
	// Scratch is an empty folder for nvcc's files.
	Scratch string
}

// Result is a compiled entry.
type Result struct {
	Image    device.Image
	Compiler report.Compiler
	Log      string
	Warnings []report.Finding
}

// build is the outcome of one route. It has failed when it has no cubin.
type build struct {
	route string
	ptx   string
	cubin []byte
	log   string
}

// Compile builds the entry for an architecture such as "sm_90a". An error in
// the source is a *report.Rejection.
func (c Compiler) Compile(ctx context.Context, e entry.Entry, arch string) (Result, error) {
	flags := append([]string{"--generate-line-info"}, e.Options.Flags...)
	source := e.WithoutMain()
	if source != e.Source {
		// What only main used is now "declared but never referenced".
		flags = append(flags, "--diag-suppress=177")
	}
	b, err := c.eitherRoute(ctx, source, arch, flags)
	if err != nil {
		return Result{}, err
	}
	// A template kernel may be instantiated by main alone.
	missing := func(kernel string) bool { return !strings.Contains(b.ptx, kernel) }
	if b.cubin != nil && source != e.Source && slices.ContainsFunc(e.DeclaredKernels(), missing) {
		if whole, err := c.nvcc(ctx, e.Source, arch, flags); err == nil && whole.cubin != nil {
			b = whole
		}
	}

	log := strings.TrimSpace(strings.ReplaceAll(b.log, sourceName, e.File))
	if b.cubin == nil {
		return Result{}, &report.Rejection{Verdict: report.CompileError, Findings: errorsIn(b.log), Log: log}
	}
	return Result{
		Image:    device.Image{PTX: b.ptx, Cubin: b.cubin, Source: sourceName},
		Compiler: report.Compiler{Name: b.route, Version: c.Toolkit.Version(), Arch: arch, Flags: e.Options.Flags},
		Log:      log,
		Warnings: diagnostics(b.log, report.Warning),
	}, nil
}

func (c Compiler) eitherRoute(ctx context.Context, source, arch string, flags []string) (build, error) {
	fast, err := c.nvrtc(source, arch, flags)
	if err != nil || fast.cubin != nil {
		return fast, err
	}
	b, err := c.nvcc(ctx, source, arch, flags)
	if err != nil || b.cubin != nil {
		return b, err
	}
	if slices.ContainsFunc(errorsIn(b.log), func(f report.Finding) bool { return f.Line > 0 }) {
		return b, nil
	}
	// No line of the entry is blamed, so the machine may be: no g++, a full disk.
	probe, err := c.nvcc(ctx, "", arch, nil)
	if err == nil && probe.cubin == nil {
		err = errors.New(strings.TrimSpace(probe.log))
	}
	if err != nil {
		return build{}, fmt.Errorf("this file needs nvcc, which does not work on this machine (is g++ installed?): %w\nNVRTC said: %s",
			err, strings.TrimSpace(fast.log))
	}
	return b, nil
}

func (c Compiler) includeFlags() []string {
	var flags []string
	for _, folder := range c.Toolkit.Include {
		flags = append(flags, "-I"+folder)
	}
	return flags
}
