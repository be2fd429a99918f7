package entry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// HostFunction is a function on the host that takes device pointers and sizes, and launches kernels.
type HostFunction struct {
	// Name is solve or solution.
	Name string
	Line int
}

var (
	hostHead = regexp.MustCompile(`([\w\s]*\w)[\s*&]+(solve|solution)\s*\((?:[^()]|\([^()]*\))*\)\s*(?:noexcept\s*)?(?:->\s*\w+\s*)?\{`)
	onDevice = regexp.MustCompile(`\b__(?:global|device)__\b`)
)

// definedHostFunction returns the first by the name that the options give, or by either.
func (e Entry) definedHostFunction() (HostFunction, bool) {
	if e.Language != CUDA || !strings.Contains(e.Source, "solve") && !strings.Contains(e.Source, "solution") {
		return HostFunction{}, false
	}
	code, defined := codeOnly(e.Source), map[string]int{}
	// One that is extern "C" comes first, since the other may be its helper.
	var exported []string
	for _, at := range hostHead.FindAllStringSubmatchIndex(code, -1) {
		// Launch bounds can stand between __global__ and the name.
		statement := code[strings.LastIndexAny(code[:at[0]], ";{}")+1 : at[3]]
		if name := code[at[4]:at[5]]; defined[name] == 0 && !onDevice.MatchString(statement[strings.LastIndex(statement, "#")+1:]) {
			if defined[name] = at[4]; strings.Contains(statement, "extern") {
				exported = append(exported, name)
			}
		}
	}
	for _, name := range slices.Concat([]string{e.Options.Name}, exported, challenge.HostFunctionNames) {
		if offset := defined[name]; offset > 0 {
			return HostFunction{name, e.lineAt(offset)}, true
		}
	}
	return HostFunction{}, false
}

// HostFunction returns the one that is to be called. There is none where the options name a kernel, or give its whole shape.
func (e Entry) HostFunction() (HostFunction, bool) {
	f, defined := e.definedHostFunction()
	return f, defined && (e.Options.Name == f.Name || e.Options.Name == "" && (e.Options.Block == "" || e.Options.Grid == ""))
}

// FormAdvice warns of a host function that the options pass over, or of a shape that one makes idle.
func (e Entry) FormAdvice() []report.Finding {
	f, called := e.HostFunction()
	switch o := e.Options; {
	case f.Name != "" && !called && o.Name == "":
		return []report.Finding{report.Warningf(report.KindOption, f.Line,
			"%s is not called, since a block and a grid are given for a kernel; leave them out to have it do the launching", f.Name)}
	case called && o.Block+o.Grid+o.Shared != "":
		return []report.Finding{report.Warningf(report.KindOption, f.Line,
			"%s launches the kernels, so the block, grid and shared bytes of the options are not used", f.Name)}
	}
	return nil
}

// ChallengeAdvice is for a kernel whose signature does not fit, and for a host function that has failed in any way,
// since files from other sites name no challenge.
func (e Entry) ChallengeAdvice(unfit bool) []report.Finding {
	if _, called := e.HostFunction(); !called && !unfit || !e.Options.ChallengeAssumed {
		return nil
	}
	return []report.Finding{report.Warningf(report.KindOption, 0,
		"the entry names no challenge, so it was judged as %s; for another, give the option challenge", e.Options.Challenge)}
}

var integerType = regexp.MustCompile(`^(?:unsigned )?(?:int|long|long long)$`)

// Sizes checks the types of the function's parameters, as C++ names them, and returns its arguments after the buffers.
func (f HostFunction) Sizes(types []string, c *challenge.Challenge, size challenge.Size) ([]int64, error) {
	s := signature{name: f.Name, base: f.Name, line: f.Line, order: c.SizeOrder(f.Name)}
	for _, t := range types {
		s.parameters = append(s.parameters, parameter{
			pointer: strings.HasSuffix(t, "*") && !strings.HasSuffix(t, "**"), integer: integerType.MatchString(t), element: elementOf(t),
		})
	}
	return s.sizes(c, size)
}
