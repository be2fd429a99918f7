package discord

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestPlainTextKeepsItsLooks(t *testing.T) {
	for text, want := range map[string]string{
		"8.71 TFLOP/s":            "8.71 TFLOP/s",
		"__init__ **x**":          `\_\_init\_\_ \*\*x\*\*`,
		"a\n# b":                  `a \# b`,
		"- a-b":                   `\- a-b`,
		"1. first":                `1\. first`,
		"<@1> @everyone":          "\\<@\u200b1\\> @\u200beveryone",
		"[a](https://x.example/)": `\[a\](https\://x.example\/)`,
		"discord.gg/abc":          `discord.gg\/abc`,
		"a\u202eb\x1b":            "ab",
		`a\`:                      `a\\`,
	} {
		if got := plain(text, 100); got != want {
			t.Errorf("plain(%q) = %q, want %q", text, got, want)
		}
	}
}

var troublesome = rapid.StringOf(rapid.RuneFrom([]rune("````\\*_|<@>[]:\n\x00\u202e😀é a")))

func TestNoTextBreaksOutOrOverruns(t *testing.T) {
	escaped := regexp.MustCompile(`\\.`)
	rapid.Check(t, func(t *rapid.T) {
		text, limit := troublesome.Draw(t, "text"), rapid.IntRange(10, 40).Draw(t, "limit")
		line, span, block := plain(text, limit), code(text, limit), codeBlock(text, limit)
		for _, got := range []string{line, span, block} {
			if length(got) > limit || !utf8.ValidString(got) {
				t.Fatalf("%q is over %d, or is not text", got, limit)
			}
		}
		if strings.ContainsAny(escaped.ReplaceAllString(line, ""), "\\`*_|<>[]:\n") {
			t.Fatalf("%q holds markup", line)
		}
		if strings.Count(span, "`") != 2 || strings.Contains(span, "\n") || span == "``" {
			t.Fatalf("%q is not one span", span)
		}
		if inside := block[len(fenceOpen) : len(block)-len(fenceClose)]; strings.Contains(inside, "``") {
			t.Fatalf("%q can close its fence", inside)
		}
	})
}
