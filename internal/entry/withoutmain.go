package entry

import (
	"regexp"
	"strings"
)

// maxMains is how many are blanked; #if may leave a file a few.
const maxMains = 8

var (
	mainHead = regexp.MustCompile(`(?m)(?:(?:\bextern\s+|\[\[\w+\]\]\s*|\b__host__\s+)*\b(?:int|void|auto|signed|int32_t)\s+|^)` +
		`main\s*\([^(){};]*\)[^(){};]*\{`)
	catchHead = regexp.MustCompile(`^\s*catch\s*\([^(){}]*\)\s*\{`)
	directive = regexp.MustCompile(`^\s*#\s*(?:if|ifdef|ifndef|elif|else|endif|define|undef)\b`)
)

// WithoutMain returns the source with main() blanked and every line in its
// place, so that a main that does not compile costs nothing. Directives inside
// it stay, since their reach goes beyond it.
func (e Entry) WithoutMain() string {
	code := codeOnly(e.Source)
	var kept strings.Builder
	done := 0
	for _, head := range mainHead.FindAllStringIndex(code, maxMains) {
		if head[0] < done {
			continue
		}
		end := endOfBody(code, head[1]-1)
		kept.WriteString(e.Source[done:head[0]])
		continued := false
		for line := range strings.Lines(code[head[0]:end]) {
			if continued || directive.MatchString(line) {
				kept.WriteString(line)
				continued = strings.HasSuffix(line, "\\\n")
			} else {
				kept.WriteString(blank(line))
			}
		}
		done = end
	}
	return kept.String() + e.Source[done:]
}

// endOfBody returns the offset after the function body that opens at open.
// Its braces may not pair, but it ends before the next kernel.
func endOfBody(code string, open int) int {
	next := kernelHead.FindStringIndex(code[open:])
	if next != nil {
		code = code[:open+next[0]]
	}
	end, depth, lowest := -1, 0, 1
	for i := open; i < len(code); i++ {
		switch code[i] {
		case '{':
			depth++
		case '}':
			// The first that pairs ends it, unless a spare one follows, or it ends a catch.
			if depth--; depth < lowest || depth == 0 && lowest == 0 && catchHead.MatchString(code[end:i]) {
				end, lowest = i+1, depth
			}
		}
	}
	if end >= 0 {
		return end
	}
	if last := strings.LastIndex(code[open:], "\n}"); next != nil && last >= 0 {
		return open + last + len("\n}")
	}
	return len(code)
}
