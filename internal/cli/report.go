package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/warpcup/warpcup/internal/report"
)

func printReport(w io.Writer, r *report.Report, more ...report.Fact) {
	title, inColour := r.Verdict.Title(), takesColour(w)
	if inColour {
		colour := boldRed
		if r.Verdict == report.Accepted {
			colour = boldGreen
		}
		title = colour + title + plain
	}
	fmt.Fprintf(w, "%s: %s\n", title, printable(r.File))
	printFacts(w, append(r.Facts(), more...))

	if len(r.Findings) > 0 {
		fmt.Fprintln(w)
	}
	for _, finding := range r.Findings {
		fmt.Fprintln(w, printable(finding.Text(r.File)))
	}
	if r.Map.Valid() {
		printMap(w, r.Map, inColour)
	}
	if r.Verdict == report.CompileError {
		printSection(w, "The compiler's log", r.Log)
	}
	printSection(w, "The entry's output", r.Output)
}

func printSection(w io.Writer, heading, text string) {
	if text != "" {
		fmt.Fprintf(w, "\n%s:\n%s\n", heading, printable(strings.TrimRight(text, "\n")))
	}
}
