package cpu_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// A case is a kernel in testdata/cases that takes A, a 4×8 input of the words 0
// to 31, and C, an output of 64 zeros. It starts with a comment such as
//
//	// launch grid=2,2 block=32 shared=64
//
// and has one that gives the start of C, or the finding for the line below it:
//
//	// output 1 2 -3
//	// runtime_error out_of_bounds: part of the message
type kernelCase struct {
	name  string
	shape plan.Shape

	output []uint32

	verdict report.Verdict
	finding report.Finding
}

const caseBudget = 3_200_000

var (
	launchComment  = regexp.MustCompile(`^// launch grid=(\S+) block=(\S+)(?: shared=(\d+))?$`)
	entryLine      = regexp.MustCompile(`^\.entry (\w+)`)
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
			c = &kernelCase{}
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
			c.verdict, c.finding = report.Verdict(match[1]), report.Errorf(report.Kind(match[2]), i+2, "%s", match[3])
		}
	}
	return cases
}

func caseFiles(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/cases/*.ptx")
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
	return plan.Plan{{Kernel: name, Shape: shape, Args: []plan.Arg{plan.Pointer(a), plan.Pointer(c)}}}, c
}

func (c *kernelCase) run(t *testing.T, d *cpu.Device, text string) (message string) {
	r := rig{t, d}
	p, output := r.casePlan(c.name, c.shape)
	_, err := r.load(device.Image{PTX: text}).Time(p)
	if c.output != nil {
		r.check(err)
		if got := r.words(output, len(c.output)); !slices.Equal(got, c.output) {
			t.Errorf("output %d, want %d", got, c.output)
		}
		return ""
	}
	rejection := r.rejection(err)
	got, want := rejection.Findings[0], c.finding
	if rejection.Verdict != c.verdict || got.Kind != want.Kind || got.Line != want.Line || !strings.Contains(got.Message, want.Message) {
		t.Errorf("got  %s %+v\nwant %s %+v", rejection.Verdict, got, c.verdict, want)
	}
	return got.Message
}

func TestCases(t *testing.T) {
	for file, text := range caseFiles(t) {
		for _, c := range readCases(t, text) {
			t.Run(fmt.Sprintf("%s/%s", file, c.name), func(t *testing.T) {
				var messages []string
				for _, engine := range engines {
					messages = append(messages, c.run(t, engine(cpu.Config{Budget: caseBudget}), text))
				}
				if len(slices.Compact(messages)) != 1 {
					t.Errorf("the engines disagree: %q", messages)
				}
			})
		}
	}
}

// FuzzKernel checks that whatever PTX parses is run or refused, and is never a failure of ours.
func FuzzKernel(f *testing.F) {
	for _, text := range caseFiles(f) {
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
		r := rig{t, cpu.New(cpu.Config{Cores: 1, Budget: caseBudget / 10})}
		p, _ := r.casePlan(syntax.Kernels()[0].Name, plan.Shape{Grid: plan.Dim3{3, 1, 1}, Block: plan.Dim3{7, 5, 1}, Shared: 24})
		module, err := r.Load(device.Image{PTX: text})
		if err == nil {
			_, err = module.Time(p)
		}
		var rejection *report.Rejection
		if err != nil && !errors.As(err, &rejection) {
			t.Fatal(err)
		}
	})
}
