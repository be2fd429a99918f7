// Package listing lays a source file out for a page: numbered, highlighted lines
// with the findings about them. Its work is bounded whatever the file's size.
package listing

import (
	"html/template"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// A file is shown from its start until either of these is spent. The surroundings of findings have as much again.
	maxLines = 1500
	maxBytes = 64 << 10
	// maxLineBytes clips a line, such as a table that a script wrote.
	maxLineBytes = 500
	// around is how many lines are shown on either side of a finding's.
	around = 4
)

// Line is one line of a file.
type Line struct {
	// Number counts from 1.
	Number int
	// Skipped counts the lines left out just before it.
	Skipped  int
	Code     template.HTML
	Findings []report.Finding
	// Marked says that the line was given to Mark.
	Marked bool
}

// Severity returns that of the line's worst finding, or "".
func (l Line) Severity() report.Severity {
	var worst report.Severity
	for _, f := range l.Findings {
		if worst != report.Error {
			worst = f.Severity
		}
	}
	return worst
}

// Listing is a file, or of a long one its start and the lines around its findings.
type Listing struct {
	Lines []Line
	// Total counts the file's lines, and Rest those left out after the last one shown.
	Total, Rest int
	// Partial says that lines were left out or clipped.
	Partial bool
}

// New lays out a source with LF line ends. Findings with no line in it are passed over.
func New(source string, language entry.Language, findings ...report.Finding) *Listing {
	lines := strings.Split(strings.TrimSuffix(source, "\n"), "\n")
	l := &Listing{Total: len(lines)}
	for i, line := range lines {
		if len(line) > maxLineBytes {
			lines[i], l.Partial = strings.ToValidUTF8(line[:maxLineBytes], "")+" …", true
		}
	}
	shown, last := choose(lines, findings), 0
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && shown[end] {
			end++
		}
		if end == start {
			continue
		}
		for i, code := range highlight(lines[start:end], language) {
			number := start + i + 1
			l.Lines = append(l.Lines, Line{Number: number, Skipped: number - last - 1, Code: code})
			last = number
		}
		start = end
	}
	l.Rest = l.Total - last
	l.Partial = l.Partial || len(l.Lines) < l.Total
	for _, f := range findings {
		if line := l.line(f.Line); line != nil {
			line.Findings = append(line.Findings, f)
		}
	}
	return l
}

// choose says which lines are shown.
func choose(lines []string, findings []report.Finding) []bool {
	shown := make([]bool, len(lines))
	var count, bytes int
	show := func(from, to int) {
		for i := max(from, 0); i < min(to, len(lines)) && count < maxLines && bytes < maxBytes; i++ {
			if !shown[i] {
				shown[i] = true
				count++
				bytes += len(lines[i])
			}
		}
	}
	show(0, len(lines))
	count, bytes = 0, 0
	for _, f := range findings {
		if f.Line > 0 {
			show(f.Line-1-around, f.Line+around)
		}
	}
	return shown
}

func (l *Listing) line(number int) *Line {
	i, found := slices.BinarySearchFunc(l.Lines, number, func(line Line, number int) int { return line.Number - number })
	if !found {
		return nil
	}
	return &l.Lines[i]
}

// Shows reports whether the listing, which may be nil, has that line.
func (l *Listing) Shows(number int) bool { return l != nil && l.line(number) != nil }

// Mark singles out lines by their numbers.
func (l *Listing) Mark(numbers []int) *Listing {
	for _, number := range numbers {
		if line := l.line(number); line != nil {
			line.Marked = true
		}
	}
	return l
}
