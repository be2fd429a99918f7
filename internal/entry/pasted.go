package entry

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/warpcup/warpcup/internal/plaintext"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	fence = "[`~]{3,}"

	typographicDashes = "‐‑–—−"
	// foreign has the mark that a byte of another code page is decoded to, as Windows' typographic quotes are.
	foreign = plaintext.TypographicQuotes + typographicDashes + string(utf8.RuneError)
	// quotes may stand around an option's value.
	quotes = "\"'`" + plaintext.TypographicQuotes
)

var (
	// wrapping captures Markdown's fence and a notebook's %% line before all code, and the fence after it.
	wrapping = regexp.MustCompile(`(?m)\A\s*(` + fence + `(?: ?[\w+-]+[ \t]*$)?)?\s*(%%.*)?|(` + fence + `)\s*\z`)
	// strayWrapping is theirs with text on both sides.
	strayWrapping = regexp.MustCompile(`(?m)^[ \t]*(?:` + fence + `|%%)`)
	// foreignInCode passes over the free text of #error, #pragma and their like.
	foreignInCode = regexp.MustCompile(`(?m)^(?:[^#\n]|#[ \t]*(?:include|define))*?[` + foreign + `]`)
)

// Unwrapped returns a source without what a chat or a notebook puts around it. Lines keep their numbers.
func Unwrapped(source string) string {
	if !mayBeWrapped(source) {
		return source
	}
	var kept strings.Builder
	copied := 0
	for _, at := range wrapping.FindAllStringSubmatchIndex(codeOnly(source), -1) {
		for i := 2; i < len(at); i += 2 {
			if at[i] >= 0 {
				kept.WriteString(source[copied:at[i]])
				copied = at[i+1]
			}
		}
	}
	return kept.String() + source[copied:]
}

// mayBeWrapped spares most sources a search.
func mayBeWrapped(source string) bool {
	return strings.Contains(source, "```") || strings.Contains(source, "~~~") || strings.Contains(source, "%%")
}

// PasteAdvice names what pasting has left in code that does not compile, where the compiler only speaks of an unrecognized token.
// It does not read C++ as closely as a compiler, so it is no reason to refuse a file.
func (e Entry) PasteAdvice() []report.Finding {
	if !mayBeWrapped(e.Source) && !strings.ContainsAny(e.Source, foreign) {
		return nil
	}
	at := func(line int, format string, args ...any) []report.Finding {
		return []report.Finding{report.Errorf(report.KindFile, line, format, args...)}
	}
	if text, line := e.Search(strayWrapping); strings.HasSuffix(text, "%%") {
		return at(line, "a notebook's %%%% line stands after other text; send only the code of one cell")
	} else if line > 0 {
		return at(line, "a Markdown fence has text on both sides; send only the code of one block")
	}
	text, line := e.Search(foreignInCode)
	switch r, _ := utf8.DecodeLastRuneInString(text); {
	case line == 0:
		return nil
	case strings.ContainsRune(plaintext.TypographicQuotes, r):
		return at(line, `the code has the typographic quote %c; replace each with a straight " or '`, r)
	case strings.ContainsRune(typographicDashes, r):
		return at(line, "the code has the typographic dash %c; replace each with a plain - or --", r)
	}
	return at(line, "the code has a byte that is not UTF-8, as a typographic quote or a no-break space "+
		"from Windows is; type that line again, or save the file as UTF-8")
}
