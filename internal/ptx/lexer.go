package ptx

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	// word is a name with any suffixes: "ld.shared::cta.f32", "%tid.x".
	word
	// directive is one dot and one name: ".reg".
	directive
	number
	quoted
	punctuation
)

type token struct {
	kind tokenKind
	text string
	line int
}

func (t token) String() string {
	if t.kind == endOfFile {
		return "the end of the file"
	}
	return quote(t.text)
}

// quote shows a piece of the text in a message, cut to a readable length.
func quote(text string) string {
	const most = 60
	if len(text) > most {
		text = text[:most] + "..."
	}
	return strconv.Quote(text)
}

// lexer holds the current token and the first error. After an error it yields
// only endOfFile, which ends every loop of the parser.
type lexer struct {
	text     string
	offset   int
	line     int
	token    token
	lastLine int
	err      *SyntaxError
}

func (l *lexer) failAt(line int, format string, args ...any) {
	if l.err == nil {
		l.err = &SyntaxError{Line: line, Message: fmt.Sprintf(format, args...)}
	}
	l.offset = len(l.text)
	l.token = token{kind: endOfFile, line: l.line}
}

func (l *lexer) fail(format string, args ...any) { l.failAt(l.token.line, format, args...) }

// next returns the current token and moves on.
func (l *lexer) next() token {
	current := l.token
	l.lastLine = current.line
	l.token = l.scan()
	return current
}

func (l *lexer) at(offset int) byte {
	if offset < len(l.text) {
		return l.text[offset]
	}
	return 0
}

var twoCharacterOperators = map[string]bool{"<<": true, ">>": true, "<=": true, ">=": true, "==": true, "!=": true, "&&": true, "||": true}

func (l *lexer) scan() token {
	l.skipBlanks()
	if l.offset >= len(l.text) {
		return token{kind: endOfFile, line: l.lastLine}
	}
	start := l.offset
	kind := punctuation
	switch c, following := l.at(start), l.at(start+1); {
	case isDigit(c), c == '.' && isDigit(following):
		kind = number
		l.scanNumber()
	case c == '.' && isNamePart(following):
		kind = directive
		l.scanSuffix()
	case isNamePart(c), c == '%' && isNamePart(following):
		kind = word
		l.offset++
		l.scanName()
		for l.at(l.offset) == '.' && isNamePart(l.at(l.offset+1)) {
			l.scanSuffix()
		}
	case c == '"':
		kind = quoted
		l.scanQuoted()
	case twoCharacterOperators[l.text[start:min(start+2, len(l.text))]]:
		l.offset += 2
	case strings.IndexByte(",;:(){}[]<>+-*/%!~&|^?=@", c) >= 0:
		l.offset++
	case c == '#':
		l.failAt(l.line, "PTX has no preprocessor; expand the # lines first, or name the file .cu if it is CUDA C++")
	default:
		r, _ := utf8.DecodeRuneInString(l.text[start:])
		l.failAt(l.line, "the character %+q cannot appear outside a comment; remove it", r)
	}
	if l.err != nil {
		return token{kind: endOfFile, line: l.line}
	}
	return token{kind, l.text[start:l.offset], l.line}
}

func (l *lexer) skipBlanks() {
	for l.offset < len(l.text) {
		rest := l.text[l.offset:]
		switch c := rest[0]; {
		case c == '\n':
			l.line++
			l.offset++
		case c == ' ', c == '\t', c == '\r', c == '\f', c == '\v', c == 0:
			l.offset++
		case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "@@DWARF"), isLineMarker(rest):
			skipped, _, _ := strings.Cut(rest, "\n")
			l.offset += len(skipped)
		case strings.HasPrefix(rest, "/*"):
			comment, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				l.failAt(l.line, "this comment is never closed; end it with */")
				return
			}
			l.line += strings.Count(comment, "\n")
			l.offset += len(comment) + len("/**/")
		default:
			return
		}
	}
}

// isLineMarker recognises what the C preprocessor leaves behind: # 12 "file".
func isLineMarker(rest string) bool {
	return strings.HasPrefix(rest, "#line ") || len(rest) > 2 && strings.HasPrefix(rest, "# ") && isDigit(rest[2])
}

func (l *lexer) scanName() {
	for isNamePart(l.at(l.offset)) {
		l.offset++
	}
}

// scanSuffix reads ".global" or ".L2::128B".
func (l *lexer) scanSuffix() {
	l.offset++
	l.scanName()
	for strings.HasPrefix(l.text[l.offset:], "::") {
		l.offset += 2
		l.scanName()
	}
}

func (l *lexer) scanNumber() {
	decimal := true
	for {
		c := l.at(l.offset)
		switch {
		case decimal && (c == 'e' || c == 'E') && (l.at(l.offset+1) == '+' || l.at(l.offset+1) == '-'):
			l.offset++
		case isDigit(c), c == '.' && decimal:
		case isNamePart(c):
			decimal = false
		default:
			return
		}
		l.offset++
	}
}

func (l *lexer) scanQuoted() {
	for l.offset++; l.at(l.offset) != '"'; l.offset++ {
		if l.at(l.offset) == '\\' {
			l.offset++
		}
		if l.offset >= len(l.text) || l.text[l.offset] == '\n' {
			l.failAt(l.line, `this string is never closed; end it with "`)
			return
		}
	}
	l.offset++
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNamePart(c byte) bool {
	return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$'
}
