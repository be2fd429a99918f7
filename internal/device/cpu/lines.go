package cpu

import (
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
)

// SourceFile is one of the user's files, under the name that findings give it. Text may be empty.
type SourceFile struct{ Name, Text string }

// fileLines is what each of a program's files adds to the lines of the next, so that one number tells both. An entry has one file.
const fileLines = 1 << 22

// ownLine returns a line of the PTX if the PTX is the contestant's file, and otherwise 0.
func (mod *module) ownLine(line int) int {
	if mod.source != "" {
		return 0
	}
	return line
}

// line returns the line of the contestant's file that an op comes from, or 0. A library's function counts as its call.
func (mod *module) line(at lower.Origin) (line int) {
	switch {
	case at.Function == nil:
		return 0
	case mod.source == "":
		return at.Instruction().Line
	case mod.paths == nil:
		line = mod.syntax.SourceLine(at.Function, at.Index, mod.source)
	default:
		var path string
		path, line = mod.syntax.SourcePlace(at.Function, at.Index, func(path string) bool { _, own := mod.paths[path]; return own })
		line = mod.paths[path]*fileLines + line%fileLines
	}
	if line == 0 && at.Call != nil {
		return mod.line(*at.Call)
	}
	return line
}

// fileOf returns the file that a line is in, and its number there.
func (mod *module) fileOf(line int) (SourceFile, int) {
	if len(mod.files) == 0 {
		return SourceFile{mod.source, mod.text}, line
	}
	return mod.files[line/fileLines], line % fileLines
}

// onLine returns " on line 7", with the file's name if the module has several, or nothing for line 0.
func (mod *module) onLine(line int) string {
	switch file, number := mod.fileOf(line); {
	case line == 0:
		return ""
	case len(mod.files) > 1:
		return fmt.Sprintf(" on line %d of %s", number, file.Name)
	}
	return fmt.Sprintf(" on line %d", line)
}

func (m *machine) onLine(at lower.Origin) string { return m.module.onLine(m.module.line(at)) }

// returnsBetween reports whether the source has a return statement from one line to another. Between two files it may.
func (mod *module) returnsBetween(first, last int) bool {
	if first/fileLines != last/fileLines {
		return true
	}
	file, end := mod.fileOf(last)
	number := 0
	for line := range strings.Lines(file.Text) {
		code, _, _ := strings.Cut(line, "//")
		if number++; first%fileLines <= number && number <= end && returnStatement.MatchString(code) {
			return true
		}
	}
	return false
}
