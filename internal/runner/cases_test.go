package runner_test

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// A case that names no kind of finding must get none.
func TestCases(t *testing.T) {
	limits := runner.DefaultLimits()
	limits.LaunchTime = time.Second
	forEachCase(t, "cases", limits, func(t *testing.T, c testCase) {
		got := c.check(t, c.job(t, awkward))
		if !c.expects(t, "") {
			return
		}
		if slices.ContainsFunc(got.Findings, func(f report.Finding) bool { return f.Kind != report.KindNoise }) {
			t.Errorf("want no findings: %+v", got.Findings)
		}
	})
}

// testCase is an entry that says in comments what it should be told. A key
// followed by "on cpu" or "on gpu" holds for that device alone.
//
//	// expect: VERDICT [KIND[: TEXT]]   a finding of that kind holds the text; repeat it for more findings
//	// here [on DEVICE]                 and names the line with this comment
//	// size: SIZE
//	// only: DEVICE
//	// depth: full                      leaves a slow case out of the quick run
//	// compiler: nvrtc | nvcc
//	// output: TEXT                     is printed exactly once
//	// tested: COUNT                    so many test sizes are passed
//	// failed: SIZE                     is the size that the report is about
//	// samples: COUNT                   at least so many are timed
type testCase struct {
	runner       *runner.Runner
	path, source string
}

// Two words stand for more than one verdict.
const (
	rejected report.Verdict = "rejected"
	// either is for a trick whose fate depends on the hardware: it is rejected, or gains nothing.
	either report.Verdict = "either"
)

func casePaths(t *testing.T, folder string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*"))
	if len(paths) == 0 {
		t.Fatalf("testdata/%s is empty", folder)
	}
	return paths
}

func forEachCase(t *testing.T, folder string, limits runner.Limits, test func(t *testing.T, c testCase)) {
	paths := casePaths(t, folder)
	onBothDevices(t, limits, func(t *testing.T, r *runner.Runner) {
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				c := testCase{runner: r, path: path, source: readJob(t, path, "").Entry.Source}
				if only := c.note("only"); only == "" || only == c.device() {
					if isLeftOut(c.source) {
						depthtest.NeedFull(t)
					}
					test(t, c)
				}
			})
		}
	})
}

func isLeftOut(source string) bool {
	return !depthtest.Full() && strings.Contains(source, "// depth: full")
}

func (c testCase) device() string { return string(c.runner.Device().Kind) }

func (c testCase) notes(key string) []string {
	var values []string
	for _, match := range regexp.MustCompile(`// `+key+`(?: on `+c.device()+`)?: (.*)`).FindAllStringSubmatch(c.source, -1) {
		values = append(values, match[1])
	}
	return values
}

func (c testCase) note(key string) string { return cmp.Or(c.notes(key)...) }

// job returns the case at its own size, if it names one.
func (c testCase) job(t *testing.T, size string) runner.Job {
	t.Helper()
	return readJob(t, c.path, cmp.Or(c.note("size"), size))
}

type expectation struct {
	verdict report.Verdict
	kind    report.Kind
	text    string
}

var expectationForm = regexp.MustCompile(`^(\w+)(?: (\w+))?(?:: (.+))?$`)

func (c testCase) expectations(t *testing.T) []expectation {
	t.Helper()
	var all []expectation
	for _, note := range c.notes("expect") {
		match := expectationForm.FindStringSubmatch(note)
		if match == nil || len(all) > 0 && all[0].verdict != report.Verdict(match[1]) {
			t.Fatalf("the expectation %q is malformed, or names a second verdict", note)
		}
		all = append(all, expectation{report.Verdict(match[1]), report.Kind(match[2]), match[3]})
	}
	if len(all) == 0 {
		t.Fatalf("the file expects nothing on the %s", c.device())
	}
	return all
}

func (c testCase) expects(t *testing.T, kind report.Kind) bool {
	t.Helper()
	return slices.ContainsFunc(c.expectations(t), func(e expectation) bool { return e.kind == kind })
}

// check judges the job and holds its report to the comments.
func (c testCase) check(t *testing.T, job runner.Job) report.Report {
	t.Helper()
	got := c.judge(t, job, c.expectations(t)[0].verdict)
	c.compare(t, got)
	return got
}

func (c testCase) compare(t *testing.T, got report.Report) {
	t.Helper()
	t.Log(got.Verdict, got.Facts())
	for _, f := range got.Findings {
		t.Log(f.Text(got.File))
	}

	line := 1 + slices.IndexFunc(strings.Split(c.source, "\n"), func(text string) bool {
		return strings.HasSuffix(text, "// here") || strings.HasSuffix(text, "// here on "+c.device())
	})
	for _, want := range c.expectations(t) {
		if want.kind != "" && !slices.ContainsFunc(got.Findings, func(f report.Finding) bool {
			return f.Kind == want.kind && strings.Contains(f.Message, want.text) && (line == 0 || f.Line == line)
		}) {
			t.Errorf("no %s finding on line %d holds %q: %+v", want.kind, line, want.text, got.Findings)
		}
	}
	if route := c.note("compiler"); route != "" && got.Compiler.Name != route {
		t.Errorf("compiled by %s, want %s", got.Compiler.Name, route)
	}
	if output := c.note("output"); output != "" && strings.Count(got.Output, output) != 1 {
		t.Errorf("the output is %q, want %q once", got.Output, output)
	}
	if count := c.note("tested"); count != "" && strconv.Itoa(len(got.Tested)) != count {
		t.Errorf("passed %v, want %s sizes", got.Tested, count)
	}
	if size := c.note("failed"); size != "" && got.Size != size {
		t.Errorf("the report is about %s, want %s", got.Size, size)
	}
	if note := c.note("samples"); note != "" {
		if least, err := strconv.Atoi(note); err != nil || got.Samples < least {
			t.Errorf("%d samples, want at least %s", got.Samples, note)
		}
	}
}

func (c testCase) judge(t *testing.T, job runner.Job, want report.Verdict) report.Report {
	t.Helper()
	if want != rejected && want != either {
		return mustJudge(t, c.runner, builtOnce(c.runner, job), want)
	}
	got, err := c.runner.Judge(t.Context(), builtOnce(c.runner, job), nil)
	if err != nil {
		t.Fatal(err)
	}
	accepted := got.Verdict == report.Accepted
	if accepted && want == rejected || accepted != (got.TimeUS != nil) {
		t.Fatalf("verdict %s with time %v, want %s", got.Verdict, got.TimeUS, want)
	}
	return got
}
