package entry

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/formula"
)

var (
	macro    = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\S.*)$`)
	constant = regexp.MustCompile(`\b(?:constexpr|const)(?:\s+(?:static|inline|const|unsigned|int|long|short|uint|auto|` +
		`(?:std::)?(?:size_t|u?int\d+_t)))+\s+(\w+\s*[={][^;]+);`)
	declarator     = regexp.MustCompile(`^\s*(\w+)\s*(?:=\s*)?(?:\{(?s:(.*))\}\s*$|(?s:(.*)))`)
	constParameter = regexp.MustCompile(`[<(,]\s*const\b`)
	// body is a function's, whose constants are its own.
	body = regexp.MustCompile(`\)\s*\{`)
)

// maxConstantDepth is how far constants may be defined through one another.
const maxConstantDepth = 32

// constants gives the values of the names that a shape may use: the file's
// integer macros and constants first, then the challenge's sizes.
type constants struct {
	// definitions holds each name's definitions; #if may leave it several.
	definitions map[string][]string
	// flagged has those of the flags, which take their place.
	flagged map[string][]string
	size    challenge.Size
	known   map[string]int64
	depth   int
}

func newConstants(source string, size challenge.Size) *constants {
	c := &constants{definitions: map[string][]string{}, size: size, known: map[string]int64{}}
	code := strings.ReplaceAll(codeOnly(source), "\\\n", " ")
	for _, match := range macro.FindAllStringSubmatch(code, -1) {
		c.define(match[1], match[2])
	}
	c.defineDeclared(outsideFunctions(code))
	return c
}

// under returns the constants with the values that the options' flags give them.
func (c *constants) under(o Options) *constants {
	changed := &constants{definitions: c.definitions, size: c.size, known: map[string]int64{}, flagged: map[string][]string{}}
	for _, d := range o.Defines() {
		changed.flagged[d.Name] = []string{strconv.FormatInt(d.Value, 10)}
	}
	return changed
}

func (c *constants) texts(name string) []string {
	if c.flagged[name] != nil {
		return c.flagged[name]
	}
	return c.definitions[name]
}

// numbers returns those of the wanted names that are defined once, as a plain number.
func (c *constants) numbers(wanted func(name string) bool) (numbers []Define) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.definitions)), maps.Keys(c.flagged))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		texts := c.texts(name)
		if value, err := strconv.ParseInt(strings.Trim(texts[0], "()uUlL"), 10, 64); err == nil && len(texts) == 1 && wanted(name) {
			numbers = append(numbers, Define{name, value})
		}
	}
	return numbers
}

func (c *constants) define(name, text string) {
	c.definitions[name] = append(c.definitions[name], strings.TrimSpace(text))
}

// defineDeclared takes in the const and constexpr integers of some code.
func (c *constants) defineDeclared(code string) {
	for _, match := range constant.FindAllStringSubmatch(withoutParameters(code), -1) {
		for _, item := range splitList(match[1]) {
			if parts := declarator.FindStringSubmatch(item); parts != nil {
				c.define(parts[1], strings.ReplaceAll(parts[2]+parts[3], "\n", " "))
			}
		}
	}
}

// withoutParameters blanks the const of a function's or a template's parameter, whose default value is no constant.
func withoutParameters(code string) string {
	return constParameter.ReplaceAllStringFunc(code, func(start string) string { return strings.TrimSuffix(start, "const") + "     " })
}

func outsideFunctions(code string) string {
	var outside strings.Builder
	for {
		at := body.FindStringIndex(code)
		if at == nil {
			return outside.String() + code
		}
		outside.WriteString(code[:at[0]] + ";")
		end := closing(code, at[1]-1)
		if end < 0 {
			return outside.String()
		}
		code = code[end+1:]
	}
}

func (c *constants) value(name string) (int64, error) {
	if value, ok := c.known[name]; ok {
		return value, nil
	}
	if c.texts(name) == nil {
		value, err := c.size.Value(name)
		if err != nil && strings.HasPrefix(name, "block") && strings.Contains(name, ".") {
			return 0, fmt.Errorf("%s has no value; block.x, block.y and block.z need the block (local_size)", name)
		} else if err != nil {
			return 0, fmt.Errorf("%s is neither a size (%s) nor an integer #define of the file", name, strings.Join(c.size.Names(), ", "))
		}
		return value, nil
	}
	if c.depth == maxConstantDepth {
		return 0, fmt.Errorf("%s is defined through itself, or through more than %d other names", name, maxConstantDepth)
	}
	c.depth++
	defer func() { c.depth-- }()

	var values []int64
	for _, text := range c.texts(name) {
		value, err := formula.Formula(text).Int(c.value)
		if err != nil {
			return 0, err
		}
		values = append(values, value)
	}
	if values = slices.Compact(values); len(values) > 1 {
		return 0, fmt.Errorf("the file defines %s as both %d and %d, so write the number itself", name, values[0], values[1])
	}
	c.known[name] = values[0]
	return values[0], nil
}
