package entry

import (
	"regexp"
	"strings"
)

// This file looks at C++ without compiling it. What it finds only chooses
// defaults and words messages; the compiler has the last word.

// notCode matches a comment, a raw string, a string or a character. A quote
// after a digit is a digit separator, so numbers are matched too, and kept.
var notCode = regexp.MustCompile(`//(?:\\\n|[^\n])*|(?s:/\*.*?(?:\*/|$))|\bR"\w*\((?s:.*?)(?:\)\w*"|$)|` +
	`"(?:\\(?s:.)|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\b\d+(?:'\d+)+`)

// codeOnly blanks comments, literals and what #if 0 turns off, and keeps every offset and line.
func codeOnly(source string) string {
	text := notCode.ReplaceAllStringFunc(source, func(text string) string {
		if text[0] >= '0' && text[0] <= '9' {
			return text
		}
		return blank(text)
	})
	var code strings.Builder
	// depth counts the open conditionals since an #if 0.
	depth := 0
	for line := range strings.Lines(text) {
		wasOff := depth > 0
		switch match := conditional.FindStringSubmatch(line); {
		case match == nil:
		case strings.HasPrefix(match[1], "if") && (wasOff || match[1] == "if" && strings.TrimSpace(match[2]) == "0"):
			depth++
		case wasOff && match[1] == "endif", depth == 1 && strings.HasPrefix(match[1], "el"):
			depth--
		}
		if wasOff && depth > 0 {
			line = blank(line)
		}
		code.WriteString(line)
	}
	return code.String()
}

var conditional = regexp.MustCompile(`^\s*#\s*(if\w*|el\w+|endif)\b(.*)`)

func blank(text string) string {
	spaces := []byte(text)
	for i, c := range spaces {
		if c != '\n' {
			spaces[i] = ' '
		}
	}
	return string(spaces)
}

// closing returns the offset of the bracket that closes the one at open, or -1.
func closing(code string, open int) int {
	opener := code[open]
	closer := map[byte]byte{'(': ')', '{': '}', '[': ']'}[opener]
	depth := 0
	for i := open; i < len(code); i++ {
		switch code[i] {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// splitList cuts text at the commas that are outside all brackets.
func splitList(text string) []string {
	var items []string
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			items = append(items, text[start:i])
			start = i + 1
		}
	}
	return append(items, text[start:])
}

// declaration is a kernel as the source spells it.
type declaration struct {
	name       string
	params     string
	offset     int
	isTemplate bool
}

var (
	attribute    = `(?:(?:void|static|inline|__\w+__(?:\s*\((?:[^()]|\([^()]*\))*\))?)\s+)*`
	kernelHead   = regexp.MustCompile(`(?:\b__global__\s+` + attribute + `|\.entry\s+)(\w+)\s*\(((?:[^()]|\([^()]*\))*)\)`)
	templateHead = regexp.MustCompile(`\btemplate\s*<[^;{}]+>[\w\s]*$`)
)

func (e Entry) declarations() []declaration {
	var found []declaration
	code, previous := codeOnly(e.Source), 0
	for _, at := range kernelHead.FindAllStringSubmatchIndex(code, -1) {
		found = append(found, declaration{
			name: code[at[2]:at[3]], params: code[at[4]:at[5]], offset: at[2],
			isTemplate: templateHead.MatchString(code[previous:at[0]]),
		})
		previous = at[1]
	}
	return found
}

// Search returns the first match in the code outside main, and its line, or 0.
func (e Entry) Search(pattern *regexp.Regexp) (text string, line int) {
	code := codeOnly(e.WithoutMain())
	at := pattern.FindStringIndex(code)
	if at == nil {
		return "", 0
	}
	return code[at[0]:at[1]], e.lineAt(at[0])
}

func (e Entry) lineAt(offset int) int { return 1 + strings.Count(e.Source[:offset], "\n") }
