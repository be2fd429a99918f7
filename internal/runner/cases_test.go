package runner_test

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// Each file in testdata/cases says in comments what it should be told:
//
//	// expect: VERDICT [KIND[: TEXT]]   a finding of that kind holds the text; no kind, no findings
//	// here [on DEVICE]                 and names the line with this comment
//	// size: SIZE                       unless given, the awkward size
//	// only: DEVICE
//	// compiler: nvrtc | nvcc
//	// output: TEXT                     is printed exactly once
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/cases/*")
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	limits := runner.DefaultLimits()
	limits.LaunchTime = time.Second
	onBothDevices(t, limits, func(t *testing.T, r *runner.Runner) {
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) { checkCase(t, r, path) })
		}
	})
}

var expectation = regexp.MustCompile(`^(\w+)(?: (\w+))?(?:: (.+))?$`)

func checkCase(t *testing.T, r *runner.Runner, path string) {
	source := readJob(t, path, "").Entry.Source
	note := func(key string) string {
		_, rest, _ := strings.Cut(source, "// "+key+": ")
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	device := string(r.Device().Kind)
	if only := note("only"); only != "" && only != device {
		return
	}
	line := 1 + slices.IndexFunc(strings.Split(source, "\n"), func(text string) bool {
		return strings.HasSuffix(text, "// here") || strings.HasSuffix(text, "// here on "+device)
	})
	want := expectation.FindStringSubmatch(note("expect"))
	verdict, kind, text := report.Verdict(want[1]), report.Kind(want[2]), want[3]

	got := mustJudge(t, r, readJob(t, path, cmp.Or(note("size"), awkward)), verdict)
	for _, f := range got.Findings {
		t.Log(f.Text(got.File))
	}
	if kind != "" && !slices.ContainsFunc(got.Findings, func(f report.Finding) bool {
		return f.Kind == kind && strings.Contains(f.Message, text) && (line == 0 || f.Line == line)
	}) {
		t.Errorf("no %s finding on line %d holds %q: %+v", kind, line, text, got.Findings)
	}
	if kind == "" && len(got.Findings) > 0 {
		t.Errorf("want no findings: %+v", got.Findings)
	}
	if route := note("compiler"); route != "" && got.Compiler.Name != route {
		t.Errorf("compiled by %s, want %s", got.Compiler.Name, route)
	}
	if output := note("output"); output != "" && strings.Count(got.Output, output) != 1 {
		t.Errorf("the output is %q, want %q once", got.Output, output)
	}
}
