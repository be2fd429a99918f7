package model_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/formula"
)

func TestTheTimeIsTheSameOnAnyCoresAndWithoutChecks(t *testing.T) {
	all := trialsOf(t, fitted)
	// No recorded time is needed, so a size need only give many gangs.
	for kernel, n := range map[string]formula.Formula{
		"tile_counter": "256", "split_k": "128", "histogram": "256", "sum_by_shared_atomics": "65536", "chase": "262144",
		"mandelbrot": "256", "local_array": "32", "double_buffered": "256", "wmma_from_memory": "256", "five_points": "512",
	} {
		t.Run(kernel, func(t *testing.T) {
			r := all[slices.IndexFunc(all, func(r trial) bool { return r.kernel == kernel })]
			r.n, r.alone = n, true
			one, many := r.stage(t, cpu.New(cpu.Config{Cores: 1})), r.stage(t, cpu.New(cpu.Config{Cores: 5}))
			one.wipe(t)
			many.wipe(t)
			want, got := must(cpu.Count(one.Module, one.launch))(t), must(cpu.Count(many.Module, many.launch))(t)
			if *got != *want {
				t.Errorf("five cores count\n%+v\nand one counts\n%+v", *got, *want)
			}
			if got, want := many.sample(t).US, model.H100.US(want); got != want {
				t.Errorf("a checked launch takes %g µs and its counts give %g", got, want)
			}
		})
	}
}

// Go may fuse x*y + z, which rounds once where another host rounds twice. It does so wherever it can on arm64.
func TestNoProductIsFusedWithASum(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH=arm64")
	listing := must(build.CombinedOutput())(t)
	if !regexp.MustCompile(`\tFMULD\t`).Match(listing) {
		t.Fatalf("the listing has no product: %.200s", listing)
	}
	for _, line := range regexp.MustCompile(`.*\tFN?M(ADD|SUB)D\t.*`).FindAll(listing, -1) {
		t.Errorf("write this product with times: %s", line)
	}
}
