package entry

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
)

// Define gives a name of the file a value, in place of the file's own. It is the flag -DName=Value.
type Define struct {
	Name  string `json:"name"`
	Value int64  `json:"value"`
}

// maxDefines is how many flags may be defines.
const maxDefines = 32

// defineFlag admits only what is safe on a compiler's command line.
var defineFlag = regexp.MustCompile(`^-D([A-Za-z]\w{0,63})=(-?(?:0|[1-9]\d{0,17}))$`)

func (d Define) String() string { return fmt.Sprintf("%s=%d", d.Name, d.Value) }

func parseDefine(flag string) (Define, bool) {
	match := defineFlag.FindStringSubmatch(flag)
	if match == nil {
		return Define{}, false
	}
	value, _ := strconv.ParseInt(match[2], 10, 64) // 18 digits fit
	return Define{match[1], value}, true
}

// Defines returns the flags that are.
func (o Options) Defines() (defines []Define) {
	for _, flag := range o.Flags {
		if d, ok := parseDefine(flag); ok {
			defines = append(defines, d)
		}
	}
	return defines
}

// Defining returns the options with a flag for d, in place of any other for its name.
func (o Options) Defining(d Define) Options {
	o.Flags = slices.DeleteFunc(slices.Clone(o.Flags), func(flag string) bool { return strings.HasPrefix(flag, "-D"+d.Name+"=") })
	o.Flags = append(o.Flags, "-D"+d.String())
	return o
}

// Defined returns the entry with the values of its flags written into the file's own definitions. Lines keep their numbers.
func (e Entry) Defined() Entry {
	var source strings.Builder
	copied := 0
	for _, d := range e.overridden() {
		fmt.Fprintf(&source, "%s %d%s", e.Source[copied:d.from], d.Value, strings.Repeat("\n", strings.Count(e.Source[d.from:d.to], "\n")))
		copied = d.to
	}
	e.Source = source.String() + e.Source[copied:]
	return e
}

// CompilerFlags are the flags of an entry that is Defined, less those that its source has taken in.
func (e Entry) CompilerFlags() []string {
	taken := map[string]bool{}
	for _, d := range e.overridden() {
		if !d.conditional {
			taken["-D"+d.String()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(e.Options.Flags), func(flag string) bool { return taken[flag] })
}

// override is a flag with where the file's own value lies.
type override struct {
	Define
	from, to int
	// conditional marks a macro that an #if may leave out, so that the compiler needs the flag as well.
	conditional bool
}

var definitionOrIf = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(?:define[ \t]+(\w+)([ \t](?:.*\\\n)*.*|$)|(if\w*[ \t]*\w*)|endif)`)

// overridden returns the macros and constants that flags name, in order, with none inside another.
func (e Entry) overridden() (all []override) {
	defines := e.Options.Defines()
	if defines == nil {
		return nil
	}
	code := codeOnly(e.Source)
	add := func(name string, from, to int, conditional bool) {
		if i := slices.IndexFunc(defines, func(d Define) bool { return d.Name == name }); i >= 0 {
			all = append(all, override{defines[i], from, from + len(strings.TrimRight(code[from:to], " \t\n")), conditional})
		}
	}
	var conditions []string
	for _, at := range definitionOrIf.FindAllStringSubmatchIndex(code, -1) {
		switch {
		case at[2] >= 0:
			name := code[at[2]:at[3]]
			add(name, at[4], at[5], len(conditions) > 0 && !slices.Equal(conditions, []string{"ifndef " + name}))
		case at[6] >= 0:
			conditions = append(conditions, code[at[6]:at[7]])
		case len(conditions) > 0:
			conditions = conditions[:len(conditions)-1]
		}
	}
	for _, at := range constant.FindAllStringSubmatchIndex(withoutParameters(code), -1) {
		start := at[2]
		for _, item := range splitList(code[at[2]:at[3]]) {
			if parts := declarator.FindStringSubmatchIndex(item); parts != nil {
				add(item[parts[2]:parts[3]], start+max(parts[4], parts[6]), start+max(parts[5], parts[7]), false)
			}
			start += len(item) + len(",")
		}
	}
	slices.SortFunc(all, func(a, b override) int { return a.from - b.from })
	reached := 0
	return slices.DeleteFunc(all, func(d override) bool {
		inside := d.from < reached
		reached = max(reached, d.to)
		return inside
	})
}

// Uses reports whether a define of that name would reach the file's code or its launch shape.
func (e Entry) Uses(name string) bool {
	if _, ok := parseDefine("-D" + name + "=0"); !ok {
		return false
	}
	text := e.Options.Block + " " + e.Options.Grid + " " + e.Options.Shared
	if e.Language == CUDA {
		text += " " + codeOnly(e.Source)
	}
	return regexp.MustCompile(`\b` + name + `\b`).MatchString(text)
}

// Numbers returns the file's macros and constants that are plain numbers, by name.
func (e Entry) Numbers() []Define {
	return newConstants(e.Source, nil).under(e.Options).numbers(func(string) bool { return true })
}

// BlockNumbers returns those of the Numbers that the block follows from.
func (e Entry) BlockNumbers(size challenge.Size) []Define {
	names := newConstants(e.Source, size).under(e.Options)
	if _, err := parseDim3(e.Options.Block, names.value); err != nil {
		return nil
	}
	return names.numbers(func(name string) bool { _, used := names.known[name]; return used })
}
