package challenge

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	maxTitle, maxSummary = 80, 300
	maxBuffers, maxTests = 16, 32
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w{0,31}$`)
	// launchLimits are the same on every GPU that CUDA 12 supports, and on the CPU device.
	launchLimits = plan.Limits{ThreadsPerBlock: 1024, Block: plan.Dim3{1024, 1024, 64}, Grid: plan.Dim3{math.MaxInt32, 65535, 65535}}
)

// validate blames each key of the document that is missing or breaks a rule.
func (m *Manifest) validate(d *document) {
	m.requireKeys(d)
	m.validateWords(d)
	m.validateBuffers(d)
	if d.sound("ranked_size") && m.RankedOnCPU != nil && !slices.Equal(m.RankedOnCPU.Names(), m.Ranked.Names()) {
		d.blame("ranked_size_on_cpu", "ranked_size_on_cpu must name the sizes of ranked_size, in order: %s", report.List(m.Ranked.Names()))
	}
	if len(m.Tests) > maxTests {
		d.blame("test_sizes", "there are %d test sizes and the limit is %d", len(m.Tests), maxTests)
	}
	sized := d.sound("ranked_size")
	for _, fault := range m.faults() {
		// These compare other keys with the ranked size, or with the buffers.
		switch table, _, _ := strings.Cut(fault.key, "."); {
		case !sized && (table == "test_sizes" || table == "host_functions"):
		case table == "baseline" && (!sized || !d.sound("buffers")):
		default:
			d.blame(fault.key, "%s", fault.reason)
		}
	}
	if sized {
		m.validateFormulas(d)
	}
}

func (m *Manifest) requireKeys(d *document) {
	require := func(key, example string) {
		if d.lines[key] == 0 {
			d.blame(key, "%s is missing; add a line such as %s", spoken(key), example)
		}
	}
	require("title", `title = "Vector sum"`)
	require("summary", `summary = "c = a + b in fp32"`)
	require("ranked_size", `ranked_size = "n=2^24"`)
	require("tolerance", `tolerance = "4"`)
	require("operations", `operations = "0"`)
	require("bytes", `bytes = "8 * n"`)
	require("reference.block", `block = ["256"] under [reference]`)
	require("reference.grid", `grid = ["cdiv(n, 256)"] under [reference]`)
	for i := range m.Buffers {
		table := fmt.Sprintf("buffers.%d.", i)
		require(table+"name", `name = "x"`)
		require(table+"type", `type = "f32"`)
		require(table+"shape", `shape = ["n"]`)
		require(table+"role", `role = "input"`)
		if m.Buffers[i].Role == Input {
			require(table+"distribution", `distribution = "uniform"`)
		}
	}
}

// validateWords holds what front ends show to one short line, and what they put in C declarations to C's names.
func (m *Manifest) validateWords(d *document) {
	line := func(key, text string, most int) {
		if strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > most || strings.ContainsFunc(text, unicode.IsControl) {
			d.blame(key, "%s must be one line of 1 to %d characters", spoken(key), most)
		}
	}
	line("title", m.Title, maxTitle)
	line("summary", m.Summary, maxSummary)
	name := func(key, text string) {
		if !identifier.MatchString(text) {
			d.blame(key, "%.40q must be a name that C takes, of at most 32 characters", text)
		}
	}
	for _, size := range m.Ranked.Names() {
		name("ranked_size", size)
	}
	for i, b := range m.Buffers {
		name(fmt.Sprintf("buffers.%d.name", i), b.Name)
	}
	if b := m.Baseline; b.FromSource() && b.Library != "" {
		line("baseline.library", b.Library, maxTitle)
		for _, known := range []string{CuBLAS, PlainCopy} {
			if strings.EqualFold(b.Library, known) {
				d.blame("baseline.library", "write the library as %q", known)
			}
		}
	}
}

func (m *Manifest) validateBuffers(d *document) {
	taken := m.Ranked.Names()
	rolesKnown := true
	for i, b := range m.Buffers {
		table := fmt.Sprintf("buffers.%d.", i)
		if slices.Contains(taken, b.Name) {
			d.blame(table+"name", "%s already names a buffer or a size; choose another name", b.Name)
		}
		taken = append(taken, b.Name)
		rolesKnown = rolesKnown && (b.Role == Input || b.Role == Output)
		for _, key := range []string{"distribution", "spread", "fixed_layout"} {
			if b.Role == Output && d.lines[table+key] > 0 {
				d.blame(table+key, "buffer %s: only an input has the key %s", b.Name, key)
			}
		}
	}
	// These belong to no one buffer, and must hide no mistake of one.
	whole := func(format string, args ...any) {
		d.mistakes.add(ManifestFile, max(d.lines["buffers"], 1), format, args...)
	}
	switch {
	case len(m.Buffers) > maxBuffers:
		whole("there are %d buffers and the limit is %d", len(m.Buffers), maxBuffers)
	case !rolesKnown || slices.Contains(d.blamed, "buffers"):
	case m.FirstOutput() < 0:
		whole(`no buffer is an output; add [[buffers]] with role = "output"`)
	case len(m.Inputs()) == 0:
		whole(`no buffer is an input, so an entry could carry the answer with it; add [[buffers]] with role = "input"`)
	}
}

// validateFormulas works each formula out at every size. One that holds at the ranked size puts the blame on the size where it does not.
func (m *Manifest) validateFormulas(d *document) {
	for _, rule := range m.formulaRules() {
		if !d.sound(rule.key) {
			continue
		}
		if err := rule.at(m.Ranked); err != nil {
			d.blame(rule.key, "%s: %v", rule.subject, err)
			continue
		}
		other := func(key string, size Size) {
			if size == nil || !d.sound(key) {
				return
			}
			if err := rule.at(size); err != nil {
				d.blame(key, "at %s, %s (line %d): %v", size, rule.subject, d.lines[rule.key], err)
			}
		}
		other("ranked_size_on_cpu", m.RankedOnCPU)
		for i, size := range m.Tests {
			other(fmt.Sprintf("test_sizes.%d", i), size)
		}
	}
}

// formulaRule is what must hold of a key at every size.
type formulaRule struct {
	key, subject string
	at           func(Size) error
}

func (m *Manifest) formulaRules() []formulaRule {
	amount := func(key string, f formula.Formula) formulaRule {
		return formulaRule{key, key, func(size Size) error {
			value, err := f.Float(size.Value)
			if err == nil && value < 0 {
				err = fmt.Errorf("%q is %g and must not be negative", f, value)
			}
			return err
		}}
	}
	launch := func(key string, formulas []formula.Formula, most plan.Dim3, total int64) formulaRule {
		return formulaRule{key, key, func(size Size) error {
			extents, err := positive(formulas, size)
			for i, extent := range extents {
				if extent > most[i] {
					return fmt.Errorf("its %c is %d and a GPU's limit is %d", "xyz"[i], extent, most[i])
				}
			}
			if Elements(extents) > total {
				return fmt.Errorf("it is %d threads and a GPU's limit is %d", Elements(extents), total)
			}
			return err
		}}
	}
	rules := []formulaRule{
		amount("tolerance", m.Tolerance), amount("operations", m.Operations), amount("bytes", m.Bytes),
		launch("reference.block", m.Reference.Block, launchLimits.Block, launchLimits.ThreadsPerBlock),
		launch("reference.grid", m.Reference.Grid, launchLimits.Grid, math.MaxInt64),
	}
	for i, b := range m.Buffers {
		table := fmt.Sprintf("buffers.%d.", i)
		rules = append(rules, formulaRule{table + "shape", "the shape of " + b.Name, func(size Size) error {
			_, err := positive(b.Shape, size)
			return err
		}}, formulaRule{table + "limit", "the limit of " + b.Name, func(size Size) error {
			_, err := b.limitAt(size)
			return err
		}})
	}
	return rules
}
