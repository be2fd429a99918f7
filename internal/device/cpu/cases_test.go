package cpu_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

// A case is a kernel in testdata/cases, in PTX or CUDA, that takes A, a 4×8 input of the words
// 0 to 31, and C, an output of 64 zeros, which with "blank" count as unwritten. It starts with a comment such as
//
//	// launch grid=2,2 block=32 shared=64 budget=1000 blank
//
// and has one that gives the start of C, or one for each finding, above its line:
//
//	// output 1 2 -3
//	// runtime_error out_of_bounds: part of the message
//	// doubt uninitialized: part of the message
//
// In a message, @+2 stands for the number of the line two below the finding's.
type kernelCase struct {
	name   string
	shape  plan.Shape
	budget int64
	blank  bool

	output []uint32

	verdict  report.Verdict
	findings []report.Finding
}

// These stand in place of a verdict for the findings of a launch that runs to its end.
const doubt, clue report.Verdict = "doubt", "clue"

const caseBudget = 8_000_000

var (
	launchComment  = regexp.MustCompile(`^// launch grid=(\S+) block=(\S+)(?: shared=(\d+))?(?: budget=(\d+))?( blank)?$`)
	entryLine      = regexp.MustCompile(`^(?:\.entry|KERNEL\() ?(\w+)`)
	lineOffset     = regexp.MustCompile(`@[-+]\d+`)
	outputComment  = regexp.MustCompile(`^\s*// output (.+)`)
	findingComment = regexp.MustCompile(`^\s*// ([a-z_]+) ([a-z_]+): (.+)`)
)

