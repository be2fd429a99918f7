package challenge

import (
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/report"
)

// Facts returns the manifest's figures as a contestant needs them, in order.
func (c *Challenge) Facts() []report.Fact {
	var facts []report.Fact
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, report.Fact{Label: label, Value: value})
		}
	}
	add("Challenge", c.Name+", version "+c.Version)
	for _, b := range c.Buffers {
		add(b.Name, c.describe(b))
	}
	var tests []string
	for _, size := range c.Tests {
		tests = append(tests, size.String())
	}
	add("Tested at", strings.Join(tests, "; "))
	add("Ranked at", c.Ranked.String())
	add("On the CPU device", c.RankedOnCPU.String())
	for _, function := range HostFunctionNames {
		add("Sizes of "+function, strings.Join(c.SizeOrder(function), ", "))
	}
	if c.Exact() {
		add("Tolerance", "exact")
	} else {
		add("Tolerance", string(c.Tolerance)+" units")
	}
	add("Libraries", report.List(c.Libraries))
	if c.Baseline != nil {
		add("Baseline", c.Baseline.Name())
	}
	return facts
}

// describe returns such as "input, float[m][k], column-major".
func (m *Manifest) describe(b Buffer) string {
	text := fmt.Sprintf("%s, %s", b.Role, b.Type.C())
	for _, extent := range b.Shape {
		text += fmt.Sprintf("[%s]", extent)
	}
	if m.ByColumns(b) {
		text += ", column-major"
	}
	if b.StartsAtZero {
		text += ", starts at zero"
	}
	return text
}
