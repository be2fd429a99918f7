package discord

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/report"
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

// The stand-in checks every length, so each message that arrives is within Discord's limits.
func TestTheWorstTextFitsEveryMessage(t *testing.T) {
	for _, unit := range []string{"😀", "`", "*", "@everyone ```\n"} {
		long := strings.Repeat(unit, 20000)
		s := newScene(t, func(cfg *contest.Config) { cfg.Device.Name = long[:2000] })
		user := discordtest.UserNamed(long[:128])
		file := s.discord.Attach("kernel", long[:400]+".cu", []byte(contesttest.Source))
		for n := range pageSize + 1 {
			for _, who := range []discordtest.User{discordtest.UserNamed(long[:132+4*n]), user} {
				request := contesttest.Request(known(who))
				request.File = long[:400] + ".cu"
				if _, err := s.Submit(t.Context(), request); err != nil {
					t.Fatal(err)
				}
				s.Finish(s.Take(), s.Accepted(200))
			}
		}

		i := s.discord.Run(user, "submit", file)
		r := s.Accepted(100)
		r.File, r.Log, r.Output, r.Size = long[:400], long, long, long
		r.Launch = &report.Launch{Kernel: long}
		r.Findings = []report.Finding{report.Warningf(report.KindCompile, 1, "%s", long)}
		s.Finish(s.Take(), r)
		verdict := i.AwaitText("Accepted")
		if len(verdict.Files) != 3 || verdict.Files[1].Text != long || strings.Count(verdict.Embeds[0].Description, "```") != 6 {
			t.Errorf("want three whole blocks and three files in:\n%s", verdict)
		}
		wantText(t, s.discord.Posts(1)[0], "Personal best")
		wantText(t, s.discord.Run(user, "show", matmul).Reply(), "Page 1 of 2")
		wantText(t, s.discord.Run(user, "submissions").Reply(), "Page 1 of 2")

		comment := "// warpcup: block=" + strings.ReplaceAll(long, "\n", "") + "\n"
		wantText(t, s.discord.Run(user, "submit", s.discord.Attach("kernel", "a.cu", []byte(comment))).Reply(), "Not submitted")
	}
}
