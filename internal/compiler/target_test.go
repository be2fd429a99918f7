package compiler_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func compile(t *testing.T, source, arch string) (compiler.Result, error) {
	c := compiler.Compiler{Toolkit: toolkittest.Need(t), MaxCodeBytes: 1 << 20}
	t.Chdir(t.TempDir())
	return c.Compile(t.Context(), entry.Entry{File: "k.cu", Language: entry.CUDA, Source: source}, arch)
}

func TestAnotherGPUsInstructionIsUnsupportedAndNoCompileError(t *testing.T) {
	for source, want := range map[string]report.Verdict{
		`__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }`: report.Unsupported,
		`__global__ void k() { asm volatile("fence.proxy.async;"); }`:        report.Unsupported,
		`__global__ void __cluster_dims__(2) k() {}`:                         report.Unsupported,
		`__global__ void k() { asm volatile("no.such.instruction;"); }`:      report.CompileError,
		"int x = y;\n__global__ void __cluster_dims__(2) k() {}":             report.CompileError,
	} {
		// Each goes through nvcc, for its last word.
		if !depthtest.Full() && !strings.Contains(source, "wgmma") {
			continue
		}
		_, err := compile(t, source, "sm_80")
		if got, rejected := errors.AsType[*report.Rejection](err); !rejected || got.Verdict != want || got.Log == "" {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestWhatTheAssemblerSaysCostsSpeedIsAWarning(t *testing.T) {
	champion, err := os.ReadFile("../../challenges/gemm-f16/house/wgmma.cu")
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		`__global__ void k() { asm volatile("setmaxnreg.dec.sync.aligned.u32 40;"); }`:                                 "'setmaxnreg' ignored",
		"#include <stdio.h>\n" + strings.Replace(string(champion), "Result result;", `Result result; printf("x");`, 1): "are serialized",
	} {
		got, err := compile(t, source, "sm_90a")
		if w := got.Warnings; err != nil || len(w) != 1 || w[0].Kind != report.KindPerformance ||
			!strings.Contains(w[0].Message, want) || strings.Contains(w[0].Message, "_Z") {
			t.Errorf("%+v, %v", w, err)
		}
	}
}
