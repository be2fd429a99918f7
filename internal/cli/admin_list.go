package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/warpcup/warpcup/internal/contest"
)

func steersTerminal(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }

// printableLine is printable for a text that must also keep to its own line and column.
func printableLine(text string) string {
	return strings.Map(func(r rune) rune {
		if steersTerminal(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// printAdminTable takes the headings with | between them, and prints nothing for no items.
func printAdminTable[T any](w io.Writer, headings string, items []T, cells func(T) []string) {
	printRows(w, strings.Split(headings, "|"), items, cells)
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

// printAdminJSON escapes the control characters that JSON would let through.
func printAdminJSON[T any](w io.Writer, value T) error {
	var text, escaped strings.Builder
	if err := printJSON(&text, value); err != nil {
		return err
	}
	for _, r := range text.String() {
		if r != '\n' && steersTerminal(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, escaped.String())
	return err
}

// adminList is how items of one kind are listed: as a table, or as objects under the list's name.
type adminList[Item, Object any] struct {
	name, headings string
	cells          func(Item) []string
	object         func(Item) Object
}

func (l adminList[Item, Object]) print(a *admin, page contest.Page, items []Item) error {
	if a.json {
		return printAdminJSON(a.out, map[string]any{
			l.name: jsonList(items, l.object), "page": page.Number, "pages": page.Last(), "total": page.Total,
		})
	}
	printAdminTable(a.out, l.headings, items, l.cells)
	if len(items) == 0 {
		a.note("There are no %s.", l.name)
	} else if page.Last() > 1 {
		a.note("Page %d of %d, with %d %s in all. Give --page for another.", page.Number, page.Last(), page.Total, l.name)
	}
	return nil
}

// printPageOf is print for a list that the competition gives whole.
func (l adminList[Item, Object]) printPageOf(a *admin, all []Item) error {
	page := a.page
	page.Total = len(all)
	page.Number = min(page.Number, page.Last())
	return l.print(a, page, all[(page.Number-1)*page.Size:min(len(all), page.Number*page.Size)])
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
	var kept []string
	for _, mark := range marks {
		if mark != "" {
			kept = append(kept, mark)
		}
	}
	return strings.Join(kept, "; ")
}
