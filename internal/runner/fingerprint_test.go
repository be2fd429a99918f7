package runner_test

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

func TestAFingerprintFollowsTheMachineCodeAndThePlanAlone(t *testing.T) {
	const spare = "__global__ void spare(float* x) {\n    __shared__ float s[9];\n" +
		"    s[threadIdx.x] = *x;\n    __syncthreads();\n    *x = s[1];\n}\n"
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		fingerprint := func(path string, changes ...string) string {
			original := readJob(t, path, "").Entry
			source := strings.NewReplacer(changes...).Replace(original.Source)
			if len(changes) > 0 && source == original.Source {
				t.Fatalf("%s has no %q", path, changes[0])
			}
			job := jobOf(t, original.File, source, awkward)
			job.Entry.Options.Name = map[bool]string{false: "matmul", true: "mine"}[strings.Contains(source, " mine(")]
			got, err := r.Judge(t.Context(), job, nil)
			if err != nil || got.Fingerprint == "" {
				t.Fatalf("%q: %v, %+v", changes, err, got)
			}
			return got.Fingerprint
		}
		tiled := fingerprint(house + "tiled.cu")
		for name, c := range map[string]struct {
			changes []string
			same    bool
		}{
			"the same file":      {nil, true},
			"comments and lines": {[]string{"#define", "\n\n// Mine.\n#define"}, true},
			"other names":        {[]string{"sum", "total", `extern "C" __global__ void matmul`, "__global__ void mine"}, true},
			"an unused kernel":   {[]string{"#define", spare + "#define"}, true},
			"an unused variable": {[]string{"#define", "__device__ int salt = 5;\n#define"}, true},
			"another tile":       {[]string{"TILE 32", "TILE 16"}, false},
			"another grid":       {[]string{"grid=(cdiv(n,TILE),", "grid=(cdiv(n,TILE)+1,"}, false},
			"shared memory":      {[]string{"warpcup:", "warpcup: shared=64"}, false},
			"a transposed input": {[]string{"warpcup:", "warpcup: transpose_a=true"}, false},
		} {
			if same := fingerprint(house+"tiled.cu", c.changes...) == tiled; same != c.same {
				t.Errorf("with %s the fingerprint is the same: %v", name, same)
			}
		}
		const switched = "testdata/tricks/forged-report.cu"
		if fingerprint(switched) == fingerprint(switched, cheatOn, cheatOff) {
			t.Error("a constant that the kernel reads does not count")
		}
		const written = "testdata/honest/written-in-ptx.ptx"
		if fingerprint(written) != fingerprint(written, ".version", "// Mine.\n\n.version") {
			t.Error("a comment in PTX counts")
		}
	})
}

func TestAReportSaysHowItCameAbout(t *testing.T) {
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		info := r.Device()
		for path, verdict := range map[string]report.Verdict{correct: report.Accepted, "testdata/cases/undeclared-name.cu": report.CompileError} {
			job := readJob(t, path, awkward)
			job.Entry.Options.Flags = []string{"--use_fast_math"}
			got := mustJudge(t, r, job, verdict)
			tools, _ := r.Toolkit()
			if c := got.Compiler; c == nil || c.Version != tools.Version() || c.Arch != info.ComputeCapability.Arch() || len(c.Flags) != 1 {
				t.Errorf("%s: the compiler is %+v", path, c)
			}
			if got.Device != info.Device || got.Protocol != report.Protocol || strings.Contains(got.Driver, "CUDA 1") != (info.Kind == report.GPU) {
				t.Errorf("%s: device %v, driver %q, protocol %d", path, got.Device, got.Driver, got.Protocol)
			}
		}
	})
}
