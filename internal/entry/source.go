package entry

import (
	"regexp"
	"strings"
)

// This file looks at C++ without compiling it. What it finds only chooses
// defaults and words messages; the compiler has the last word.

// notCode matches a comment, a raw string, a string or a character. A quote
// after a digit is a digit separator, so numbers are matched too, and kept.
var notCode = regexp.MustCompile(`//(?:\\\n|[^\n])*|(?s:/\*.*?(?:\*/|$))|\bR"\((?s:.*?)(?:\)"|$)|` +
	`"(?:\\(?s:.)|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\b\d+(?:'\d+)+`)

// codeOnly blanks comments and literals, and keeps every offset and line.
func codeOnly(source string) string {
	return notCode.ReplaceAllStringFunc(source, func(text string) string {
		if text[0] >= '0' && text[0] <= '9' {
			return text
		}
		return blank(text)
	})
}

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

var (
	mainHead  = regexp.MustCompile(`(?m)(?:\b(?:__host__\s+)?(?:int|void|auto|signed|int32_t)\s+|^)main\s*\([^(){};]*\)[^(){};]*\{`)
	directive = regexp.MustCompile(`^\s*#\s*(?:if|ifdef|ifndef|elif|else|endif|define|undef)\b`)
)

// WithoutMain returns the source with main() blanked and every line in its
// place, so that a main that does not compile costs nothing. Directives inside
// it stay, since their reach goes beyond it.
func (e Entry) WithoutMain() string {
	code := codeOnly(e.Source)
	var kept strings.Builder
	done := 0
	for _, head := range mainHead.FindAllStringIndex(code, -1) {
		if head[0] < done {
			continue
		}
		end := endOfBody(code, head[1]-1)
		kept.WriteString(e.Source[done:head[0]])
		done = head[0]
		continued := false
		for line := range strings.Lines(code[head[0]:end]) {
			if continued || directive.MatchString(line) {
				kept.WriteString(line)
				continued = strings.HasSuffix(line, "\\\n")
			} else {
				kept.WriteString(blank(line))
			}
			done += len(line)
		}
	}
	return kept.String() + e.Source[done:]
}

// endOfBody returns the offset after the function body that opens at open.
// Where its braces do not pair, it ends with the file.
func endOfBody(code string, open int) int {
	if end := closing(code, open); end >= 0 {
		return end + 1
	}
	if next := kernelHead.FindStringIndex(code[open:]); next != nil {
		if end := strings.LastIndex(code[open:open+next[0]], "\n}"); end >= 0 {
			return open + end + len("\n}")
		}
	}
	return len(code)
}

// declaration is a kernel as the source spells it.
type declaration struct {
	name   string
	params string
	offset int
}

var (
	attribute  = `(?:(?:void|static|inline|__\w+__(?:\s*\((?:[^()]|\([^()]*\))*\))?)\s+)*`
	kernelHead = regexp.MustCompile(`(?:\b__global__\s+` + attribute + `|\.entry\s+)(\w+)\s*\(([^()]*)\)`)
)

func (e Entry) declarations() []declaration {
	var found []declaration
	code := codeOnly(e.Source)
	for _, at := range kernelHead.FindAllStringSubmatchIndex(code, -1) {
		found = append(found, declaration{name: code[at[2]:at[3]], params: code[at[4]:at[5]], offset: at[2]})
	}
	return found
}

// DeclaredKernels returns the names of the kernels that the source appears to declare.
func (e Entry) DeclaredKernels() []string {
	var names []string
	for _, d := range e.declarations() {
		names = append(names, d.name)
	}
	return names
}

func (e Entry) lineAt(offset int) int { return 1 + strings.Count(e.Source[:offset], "\n") }
