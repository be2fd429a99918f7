package entry

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// CheckShape refuses a launch shape that is given and malformed. One that is
// missing can wait, since a compile error is the better first message.
func (e Entry) CheckShape(size challenge.Size) error {
	_, err := e.shape(size)
	return err
}

// Block works the block out, and returns the names that the grid may use. A block that is not given is zero.
func (e Entry) Block(size challenge.Size) (plan.Dim3, formula.Names, error) {
	return e.Blocks(size)(e.Options)
}

// Blocks is Block under any options, and reads the source once.
func (e Entry) Blocks(size challenge.Size) func(Options) (plan.Dim3, formula.Names, error) {
	own := newConstants(e.Source, size)
	return func(o Options) (plan.Dim3, formula.Names, error) { return o.block(own.under(o)) }
}

func (o Options) block(names *constants) (block plan.Dim3, _ formula.Names, err error) {
	if o.Block != "" {
		if block, err = parseDim3(o.Block, names.value); err != nil {
			return block, nil, invalid(report.KindLaunch, 0, "the block (local_size) %s cannot be used: %v; "+
				"give the threads of one block, such as (16, 16, 1)", quote(o.Block), err)
		}
		for i, axis := range []string{"x", "y", "z"} {
			names.known["block."+axis] = block[i]
			names.known["blockDim."+axis] = block[i]
		}
	}
	return block, names.value, nil
}

// shape works the launch shape out. A block or grid that is not given is zero.
func (e Entry) shape(size challenge.Size) (s plan.Shape, err error) {
	var names formula.Names
	if s.Block, names, err = e.Block(size); err != nil {
		return s, err
	}
	if e.Options.Grid != "" {
		if s.Grid, err = parseDim3(e.Options.Grid, names); err != nil {
			return s, invalid(report.KindLaunch, 0, "the grid (global_size) %s cannot be used: %v; "+
				"give the number of blocks, such as (64, 64, 1)", quote(e.Options.Grid), err)
		}
	}
	s.Shared, err = formula.Formula(cmp.Or(e.Options.Shared, "0")).Int(names)
	if err == nil && s.Shared < 0 {
		err = errors.New("it is negative")
	}
	if err != nil {
		return s, invalid(report.KindLaunch, 0, "the shared bytes %s cannot be used: %v; "+
			"give a number of bytes, such as 8192", quote(e.Options.Shared), err)
	}
	return s, nil
}

// missingShape offers a line that gives each element a thread.
func (e Entry) missingShape(c *challenge.Challenge) error {
	missing := "block (local_size) and grid (global_size) are"
	if e.Options.Block != "" {
		missing = "grid (global_size) is"
	} else if e.Options.Grid != "" {
		missing = "block (local_size) is"
	}
	bulk := c.Buffers[c.Bulk()]
	extents := bulk.Shape
	last := extents[len(extents)-1]
	block, grid := "256", fmt.Sprintf("cdiv(%s,block.x)", last)
	if len(extents) > 1 {
		block, grid = "(16,16)", fmt.Sprintf("(%s,cdiv(%s,block.y))", grid, extents[len(extents)-2])
	}
	other := ""
	if e.Language == CUDA && strings.Contains(codeOnly(e.WithoutMain()), "<<<") {
		other = "name the function that launches the kernel solve, or "
	}
	return invalid(report.KindLaunch, 0, "the %s missing; %sgive both as options, or paste this line into the file "+
		"(it makes one thread for each element of %s):\n// warpcup: challenge=%s block=%s grid=%s",
		missing, other, bulk.Name, c.Name, block, grid)
}

var (
	dim3Prefix  = regexp.MustCompile(`^dim3\b\s*\w*\s*=?\s*`)
	leadingZero = regexp.MustCompile(`^0\d+$`)
	// times is the x of "16x16" and "TILE x TILE", but not of "0x10" or "block.x".
	times = regexp.MustCompile(`(\b[1-9]\d*|\))[xX]\s*|\s+[xX]\s*([\d(])|\s+[xX]\s+|×`)
	// gap is the space of "16 16".
	gap = regexp.MustCompile(`([\w)])\s+(\w)|([\d)])\s+(\()`)
)

// Extents returns the formulas of a shape's one to three extents, however they are bracketed and separated.
func Extents(text string) ([]string, error) {
	if len(text) > formula.MaxLength {
		return nil, fmt.Errorf("it is longer than %d characters", formula.MaxLength)
	}
	// Phone keyboards give full-width brackets and digits, and web pages hard spaces.
	text = strings.Trim(norm.NFKC.String(text), " \t;"+quotes)
	text = dim3Prefix.ReplaceAllString(text, "")
	if text != "" && strings.ContainsAny(text[:1], "([{") && closing(text, 0) == len(text)-1 {
		text = strings.TrimSpace(text[1 : len(text)-1])
	}
	items := splitList(strings.TrimSuffix(text, ","))
	if len(items) == 1 {
		// Twice, since the middle extent of three is part of two matches.
		for range 2 {
			text = times.ReplaceAllString(text, "$1,$2")
			text = gap.ReplaceAllString(text, "$1$3,$2$4")
		}
		items = splitList(strings.TrimSuffix(text, ","))
	}
	if len(items) > 3 {
		return nil, fmt.Errorf("it has %d extents, and x, y and z are only three", len(items))
	}
	return items, nil
}

// Shapes cuts a list such as "32x1,64x1" or "(16,16),(32,8)" into its shapes.
func Shapes(list string) []string { return splitList(norm.NFKC.String(list)) }

func parseDim3(text string, names formula.Names) (plan.Dim3, error) {
	items, err := Extents(text)
	if err != nil {
		return plan.Dim3{}, err
	}
	dim := plan.Dim3{1, 1, 1}
	for i, item := range items {
		item = strings.TrimSpace(item)
		if leadingZero.MatchString(item) {
			return plan.Dim3{}, fmt.Errorf("%s starts with a zero; write numbers with no thousands separator", item)
		}
		if dim[i], err = formula.Formula(item).Int(names); err != nil {
			return plan.Dim3{}, err
		}
		if dim[i] < 1 {
			return plan.Dim3{}, fmt.Errorf("its %c is %d, and every extent must be at least 1 (an unused one is 1)", "xyz"[i], dim[i])
		}
	}
	return dim, nil
}
