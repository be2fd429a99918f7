package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/warpcup/warpcup/internal/profile"
	"github.com/warpcup/warpcup/internal/report"
)

// printProfile ends with the advice, which so stays on the screen.
func printProfile(w io.Writer, p *entryProfile, source string) {
	printReport(w, &p.Report, p.Roofline.Fact())
	for _, k := range p.Profile.Kernels {
		fmt.Fprintf(w, "\nKernel %s\n", printableLine(k.Kernel))
		printFacts(w, k.Facts(p.Modelled))
		if len(k.Accesses) > 0 {
			fmt.Fprintln(w)
			printTable(w, report.AccessColumns, k.Accesses, report.Access.Cells)
			fmt.Fprintln(w, "  "+k.Sampling())
		}
	}
	if p.Counters != nil {
		fmt.Fprintln(w)
		printTable(w, profile.CounterColumns, p.Counters, profile.Counter.Cells)
	}
	printCode(w, "PTX", p.PTXCode, source)
	printCode(w, "SASS", p.SASSCode, source)
	fmt.Fprintln(w, "\nWhat would help most")
	for i, a := range p.Profile.Advice {
		fmt.Fprintf(w, "  %d. %s\n", i+1, printableLine(a.Message))
	}
	if closing := p.Profile.Closing(); closing != "" {
		fmt.Fprintln(w, "  "+printableLine(closing))
	}
}

// printCode has the source on the left, beside the first instruction of each run.
func printCode(w io.Writer, kind string, functions []profile.Function, source string) {
	const sourceWidth = 64
	lines := strings.Split(source, "\n")
	for _, f := range functions {
		fmt.Fprintf(w, "\n%s of %s\n", kind, printableLine(f.Name))
		for _, run := range f.Runs {
			var left string
			if run.Line > 0 && run.Line <= len(lines) {
				left = fmt.Sprintf("%4d  %s", run.Line, strings.Join(strings.Fields(lines[run.Line-1]), " "))
			}
			for _, code := range run.Code {
				fmt.Fprintln(w, printableLine(fmt.Sprintf("%-*.*s | %s", sourceWidth, sourceWidth, left, code)))
				left = ""
			}
		}
	}
}

func printTimeline(w io.Writer, p *profile.Program) {
	const sketchWidth, mostKernels = 80, 12
	fmt.Fprintf(w, "\nTimeline of %s on %s\n", report.FormatTime(p.SpanUS, p.Modelled), p.Device.Name)
	if names, rows := p.Sketch(sketchWidth); rows != nil {
		var facts []report.Fact
		for i, name := range names {
			facts = append(facts, report.Fact{Label: name, Value: rows[i]})
		}
		printFacts(w, append(facts, report.Fact{Value: profile.SketchKey}))
	}
	if len(p.Kernels) > 0 {
		fmt.Fprintln(w)
		printTable(w, profile.KernelColumns, p.Kernels[:min(len(p.Kernels), mostKernels)], p.KernelCells)
	}
	if len(p.Timings) > 0 {
		fmt.Fprintln(w)
		printTable(w, profile.TimingColumns, p.Timings, p.TimingCells)
	}
	for _, a := range p.Answers {
		fmt.Fprintf(w, "\n%s\n  %s\n", a.Question, strings.ReplaceAll(printable(a.Answer), "\n", "\n  "))
	}
	if p.Incomplete != "" {
		printNotes(w, []string{"The timeline is incomplete: " + p.Incomplete + "."})
	}
}
