package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/warpcup/warpcup/internal/likeness"
)

// The columns that two sources take together.
const narrowestSources, usualSources, widestSources = 40, 160, 1000

type titledSource struct{ title, text string }

func sourceLines(source string) []string {
	if source == "" {
		return nil
	}
	return strings.Split(strings.ReplaceAll(strings.TrimRight(source, "\n"), "\t", "    "), "\n")
}

// printSideBySide marks with = the lines that both sources have. A width of 0 is the terminal's.
func printSideBySide(w io.Writer, width int, left, right titledSource) {
	const divider = " | "
	if file, ok := w.(*os.File); ok && width == 0 {
		width, _, _ = term.GetSize(int(file.Fd()))
	}
	half := (max(cmp.Or(max(width, 0), usualSources), narrowestSources) - len(divider)) / 2
	printRows := func(lefts, rights []string) {
		for i := range max(len(lefts), len(rights)) {
			l, r := rowAt(lefts, i), rowAt(rights, i)
			fmt.Fprintln(w, strings.TrimRight(l+strings.Repeat(" ", max(0, half-uniseg.StringWidth(l)))+divider+r, " "))
		}
	}
	rule := strings.Repeat("-", half)
	printRows(folded(left.title, half), folded(right.title, half))
	printRows([]string{rule}, []string{rule})
	inLeft, inRight := likeness.SharedLines(left.text, right.text)
	printRows(numberedRows(left.text, inLeft, half), numberedRows(right.text, inRight, half))
}

func rowAt(rows []string, i int) string {
	if i < len(rows) {
		return rows[i]
	}
	return ""
}

func numberedRows(source string, shared []int, width int) (rows []string) {
	for i, line := range sourceLines(source) {
		_, isShared := slices.BinarySearch(shared, i+1)
		margin := fmt.Sprintf("%4d %1s ", i+1, marked(isShared, "="))
		for _, row := range folded(line, width-len(margin)) {
			rows, margin = append(rows, margin+row), strings.Repeat(" ", len(margin))
		}
	}
	return rows
}

// folded breaks a line into rows. Cutting it short would let code hide from the reviewer.
func folded(line string, width int) (rows []string) {
	line = printableLine(line)
	start, used := 0, 0
	for characters := uniseg.NewGraphemes(line); characters.Next(); used += characters.Width() {
		if at, _ := characters.Positions(); used+characters.Width() > width {
			rows, start, used = append(rows, line[start:at]), at, 0
		}
	}
	return append(rows, line[start:])
}
