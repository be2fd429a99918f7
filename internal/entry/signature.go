package entry

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// ErrUnfit comes with the rejection of an entry that takes too few sizes to be told this one, and may fit others.
var ErrUnfit = errors.New("the entry cannot run at that size")

// signature is what a kernel or a host function takes.
type signature struct {
	name, base string
	line       int
	parameters []parameter
	// order names the sizes as it is given them.
	order []string
}

// parameter says what one may be. element is the type that it points to, where that is one of elementTypes.
type parameter struct {
	pointer, integer bool
	element          string
}

// elementTypes are the types that tell what an entry takes a buffer to hold. No challenge has those with no Type.
var elementTypes = map[string]challenge.Type{
	"float": challenge.F32, "double": challenge.F64, "half": challenge.F16, "int": challenge.I32,
	"long": "", "unsigned long": "", "unsigned char": "", "nv_bfloat16": "",
}

var (
	// element leaves out int4 and its like, through which anything may be copied.
	element = regexp.MustCompile(`^\s*(?:const\s+)?(?:__)?(?:(float|double|half)[234]?|` +
		`(int|long|unsigned long|unsigned char|nv_bfloat16))\b`)
	plainInteger = regexp.MustCompile(`^\s*(?:(?:const|unsigned|int|long|(?:std::)?(?:size_t|u?int64_t))\s+)+\w*\s*$`)
)

func elementOf(declared string) string {
	if match := element.FindStringSubmatch(declared); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// sizeArguments checks the kernel's parameters, and returns the arguments that follow the buffers.
func (e Entry) sizeArguments(k kernel, c *challenge.Challenge, size challenge.Size) ([]plan.Arg, error) {
	// PTX knows a parameter's width but not its C type.
	declared := make([]string, len(k.Params))
	d, spelled := k.declaration()
	if spelled = spelled && len(splitList(d.params)) == len(declared); spelled {
		declared = splitList(d.params)
	}
	resolved := declared
	if types := parameterTypes(k.Name); len(types) == len(declared) {
		resolved = types
	} else if spelled {
		resolved = e.withoutAliases(declared)
	}
	s := signature{name: k.full, base: k.base, line: e.lineOf(k), order: size.Names()}
	for i, p := range k.Params {
		s.parameters = append(s.parameters, parameter{
			pointer: isInteger(p, 8) && !plainInteger.MatchString(declared[i]),
			integer: isInteger(p, 4, 8) && !strings.ContainsAny(declared[i], "*[&"),
			element: elementOf(resolved[i]),
		})
	}
	values, err := s.sizes(c, size)
	var args []plan.Arg
	for i, value := range values {
		args = append(args, plan.Int(value, int(k.Params[len(c.Buffers)+i].Bytes())))
	}
	return args, err
}

var (
	// These match a name for a type of one word.
	typedef = regexp.MustCompile(`\btypedef\s+(?P<type>\w+)\s+(?P<name>\w+)\s*;`)
	alias   = regexp.MustCompile(`(?m)(?:\busing|^\s*#\s*define)\s+(?P<name>\w+)[ \t=]+(?P<type>\w+)[ \t]*(?:;|$)`)
	word    = regexp.MustCompile(`\w+`)
)

// withoutAliases spells out the element types in parameters. A name that has two meanings stays.
func (e Entry) withoutAliases(declared []string) (resolved []string) {
	meanings, code := map[string][]string{}, codeOnly(e.Source)
	for _, form := range []*regexp.Regexp{typedef, alias} {
		for _, match := range form.FindAllStringSubmatch(code, -1) {
			name := match[form.SubexpIndex("name")]
			meanings[name] = append(meanings[name], match[form.SubexpIndex("type")])
		}
	}
	for _, parameter := range declared {
		resolved = append(resolved, word.ReplaceAllStringFunc(parameter, func(name string) string {
			if meant := meanings[name]; len(meant) == 1 && elementOf(meant[0]) != "" {
				return meant[0]
			}
			return name
		}))
	}
	return resolved
}

func isInteger(p ptx.Param, widths ...int64) bool {
	return !p.Array && !strings.HasPrefix(string(p.Type), "f") && slices.Contains(widths, p.Bytes())
}

func (s signature) sizes(c *challenge.Challenge, size challenge.Size) ([]int64, error) {
	wrong := func(format string, args ...any) error {
		return invalid(report.KindSignature, s.line, "%s; %s", fmt.Sprintf(format, args...), s.cure(c))
	}
	buffers := len(c.Buffers)
	count := len(s.parameters) - buffers
	if count != 0 && count != 1 && count != len(size) {
		return nil, wrong("%s takes %s", s.name, english.Plural(len(s.parameters), "parameter", ""))
	}
	for i, b := range c.Buffers {
		if !s.parameters[i].pointer {
			return nil, wrong("parameter %d of %s is not a pointer, and %s goes there", i+1, s.name, b.Name)
		}
	}
	for i, b := range c.Buffers {
		if p := s.parameters[i]; !p.holds(b.Type) {
			return nil, wrong("parameter %d of %s points to %s, and %s holds %s%s", i+1, s.name, p.element, b.Name, b.Type.C(), s.fits(c))
		}
	}
	var values []int64
	for i, p := range s.parameters[buffers:] {
		if !p.integer {
			return nil, wrong("parameter %d of %s is not a 32- or 64-bit integer, and the size %s goes there", buffers+i+1, s.name, s.order[i])
		}
		value, _ := size.Value(s.order[i])
		values = append(values, value)
	}

	unfit := func(format string, args ...any) error {
		return errors.Join(ErrUnfit, invalid(report.KindSignature, s.line,
			"%s; give it the sizes (int %s) after the buffers, or judge it at a size that it fits",
			fmt.Sprintf(format, args...), strings.Join(s.order, ", int ")))
	}
	switch {
	case count == 0 && !slices.Equal(size, c.Ranked):
		return nil, unfit("%s takes no sizes, so it runs only at %s and not at %s", s.name, c.Ranked, size)
	case count == 1 && !size.AllEqual():
		return nil, unfit("%s takes one size, so it cannot run at %s", s.name, size)
	}
	return values, nil
}

func (p parameter) holds(t challenge.Type) bool {
	return p.element == "" || elementTypes[p.element] == t
}

// fits names the challenge's kin whose types the pointers have.
func (s signature) fits(c *challenge.Challenge) string {
	var names []string
	for _, kin := range c.Kin {
		if slices.EqualFunc(s.parameters[:len(c.Buffers)], kin.Types, parameter.holds) {
			names = append(names, kin.Name)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("; it fits the challenge %s, so choose that", english.WordSeries(names, "or"))
}

// cure words the form that the challenge takes.
func (s signature) cure(c *challenge.Challenge) string {
	var params []string
	for _, b := range c.Buffers {
		param := b.Type.C() + "* " + b.Name
		if b.Role == challenge.Input {
			param = "const " + param
		}
		params = append(params, param)
	}
	cure := fmt.Sprintf("for the challenge %s, declare it as %s(%s, int %s)",
		c.Name, s.base, strings.Join(params, ", "), strings.Join(s.order, ", int "))
	if len(c.Tests) == 0 {
		cure += ", or with no sizes"
	}
	return cure
}
