// Package tune searches an entry's block shapes and #define values for the fastest that is right.
package tune

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/plan"
)

// mostCombinations is the most that a space may have before its constraints apply.
const mostCombinations = 100_000

// mostValues is the most that one parameter may have.
const mostValues = 1024

// Space is the configurations of one entry that are to be tried.
type Space struct {
	Entry entry.Entry
	// Options has each configuration's.
	Options []entry.Options
	// Excluded counts the combinations that a constraint or the device's limit on a block rules out.
	Excluded int
	Notes    []string

	size challenge.Size
	// block is the entry's own, or zero.
	block plan.Dim3
	// shaped says that blocks are tried as such, and do not follow from defines.
	shaped bool
	onHost bool
	// constrained says that the user gave a constraint.
	constrained bool
}

// parameter is one direction of a space: the ways in which it changes the options.
type parameter []func(entry.Options) entry.Options

// NewSpace reads the values of --try and of --where. With none of the first, it tries sensible blocks.
func NewSpace(e entry.Entry, size challenge.Size, limits plan.Limits, tries, constraints []string) (*Space, error) {
	s := &Space{Entry: e, size: size, constrained: len(constraints) > 0}
	// A block that needs a define which only --try gives is found out with the configurations.
	s.block, _, _ = e.Block(size)
	_, s.onHost = e.HostFunction()
	var parameters []parameter
	var names []string
	for _, try := range tries {
		name, values, found := strings.Cut(strings.TrimPrefix(strings.TrimSpace(try), "-D"), "=")
		if name = strings.TrimSpace(name); !found || slices.Contains(names, name) {
			return nil, fmt.Errorf("--try %s: give each name once, with all of its values, as in --try TILE=16,32 or --try block=32x1,64x1", try)
		}
		p, err := s.parameter(name, values)
		if err != nil {
			return nil, fmt.Errorf("--try %s: %w", try, err)
		}
		names, parameters = append(names, name), append(parameters, p)
	}
	if tries == nil {
		var err error
		if parameters, constraints, err = s.sensible(constraints); err != nil {
			return nil, err
		}
	}
	if s.shaped {
		s.freeGrid()
	}
	return s, s.combine(parameters, limits, constraints)
}

var (
	axisName = regexp.MustCompile(`(?i)^block(?:dim)?\.([xyz])$`)
	// betweenShapes is the blank of "32x1 64x1".
	betweenShapes = regexp.MustCompile(`(\d[x×]\d+|\))[\s;]+(\d+[x×]\d|\()`)
)

func (s *Space) parameter(name, text string) (p parameter, err error) {
	axis := axisName.FindStringSubmatch(name)
	isBlock := slices.Contains([]string{"block", "local_size", "local-size"}, strings.ToLower(name))
	if s.onHost && (isBlock || axis != nil) {
		return nil, fmt.Errorf("a host function chooses its blocks itself; %s", s.defineAdvice())
	}
	s.shaped = s.shaped || isBlock || axis != nil
	if isBlock && strings.ContainsAny(text, "xX×([{") {
		// Twice, since a shape between two others is part of two matches.
		text = betweenShapes.ReplaceAllString(betweenShapes.ReplaceAllString(text, "$1,$2"), "$1,$2")
		return shapes(entry.Shapes(strings.TrimRight(text, ", "))...), nil
	}
	if !isBlock && axis == nil && !s.Entry.Uses(name) {
		return nil, fmt.Errorf("%s does not use the name %s; %s", s.Entry.File, name, s.defineAdvice())
	}
	values, err := formula.Series(text, mostValues)
	for _, value := range values {
		switch {
		case isBlock:
			p = append(p, shapes(strconv.FormatInt(value, 10))...)
		case axis != nil:
			p = append(p, extent(strings.Index("xyz", strings.ToLower(axis[1])), value))
		default:
			p = append(p, defines(name, value)...)
		}
	}
	return p, err
}

func (s *Space) defineAdvice() string {
	var names []string
	for _, d := range s.Entry.Numbers() {
		names = append(names, d.Name)
	}
	if names == nil {
		return "give a number a name with #define, and try its values, as in --try THREADS=128,256"
	}
	return "try values of its " + strings.Join(names[:min(len(names), 12)], ", ") + ", as in --try " + names[0] + "=16,32"
}

func shapes(texts ...string) (p parameter) {
	for _, text := range texts {
		p = append(p, func(o entry.Options) entry.Options {
			o.Block = strings.TrimSpace(text)
			return o
		})
	}
	return p
}

func extent(axis int, value int64) func(entry.Options) entry.Options {
	return func(o entry.Options) entry.Options {
		extents, _ := entry.Extents(cmp.Or(o.Block, "1"))
		for len(extents) <= axis {
			extents = append(extents, "1")
		}
		extents[axis] = strconv.FormatInt(value, 10)
		o.Block = "(" + strings.Join(extents, ",") + ")"
		return o
	}
}

func defines(name string, values ...int64) (p parameter) {
	for _, value := range values {
		p = append(p, func(o entry.Options) entry.Options { return o.Defining(entry.Define{Name: name, Value: value}) })
	}
	return p
}

func (s *Space) combine(parameters []parameter, limits plan.Limits, constraints []string) error {
	all := []entry.Options{s.Entry.Options}
	for _, p := range parameters {
		if len(all)*len(p) > mostCombinations {
			return fmt.Errorf("the values make more than the limit of %d combinations; try fewer at a time", mostCombinations)
		}
		var longer []entry.Options
		for _, o := range all {
			for _, change := range p {
				longer = append(longer, change(o))
			}
		}
		all = longer
	}
	blockOf, seen := s.Entry.Blocks(s.size), map[string]bool{}
	var unusable error
	for _, o := range all {
		block, names, err := blockOf(o)
		allowed := err == nil && limits.Check(plan.Shape{Block: block}, 0) == nil
		for i := 0; allowed && i < len(constraints); i++ {
			if allowed, err = formula.Formula(constraints[i]).Holds(names); err != nil {
				return fmt.Errorf("--where %s: %w", constraints[i], err)
			}
		}
		// A define may make a block of no threads, but a shape as it was typed should not.
		if unusable = cmp.Or(unusable, err); err != nil && s.shaped && o.Defines() == nil {
			return err
		}
		switch key := fmt.Sprint(block, o.Flags); {
		case !allowed:
			s.Excluded++
		case !seen[key]:
			seen[key], s.Options = true, append(s.Options, o)
		}
	}
	if s.Options == nil {
		return cmp.Or(unusable, errors.New("no combination is left after the constraints and the device's limit on a block"))
	}
	return nil
}
