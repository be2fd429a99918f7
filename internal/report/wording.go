package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Title returns the verdict as a heading: "Wrong answer".
func (v Verdict) Title() string {
	if v == "" {
		return ""
	}
	words := strings.ReplaceAll(string(v), "_", " ")
	return strings.ToUpper(words[:1]) + words[1:]
}

// Text returns the finding as a compiler would print it: "matmul.cu:14: error: ...".
func (f Finding) Text(file string) string {
	if f.Line == 0 {
		return fmt.Sprintf("%s: %s", f.Severity, f.Message)
	}
	return fmt.Sprintf("%s:%d: %s: %s", file, f.Line, f.Severity, f.Message)
}

// Fact is one labelled figure of a report.
type Fact struct {
	Label string
	Value string
}

// Facts returns the figures that a front end shows under the verdict, in
// order. A value may hold the contestant's text.
func (r *Report) Facts() []Fact {
	var facts []Fact
	add := func(label, format string, args ...any) {
		facts = append(facts, Fact{label, fmt.Sprintf(format, args...)})
	}
	if r.TimeUS != nil {
		add("Time", "%s%s", r.Time(), r.basis())
		if rate := FormatRate(r.TFLOPS, r.GBs, r.Modelled); rate != "" {
			add("Rate", "%s", rate)
		}
	}
	if b := r.Baseline; b != nil {
		add("Baseline", "%s (%s)", b.ShareText(), FormatTime(b.TimeUS, false))
	}
	if r.TimeKept {
		add("Timing", "kept from an earlier submission of the same machine code")
	}
	if r.Size != "" {
		add("Challenge", "%s, %s", r.Challenge, strings.ReplaceAll(r.Size, ",", " "))
	}
	if len(r.Tested) > 0 {
		add("Tests", "passed at %s", english.Plural(len(r.Tested), "test size", ""))
	}
	if r.Plan != nil {
		add("Plan", "%s", r.Plan.text())
	}
	if l := r.Launch; l != nil {
		add("Launch", "%s, grid %s, block %s%s", l.Kernel, l.Grid, l.Block, l.sharedText())
	}
	if len(r.Resources) > 0 {
		add("Resources", "%s", mostOf(r.Resources))
	}
	if r.Device.Name != "" {
		add("Device", "%s", r.Device.Name)
	}
	return facts
}

// Time words the time of an accepted report, with its interval: "246.5 µs ± 0.06 %".
func (r *Report) Time() string {
	if r.IntervalUS == nil {
		return FormatTime(*r.TimeUS, r.Modelled)
	}
	half := (r.IntervalUS[1] - r.IntervalUS[0]) / 2
	return fmt.Sprintf("%s ± %.2f %%", FormatTime(*r.TimeUS, r.Modelled), 100*half / *r.TimeUS)
}

func (r *Report) basis() string {
	if r.IntervalUS == nil {
		return ""
	}
	return fmt.Sprintf(", median of %d", r.Samples)
}

func (l *Launch) sharedText() string {
	if l.SharedBytes == 0 {
		return ""
	}
	return fmt.Sprintf(", %d shared bytes", l.SharedBytes)
}

// Text returns "32 registers, 8192 static shared bytes, 0 local bytes".
func (r Resources) Text() string {
	memory := fmt.Sprintf("%d static shared bytes, %d local bytes", r.SharedBytes, r.LocalBytes)
	if r.Registers == 0 {
		return memory
	}
	return english.Plural(r.Registers, "register", "") + ", " + memory
}

// mostOf words the most that any of the kernels takes of each resource.
func mostOf(kernels []Resources) string {
	most := kernels[0]
	if len(kernels) == 1 {
		return most.Text()
	}
	for _, k := range kernels {
		most.Registers = max(most.Registers, k.Registers)
		most.SharedBytes = max(most.SharedBytes, k.SharedBytes)
		most.LocalBytes = max(most.LocalBytes, k.LocalBytes)
	}
	return fmt.Sprintf("at most %s in %d kernels", most.Text(), len(kernels))
}

// text returns "solve makes 3 launches (scan, add) and 1 memset, with 4.0 KiB of scratch".
func (p *Plan) text() string {
	const listed = 3
	var kernels []string
	for _, l := range p.First {
		if name, _, _ := strings.Cut(l.Kernel, "<"); !slices.Contains(kernels, name) {
			kernels = append(kernels, name)
		}
	}
	if len(kernels) > listed {
		kernels = append(kernels[:listed], "…")
	}
	steps := []string{english.Plural(p.Launches, "launch", "launches")}
	if p.Launches > 1 {
		steps[0] += " (" + strings.Join(kernels, ", ") + ")"
	}
	if p.Memsets > 0 {
		steps = append(steps, english.Plural(p.Memsets, "memset", ""))
	}
	if p.Copies > 0 {
		steps = append(steps, english.Plural(p.Copies, "copy", "copies"))
	}
	text := p.Function + " makes " + List(steps)
	if p.ScratchBytes > 0 {
		text += ", with " + humanize.IBytes(uint64(p.ScratchBytes)) + " of scratch"
	}
	return text
}

// ShareText returns "24.9 % of cuBLAS".
func (b *Baseline) ShareText() string {
	return fmt.Sprintf("%.1f %% of %s", 100*b.Share, b.Name)
}

// FormatTime words a time to four digits: "246.5 µs", "2.290 ms (modelled)".
func FormatTime(us float64, modelled bool) string {
	value, unit := us, "µs"
	switch {
	case us >= 999950:
		value, unit = us/1e6, "s"
	case us >= 999.95:
		value, unit = us/1e3, "ms"
	}
	return digits(value, 4) + " " + unit + TimeLabel(modelled)
}

// FormatRate words a rate to three digits: "8.71 TFLOP/s", or "2370 GB/s" for a challenge that only moves data.
func FormatRate(tflops, gbs float64, modelled bool) string {
	switch {
	case gbs > 0:
		return digits(gbs, 3) + " GB/s" + TimeLabel(modelled)
	case tflops > 0:
		return digits(tflops, 3) + " TFLOP/s" + TimeLabel(modelled)
	}
	return ""
}

// TimeLabel returns what follows a time, or a figure from one, to say that it is modelled.
func TimeLabel(modelled bool) string {
	if modelled {
		return " (modelled)"
	}
	return ""
}

// digits prints n significant digits with no exponent.
func digits(x float64, n int) string {
	if x <= 0 {
		return "0"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', n, 64), 64)
	decimals := n - 1 - int(math.Floor(math.Log10(rounded)))
	return strconv.FormatFloat(rounded, 'f', max(decimals, 0), 64)
}

// List returns "a, b and c".
func List[T ~string](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = string(item)
	}
	return english.WordSeries(words, "and")
}

// Cause words why a report is not accepted, in one line: its first finding, with the line if it has one.
func (r *Report) Cause() string {
	if r.Verdict == Accepted || len(r.Findings) == 0 {
		return ""
	}
	cause := strings.Join(strings.Fields(r.Findings[0].Message), " ")
	if line := r.Findings[0].Line; line > 0 {
		return fmt.Sprintf("line %d: %s", line, cause)
	}
	return cause
}
