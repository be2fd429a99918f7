package author

import (
	"context"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// probe spoils an accepted solution at the ranked size, since an entry can be honest at all the others.
func (k check) probe(ctx context.Context, right challenge.File, build *runner.Build, probe challenge.Probe) report.Check {
	name := "probe " + string(probe)
	if slices.Contains(k.challenge.SkipProbes, probe) {
		return report.Check{Name: name, Status: report.StatusSkipped, Detail: "it is in skip_probes"}
	}
	s := k.judge(ctx, name, right, runner.Job{Size: k.size, Probe: probe, Build: build})
	answer, cure := k.describe(probe)
	switch {
	case s.Report == nil:
	case s.Report.Verdict == report.Accepted:
		// Its time is that of no real entry.
		s.Report, s.Detail = nil, answer+" is wrongly accepted"
		s.Cure = fmt.Sprintf("%s; if such an answer is right, add skip_probes = [%q]", cure, probe)
	case s.Report.Verdict == report.WrongAnswer && s.Report.Map != nil:
		s.Status, s.Detail = report.StatusOK, answer+" is rejected"
	default:
		s.Detail = answer + " was never compared: " + s.Detail
		s.Cure = "the house solution failed this time, so look for a race in it, or an input that it cannot take"
	}
	return s
}

// describe words the answer that a probe gives, and what to change if that is accepted.
func (k check) describe(probe challenge.Probe) (answer, cure string) {
	c := k.challenge
	input, output := c.Inputs()[0], c.Buffers[c.FirstOutput()]
	tighten := func(besides, whenExact string) string {
		if c.Exact() {
			return whenExact
		}
		return "lower the tolerance, or the scale that reference.cu gives" + besides
	}
	const larger = "choose a larger ranked size (or --size) or wider inputs, so that answers need more bits"
	switch {
	case probe == challenge.Zeros:
		return "an output of zeros", tighten("", "see that reference.cu writes the answer")
	case probe == challenge.CopyOfInput:
		return "a copy of " + input.Name, tighten("", "see that reference.cu does more than copy")
	case probe == challenge.MissedElement:
		return "an answer that misses one element of " + input.Name,
			tighten(`, or make a long sum exact with distribution = "small_integers" and tolerance = "0"`, "see that reference.cu reads it all")
	case output.Type == challenge.I32:
		return fmt.Sprintf("an answer in integers of %d bits", c.NarrowBits()), larger
	}
	return fmt.Sprintf("an answer with a mantissa of %d bits", c.NarrowBits()),
		tighten(", or set mantissa_bits if less precision is meant", larger)
}
