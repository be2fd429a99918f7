package challenge

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/warpcup/warpcup/internal/ptx"
)

// parameter is one of the reference's.
type parameter struct{ element, declaration string }

func (m *Manifest) referenceParameters() []parameter {
	var all []parameter
	for _, b := range m.Buffers {
		if b.Role == Input {
			all = append(all, parameter{b.Type.C(), fmt.Sprintf("const %s* %s", b.Type.C(), b.Name)})
			continue
		}
		all = append(all, parameter{F64.C(), "double* " + b.Name})
		if !m.Exact() {
			all = append(all, parameter{F64.C(), "double* " + b.Name + "_scale"})
		}
	}
	for _, name := range m.Ranked.Names() {
		all = append(all, parameter{declaration: "long long " + name})
	}
	return all
}

var (
	comments = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	// PTX knows a parameter's width but not its C type, so these read the declaration. They let a typedef pass.
	referenceHead = regexp.MustCompile(`\breference\s*\(([^()]*)\)\s*\{`)
	elementType   = regexp.MustCompile(`\b(?:__)?(half|float|double|int|long|size_t)\b`)
)

func (p parameter) fits(compiled ptx.Param, declared string) bool {
	if compiled.Array || compiled.Bytes() != 8 || compiled.Type == "f64" {
		return false
	}
	isPointer, element := strings.ContainsAny(declared, "*["), elementType.FindStringSubmatch(declared)
	if p.element == "" {
		return !isPointer
	}
	return element == nil || isPointer && element[1] == p.element
}

// CheckReference returns Mistakes unless code, which is ReferenceSource as PTX, has the kernel that the manifest calls for.
func (c *Challenge) CheckReference(code string) error {
	source := comments.ReplaceAllStringFunc(c.ReferenceSource, func(comment string) string {
		return " " + strings.Repeat("\n", strings.Count(comment, "\n"))
	})
	line, declared := 1, []string(nil)
	if at := referenceHead.FindStringSubmatchIndex(source); at != nil {
		line, declared = 1+strings.Count(source[:at[0]], "\n"), strings.Split(source[at[2]:at[3]], ",")
	}
	wanted := c.referenceParameters()
	wrong := func(format string, args ...any) error {
		declarations := make([]string, len(wanted))
		for i, p := range wanted {
			declarations[i] = p.declaration
		}
		return Mistakes{{ReferenceFile, line, fmt.Sprintf(format, args...) +
			fmt.Sprintf(`; the manifest calls for extern "C" __global__ void reference(%s)`, strings.Join(declarations, ", "))}}
	}

	module, err := ptx.Parse(code)
	if err != nil {
		return wrong("the compiled code cannot be read: %v", err)
	}
	kernel := module.Function("reference")
	switch {
	case kernel == nil || !kernel.Kernel:
		return wrong(`there is no kernel named reference with extern "C"`)
	case len(kernel.Params) != len(wanted):
		return wrong("the reference needs %d parameters and has %d", len(wanted), len(kernel.Params))
	case len(declared) != len(wanted):
		declared = make([]string, len(wanted))
	}
	for i, p := range wanted {
		if !p.fits(kernel.Params[i], declared[i]) {
			return wrong("parameter %d of the reference must be %s", i+1, p.declaration)
		}
	}
	return nil
}
