package entry

import (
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

// PTX knows a parameter's width but not its C type, so these read the declaration.
var (
	otherElement = regexp.MustCompile(`^\s*(?:const\s+)?(double[234]?|half2?|__half2?|__nv_bfloat16|int|long)\b`)
	plainInteger = regexp.MustCompile(`^\s*(?:(?:const|unsigned|int|long|(?:std::)?(?:size_t|u?int64_t))\s+)+\w*\s*$`)
)

// sizeArguments checks the kernel's parameters, and returns the arguments that follow the buffers.
func (e Entry) sizeArguments(k kernel, c *challenge.Challenge, size challenge.Size) ([]plan.Arg, error) {
	wrong := func(format string, args ...any) error {
		return invalid(report.KindSignature, e.lineOf(k), "%s; %s", fmt.Sprintf(format, args...), signatures(k, c))
	}
	buffers := len(c.Buffers)
	sizes := len(k.Params) - buffers
	if sizes != 0 && sizes != 1 && sizes != len(size) {
		return nil, wrong("%s takes %s", k.full, english.Plural(len(k.Params), "parameter", ""))
	}
	declared := make([]string, len(k.Params))
	if d, ok := k.declaration(); ok && len(splitList(d.params)) == len(declared) {
		declared = splitList(d.params)
	}

	for i, b := range c.Buffers {
		if !isInteger(k.Params[i], 8) || plainInteger.MatchString(declared[i]) {
			return nil, wrong("parameter %d of %s is not a pointer, and %s goes there", i+1, k.full, b.Name)
		}
		if other := otherElement.FindStringSubmatch(declared[i]); other != nil && !strings.Contains(other[1], b.Type.C()) {
			return nil, wrong("parameter %d of %s points to %s, and %s holds %s", i+1, k.full, other[1], b.Name, b.Type.C())
		}
	}
	var args []plan.Arg
	for i, param := range k.Params[buffers:] {
		if !isInteger(param, 4, 8) || strings.ContainsAny(declared[buffers+i], "*[&") {
			return nil, wrong("parameter %d of %s is not a 32- or 64-bit integer, and the size %s goes there", buffers+i+1, k.full, size[i].Name)
		}
		args = append(args, plan.Int(size[i].Value, int(param.Bytes())))
	}

	cannotRun := func(format string, args ...any) error {
		return invalid(report.KindSignature, e.lineOf(k), "%s; give it the sizes (int %s) after the buffers, or judge it at a size that it fits",
			fmt.Sprintf(format, args...), strings.Join(c.Ranked.Names(), ", int "))
	}
	switch {
	case sizes == 0 && !slices.Equal(size, c.Ranked):
		return nil, cannotRun("%s takes no sizes, so it runs only at %s and not at %s", k.full, c.Ranked, size)
	case sizes == 1 && !size.AllEqual():
		return nil, cannotRun("%s takes one size, so it cannot run at %s", k.full, size)
	}
	return args, nil
}

func isInteger(p ptx.Param, widths ...int64) bool {
	return !p.Array && !strings.HasPrefix(string(p.Type), "f") && slices.Contains(widths, p.Bytes())
}

// signatures words the forms that a kernel for the challenge may have.
func signatures(k kernel, c *challenge.Challenge) string {
	var params []string
	for _, b := range c.Buffers {
		if b.Role == challenge.Input {
			params = append(params, "const "+b.Type.C()+"* "+b.Name)
		} else {
			params = append(params, b.Type.C()+"* "+b.Name)
		}
	}
	return fmt.Sprintf("declare it as %s(%s), with nothing after the buffers, or all the sizes (int %s), or one int where they are equal",
		k.base, strings.Join(params, ", "), strings.Join(c.Ranked.Names(), ", int "))
}
