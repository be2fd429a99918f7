package discord

import (
	"regexp"
	"strings"
)

const statementUnits = 3800

var (
	statementTitle = regexp.MustCompile(`\A\s*# .*\n`)
	// blockStart matches a line that does not go on with the one before it.
	blockStart = regexp.MustCompile(`^\s*($|[-*+] |\d+[.)] |[#>|])`)
)

// statementStart returns as many whole paragraphs and code blocks as fit. A statement is an organiser's
// Markdown, and stays so. Its wrapped lines are joined, since Discord breaks a line wherever the text does.
func statementStart(statement string) (start string, whole bool) {
	var text string
	inCode, joinable := false, false
	for line := range strings.Lines(statementTitle.ReplaceAllString(printable(statement), "")) {
		line = strings.TrimSuffix(line, "\n")
		fence := strings.HasPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && !inCode:
			// Discord highlights no CUDA.
			text += "\n" + strings.Replace(line, "```cuda", "```cpp", 1)
		case joinable && !blockStart.MatchString(line):
			text += " " + strings.TrimSpace(line)
		default:
			text += "\n" + line
		}
		if length(text) > statementUnits {
			return start, false
		}
		inCode = inCode != fence
		if joinable = !inCode && !fence && line != "" && line[0] != '#'; !inCode && !joinable {
			start = strings.TrimSpace(text)
		}
	}
	return strings.TrimSpace(text), true
}
