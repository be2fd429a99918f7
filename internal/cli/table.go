package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/warpcup/warpcup/internal/report"
)

// printList takes the headings with | between them, and prints nothing for no items.
func printList[T any](w io.Writer, headings string, items []T, cells func(T) []string) {
	printRows(w, strings.Split(headings, "|"), items, cells)
}

// printTable indents a table, and ends no line in blanks.
func printTable[T any](w io.Writer, columns []string, items []T, cells func(T) []string) {
	var table strings.Builder
	printRows(&table, columns, items, cells)
	for line := range strings.Lines(table.String()) {
		fmt.Fprintln(w, "  "+strings.TrimRight(line, " \n"))
	}
}

func printRows[T any](w io.Writer, columns []string, items []T, cells func(T) []string) {
	if len(items) == 0 {
		return
	}
	rows := [][]string{slices.Clone(columns)}
	for _, item := range items {
		rows = append(rows, cells(item))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = printableLine(cell)
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush()
}

func printFacts(w io.Writer, facts []report.Fact) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, fact := range facts {
		fmt.Fprintf(table, "  %s\t%s\n", fact.Label, printable(fact.Value))
	}
	_ = table.Flush()
}

func printKnownFacts(w io.Writer, facts []report.Fact) {
	for i, f := range facts {
		facts[i] = report.Fact{Label: printableLine(f.Label), Value: printableLine(f.Value)}
	}
	printFacts(w, slices.DeleteFunc(facts, func(f report.Fact) bool { return f.Value == "" }))
}

func inUTC(t time.Time) string { return t.UTC().Format(time.DateTime) }

// marked returns the words where they apply, for joinMarks.
func marked(applies bool, words string) string {
	if applies {
		return words
	}
	return ""
}

func joinMarks(marks ...string) string {
	return strings.Join(slices.DeleteFunc(marks, func(mark string) bool { return mark == "" }), "; ")
}