func numbers(t testing.TB, text string) (values []int64) {
	t.Helper()
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		value, err := strconv.ParseInt(field, 0, 64)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func readCases(t testing.TB, text string) (cases []*kernelCase) {
	t.Helper()
	c := &kernelCase{}
	for i, line := range strings.Split(text, "\n") {
		if match := launchComment.FindStringSubmatch(line); match != nil {
			c = &kernelCase{budget: cmp.Or(numbers(t, match[4]+",0")[0], caseBudget), blank: match[5] != ""}
			cases = append(cases, c)
			copy(c.shape.Grid[:], numbers(t, match[1]+",1,1"))
			copy(c.shape.Block[:], numbers(t, match[2]+",1,1"))
			c.shape.Shared = numbers(t, match[3]+",0")[0]
		} else if match := entryLine.FindStringSubmatch(line); match != nil {
			c.name = match[1]
		} else if match := outputComment.FindStringSubmatch(line); match != nil {
			for _, value := range numbers(t, match[1]) {
				c.output = append(c.output, uint32(value))
			}
		} else if match := findingComment.FindStringSubmatch(line); match != nil {
			message := lineOffset.ReplaceAllStringFunc(match[3], func(offset string) string {
				return fmt.Sprint(int64(i+2) + numbers(t, offset[1:])[0])
			})
			c.verdict = cmp.Or(c.verdict, report.Verdict(match[1]))
			c.findings = append(c.findings, report.Errorf(report.Kind(match[2]), i+2, "%s", message))
		}
	}
	return cases
}

func caseFiles(t testing.TB, extension string) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/cases/*" + extension)
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	files := map[string]string{}
	for _, path := range paths {
		files[filepath.Base(path)] = rig{t: t}.file(path)
	}
	return files
}

// casePlan allocates a case's buffers, and returns its plan and C.
func (r rig) casePlan(name string, shape plan.Shape) (plan.Plan, plan.Address) {
	a, c := r.buffer("A", counting(32), 4, 8), r.buffer("C", nil, 64)
	return plan.Plan{plan.Launch{Kernel: name, Shape: shape, Args: []plan.Arg{plan.Pointer(a), plan.Pointer(c)}}}, c
}

// run returns the findings, each of which the case must expect.
func (c *kernelCase) run(t *testing.T, d *cpu.Device, image device.Image) []report.Finding {
	r := rig{t, d}
	p, output := r.casePlan(c.name, c.shape)
	if c.blank {
		var err error
		output, err = r.Alloc(device.Region{Name: "C", Shape: []int64{64}, ElementBytes: 4, Blank: true})
		r.check(err)
		p.Launches()[0].Args[1] = plan.Pointer(output)
	}
	timing, err := r.load(image).Time(p)
	verdict, findings := doubt, timing.Doubts
	if c.verdict == clue && findings == nil {
		verdict, findings = clue, timing.Clues
	}
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		verdict, findings = rejection.Verdict, rejection.Findings
	} else {
		r.check(err)
	}
	if got := r.words(output, len(c.output)); !slices.Equal(got, c.output) {
		t.Errorf("output %d, want %d", got, c.output)
	}
	missing := slices.ContainsFunc(c.findings, func(want report.Finding) bool {
		return !slices.ContainsFunc(findings, func(got report.Finding) bool {
			return got.Kind == want.Kind && got.Line == want.Line && strings.Contains(got.Message, want.Message)
		})
	})
	if verdict != cmp.Or(c.verdict, doubt) || missing || len(findings) != len(c.findings) || c.output == nil && c.findings == nil {
		t.Errorf("got  %s %+v\nwant %s %+v", verdict, findings, c.verdict, c.findings)
	}
	return findings
}

func runCases(t *testing.T, text string, image device.Image) {
	for _, c := range readCases(t, text) {
		t.Run(c.name, func(t *testing.T) {
			var told [][]report.Finding
			for _, engine := range engines {
				told = append(told, c.run(t, engine(cpu.Config{Budget: c.budget}), image))
			}
			t.Log(told[0])
			// Which two blocks are caught racing depends on which cores meet.
			betweenBlocks := len(told[0]) > 0 && strings.Count(told[0][0].Message, " of block ") > 1
			if !slices.Equal(told[0], told[1]) && !betweenBlocks {
				t.Errorf("the engines disagree: %+v", told)
			}
		})
	}
}

func TestCases(t *testing.T) {
	for file, text := range caseFiles(t, ".ptx") {
		t.Run(file, func(t *testing.T) { runCases(t, text, device.Image{PTX: text}) })
	}
}

// compiled has each source's code, since compiling takes longer than most tests.
var compiled = map[string]compiler.Result{}

func compile(t *testing.T, text string) compiler.Result {
	t.Helper()
	if _, ok := compiled[text]; !ok {
		c := compiler.Compiler{Toolkit: toolkittest.Need(t), MaxCodeBytes: 1 << 30}
		t.Chdir(t.TempDir())
		built, err := c.Compile(t.Context(), entry.Entry{File: "case.cu", Language: entry.CUDA, Source: text}, "sm_90a")
		rig{t: t}.check(err)
		compiled[text] = built
	}
	return compiled[text]
}

func TestCompiledCases(t *testing.T) {
	compiledBy := func(route, text string) func(*testing.T) {
		return func(t *testing.T) {
			built := compile(t, text)
			if built.Route != route {
				t.Fatalf("compiled by %q", built.Route)
			}
			runCases(t, text, built.Image)
		}
	}
	// What NVRTC cannot compile goes to nvcc. That is slow to start, so it gets all files as one.
	all := "#ifdef __CUDACC_RTC__\n#error\n#endif\n"
	files := caseFiles(t, ".cu")
	for _, file := range slices.Sorted(maps.Keys(files)) {
		t.Run(file, compiledBy("nvrtc", files[file]))
		all += files[file]
	}
	t.Run("nvcc", compiledBy("nvcc", all))
}

// FuzzKernel checks that whatever PTX parses is run or refused, and is never a failure of ours.
func FuzzKernel(f *testing.F) {
	for _, text := range caseFiles(f, ".ptx") {
		parts := strings.Split(text, "// launch")
		for _, part := range parts[1:] {
			f.Add(parts[0] + "//" + part)
		}
	}
	large := func(v *ptx.Variable) bool { return v.Bytes() > 1<<20 }
	f.Fuzz(func(t *testing.T, text string) {
		syntax, err := ptx.Parse(text)
		if err != nil || len(syntax.Kernels()) == 0 || slices.ContainsFunc(syntax.Globals, large) {
			return
		}
		r := rig{t, cpu.New(cpu.Config{Cores: 1, Budget: caseBudget / 25})}
		p, _ := r.casePlan(syntax.Kernels()[0].Name, plan.Shape{Grid: plan.Dim3{3, 1, 1}, Block: plan.Dim3{7, 5, 1}, Shared: 24})
		module, err := r.Load(device.Image{PTX: text})
		if err == nil {
			_, err = module.Time(p)
		}
		if _, rejected := errors.AsType[*report.Rejection](err); err != nil && !rejected {
			t.Fatal(err)
		}
	})
}
