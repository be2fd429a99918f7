package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"

	"github.com/warpcup/warpcup/internal/report"
)

const boldGreen, boldRed, green, red, yellow, plain = "\x1b[1;32m", "\x1b[1;31m", "\x1b[32m", "\x1b[31m", "\x1b[33m", "\x1b[0m"

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// printable keeps a contestant's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func printReport(w io.Writer, r *report.Report, more ...report.Fact) {
	title, inColour := r.Verdict.Title(), isTerminal(w) && os.Getenv("NO_COLOR") == ""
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

func printFacts(w io.Writer, facts []report.Fact) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, fact := range facts {
		fmt.Fprintf(table, "  %s\t%s\n", fact.Label, printable(fact.Value))
	}
	_ = table.Flush()
}

func printSection(w io.Writer, heading, text string) {
	if text != "" {
		fmt.Fprintf(w, "\n%s:\n%s\n", heading, printable(strings.TrimRight(text, "\n")))
	}
}

// printTable indents a table, and ends no line in blanks.
func printTable[T any](w io.Writer, columns []string, items []T, cells func(T) []string) {
	var table strings.Builder
	printRows(&table, columns, items, cells)
	for line := range strings.Lines(table.String()) {
		fmt.Fprintln(w, "  "+strings.TrimRight(line, " \n"))
	}
}

func printNotes(w io.Writer, notes []string) {
	if len(notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range notes {
		fmt.Fprintln(w, printableLine(note))
	}
}
