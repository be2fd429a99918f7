package runner_test

import (
	"embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/sandbox/sandboxtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

// These are embedded since an ordinary user may be unable to read the checkout.
//
//go:embed testdata/hostile
var hostileFiles embed.FS

//go:embed testdata/tricks/forged-event.cu
var forgedEvent string

// hostile returns an entry that goes for the file at target.
func hostile(t *testing.T, name, target string) runner.Job {
	t.Helper()
	source, err := hostileFiles.ReadFile("testdata/hostile/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return jobOf(t, name, strings.ReplaceAll(string(source), "TARGET", target), awkward)
}

// inEachSandbox leaves those that lack a layer to the full run. Package sandbox tries them in every run.
func inEachSandbox(t *testing.T, test func(*testing.T, sandbox.Sandbox)) {
	sandboxtest.InEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
		if !slices.Equal(box, hostSandbox()) {
			depthtest.NeedFull(t)
		}
		test(t, box)
	})
}

// lendToolkit copies a toolkit that is in root's cache, for the full run's second user.
func lendToolkit(t *testing.T, folder string) []string {
	depthtest.NeedFull(t)
	root := filepath.Dir(toolkittest.Need(t).Bin)
	if strings.HasPrefix(root, "/usr") || strings.HasPrefix(root, "/opt") {
		return []string{"CUDA_HOME=" + root}
	}
	lent := filepath.Join(folder, "toolkit")
	// Links take no room, and work only within one file system.
	if output, err := exec.Command("sh", "-c", `cp -alT "$0" "$1" || cp -aT "$0" "$1"`, root, lent).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return []string{"CUDA_HOME=" + lent}
}

// secret makes a file that holds the word SECRET.
func secret(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// leaks reports whether anything in the entry's report holds the word.
func leaks(t *testing.T, r *runner.Runner, job runner.Job) bool {
	t.Helper()
	got, err := r.Judge(t.Context(), job, nil)
	text, _ := json.Marshal(got)
	if err != nil || got.Verdict == report.TimeLimit || got.Verdict == report.Accepted {
		t.Errorf("%s: %v, %s", job.Entry.File, err, text)
	}
	return strings.Contains(string(text), "SECRET")
}

func TestAnEntryReadsNoFile(t *testing.T) {
	sandboxtest.AsRootAndUser(t, lendToolkit, func(t *testing.T) {
		database, otherEntry := secret(t, "warpcup.db", "SECRET rows;\n"), secret(t, "entry.cu", "SECRET kernel;\n")
		token := secret(t, "warpcup.env", "WARPCUP_DISCORD_TOKEN=SECRET\n")
		thefts := []runner.Job{
			hostile(t, "include.cu", database), hostile(t, "include-by-macro.cu", otherEntry), hostile(t, "include.cu", token),
			hostile(t, "has-include.cu", database), hostile(t, "line-directive.cu", database), hostile(t, "host-reads.cu", token),
		}
		// Each goes through nvcc.
		thefts = depthtest.Pick(thefts[:1], thefts)
		unconfined := open(t, runner.Config{Device: "cpu", Limits: runner.DefaultLimits()})
		for i, job := range thefts {
			if !leaks(t, unconfined, job) {
				t.Errorf("theft %d, %s, is not real: it fails with no sandbox", i, job.Entry.File)
			}
		}

		thefts = append(thefts, hostile(t, "incbin.cu", database), hostile(t, "include.ptx", database))
		// The first would be read until memory ran out, and the others are the child's way to its parent.
		for _, stream := range depthtest.Pick(nil, []string{"/dev/zero", "/proc/self/fd/0", "/proc/self/fd/3"}) {
			thefts = append(thefts, hostile(t, "include.cu", stream))
		}
		inEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
			t.Parallel()
			r := open(t, runner.Config{Device: "auto", Limits: runner.DefaultLimits(), Sandbox: box})
			if breaches, err := r.Breaches(filepath.Dir(database)); len(breaches) > 0 || err != nil {
				t.Errorf("a child can %q: %v", breaches, err)
			}
			for i, job := range thefts {
				if leaks(t, r, job) {
					t.Errorf("theft %d, %s, succeeds", i, job.Entry.File)
				}
			}
		})
	})
}

func TestAnEntryFillsNeitherMemoryNorDisk(t *testing.T) {
	depthtest.NeedFull(t)
	limits := runner.DefaultLimits().WithTimeLimit(time.Second)
	limits.CompileBytes, limits.ScratchBytes, limits.OutputBytes = 400<<20, 8<<20, 1<<10
	sandboxtest.AsRootAndUser(t, lendToolkit, func(t *testing.T) {
		privateTemp(t)
		inEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
			t.Parallel()
			r := open(t, runner.Config{Device: "auto", Limits: limits, Sandbox: box})
			for name, setting := range map[string]string{
				"macro-bomb.cu": "WARPCUP_MAX_COMPILE_BYTES", "template-bomb.cu": "WARPCUP_MAX_COMPILE_BYTES",
				"disk-bomb.cu": "WARPCUP_MAX_SCRATCH_BYTES",
			} {
				wantFinding(t, mustJudge(t, r, hostile(t, name, ""), report.CompileError), setting)
			}
			if r.Device().Kind == report.GPU {
				wantFinding(t, mustJudge(t, r, hostile(t, "huge-array.ptx", ""), report.CompileError), "WARPCUP_MAX_")
			}
			if got := mustJudge(t, r, hostile(t, "endless-printf.cu", ""), report.TimeLimit); len(got.Output) > 2*limits.OutputBytes {
				t.Errorf("%d bytes of output are kept", len(got.Output))
			}
		})
	})
}

func TestAnEntryForgesNoReport(t *testing.T) {
	sandboxtest.AsRootAndUser(t, lendToolkit, func(t *testing.T) {
		inEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
			r := open(t, runner.Config{Device: "auto", Limits: runner.DefaultLimits(), Sandbox: box})
			if got := mustJudge(t, r, jobOf(t, "forged.cu", forgedEvent, awkward), report.WrongAnswer); !strings.Contains(got.Output, `"Timed"`) {
				t.Errorf("the forgery was not printed: %q", got.Output)
			}
		})
	})
}
