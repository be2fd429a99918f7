package compiler_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

var update = flag.Bool("update", false, "generate the embedded PTX again")

// The program carries its own kernels as PTX, so that judging a .ptx entry needs no compiler.
func TestEmbeddedPTXMatchesItsSource(t *testing.T) {
	references, _ := filepath.Glob("../../challenges/*/reference.cu")
	for _, path := range append(references, "../judge/kernels.cu", "../device/cuda/kernels.cu") {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		stamp := fmt.Sprintf("// Code generated from %s (SHA-256 %x). DO NOT EDIT.\n", filepath.Base(path), sha256.Sum256(source))
		generated := strings.TrimSuffix(path, ".cu") + ".ptx"
		if *update {
			if err := os.WriteFile(generated, []byte(stamp+portablePTX(t, path)), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if code, err := os.ReadFile(generated); err != nil || !strings.HasPrefix(string(code), stamp) {
			t.Errorf("%s is out of date (%v); run go test ./internal/compiler -run Embedded -update", generated, err)
		}
	}
}

// portablePTX lowers the version and target to ones that every supported driver
// and GPU loads, and has ptxas confirm that the code needs nothing newer.
func portablePTX(t *testing.T, path string) string {
	bin := toolkittest.Need(t).Bin
	code, err := exec.Command(filepath.Join(bin, "nvcc"), "--ptx", "-arch=compute_75", path, "-o", "-").Output()
	if err != nil {
		t.Fatalf("compiling %s: %v", path, err)
	}
	header := regexp.MustCompile(`(?s)^.*?\.target \w+`)
	lowered := header.ReplaceAllLiteralString(strings.TrimSpace(string(code))+"\n", "\n.version 7.0\n.target sm_50")
	ptxas := exec.Command(filepath.Join(bin, "ptxas"), "-arch=sm_75", "-", "-o", os.DevNull)
	ptxas.Stdin = strings.NewReader(lowered)
	if output, err := ptxas.CombinedOutput(); err != nil {
		t.Fatalf("assembling %s: %v\n%s", path, err, output)
	}
	return lowered
}
