package discord

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
)

// unseen parts characters that Discord would read as one mark. It has no width.
const unseen = "\u200b"

// length counts UTF-16 units, the stricter reading of Discord's "characters".
func length(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// clip cuts text to at most limit units, and marks the cut.
func clip(text string, limit int) string {
	if length(text) <= limit {
		return text
	}
	units := length("…")
	for i, r := range text {
		if units += utf16.RuneLen(r); units > limit {
			return text[:i] + "…"
		}
	}
	return text
}

// printable drops control characters and those that turn the direction of the text around them.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }

var (
	// markup matches what formats text anywhere, and what starts a list or a link.
	markup  = regexp.MustCompile("[\\\\*_~`|<>\\[\\]#:]|^[-+]")
	bareURL = regexp.MustCompile(`(\.\pL+)/`)
	number  = regexp.MustCompile(`^(\d+)\. `)
)

// plain returns text as one line that Discord shows as it is, in at most limit units.
func plain(text string, limit int) string {
	// Escapes only lengthen it, so what lies far beyond the limit need not be searched.
	text = markup.ReplaceAllString(clip(oneLine(text), 2*limit), `\$0`)
	text = bareURL.ReplaceAllString(text, `$1\/`)
	text = number.ReplaceAllString(text, `$1\. `)
	// A cut may leave a backslash, which then stands before "…" and escapes nothing of ours.
	return clip(strings.ReplaceAll(text, "@", "@"+unseen), limit)
}

// userName returns a name in bold.
func userName(name string) string {
	if name = plain(name, 64); name == "" {
		name = "unnamed"
	}
	return "**" + name + "**"
}

// code returns text as inline code, in at most limit units. No escape works
// there, so a backtick becomes an apostrophe.
func code(text string, limit int) string {
	if text = oneLine(strings.ReplaceAll(text, "`", "'")); text == "" {
		text = " "
	}
	return "`" + clip(text, limit-length("``")) + "`"
}

const fenceOpen, fenceClose = "```\n", "\n```"

// codeBlock returns text between fences that it cannot close, in at most limit units.
func codeBlock(text string, limit int) string {
	return fenceOpen + clip(fenced(text), limit-length(fenceOpen+fenceClose)) + fenceClose
}

// fitsBlock reports whether codeBlock shows all of text.
func fitsBlock(text string, limit int) bool {
	return length(fenceOpen+fenced(text)+fenceClose) <= limit
}

var backticks = regexp.MustCompile("``+")

func fenced(text string) string {
	return backticks.ReplaceAllStringFunc(strings.Trim(printable(text), "\n"), func(run string) string {
		return strings.Join(strings.Split(run, ""), unseen)
	})
}

// relative is shown by Discord as "in 2 hours".
func relative(t time.Time) string { return fmt.Sprintf("<t:%d:R>", t.Unix()) }
