package challenge

import (
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/report"
)

// Mistake is something that an author must put right.
type Mistake struct {
	// File is within the folder, and is empty for the folder itself.
	File string `json:"file,omitempty"`
	// Line counts from 1; 0 when there is none.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// String returns the mistake as a compiler would print it: "challenge.toml:12: ...".
func (m Mistake) String() string {
	switch {
	case m.File == "":
		return m.Message
	case m.Line == 0:
		return m.File + ": " + m.Message
	}
	return fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.Message)
}

// Mistakes is the error of a folder that is at fault, where any other is the machine's. It has a line for each.
type Mistakes []Mistake

func (all Mistakes) Error() string {
	lines := make([]string, len(all))
	for i, m := range all {
		lines[i] = m.String()
	}
	return strings.Join(lines, "\n")
}

func (all *Mistakes) add(file string, line int, format string, args ...any) {
	*all = append(*all, Mistake{file, line, fmt.Sprintf(format, args...)})
}

// MistakesIn returns the errors among the findings about one of a folder's files.
func MistakesIn(file string, findings []report.Finding) Mistakes {
	var all Mistakes
	for _, f := range findings {
		if f.Severity == report.Error {
			all.add(file, f.Line, "%s", f.Message)
		}
	}
	return all
}
