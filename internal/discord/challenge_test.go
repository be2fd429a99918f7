package discord

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

func TestEveryChallengeComesWithItsStatementAndStarter(t *testing.T) {
	s := newHome(t)
	for _, c := range s.Open() {
		m := s.run(first, "challenge", text("name", strings.ToUpper(c.Name)))
		words := strings.Fields(c.Statement)
		if whole := attached(m, "statement.md"); whole != c.Statement && !strings.HasSuffix(m.Embeds[0].Description, words[len(words)-1]) {
			t.Errorf("the statement of %s does not end in:\n%s", c.Name, m)
		}
		if attached(m, c.Name+".cu") != c.Starter || c.Starter == "" {
			t.Errorf("the starter of %s is not in:\n%s", c.Name, m)
		}
		wantText(t, m, "Ranked here at: `"+c.Ranked.String())
	}
	wantText(t, s.run(first, "challenge"), "Challenges", "`matmul`")
	s.restart(func(cfg *contest.Config) { cfg.Device = contesttest.CPU })
	wantText(t, s.run(first, "challenge", text("name", "gemm")), "Ranked here at: `m=1024,")
}

func TestAStatementIsCutBetweenBlocks(t *testing.T) {
	long := strings.Repeat("word ", statementUnits/5)
	for _, c := range []struct {
		statement, want string
		whole           bool
	}{
		{"# Title\n\nOne\nline.\n\n- an\n  item\n- another\n", "One line.\n\n- an item\n- another", true},
		{"# Title\r\n\r\nOne\r\nline.\r\n", "One line.", true},
		{"Text:\n```cuda\na;\nb;\n```\nMore.", "Text:\n```cpp\na;\nb;\n```\nMore.", true},
		{"Text.\n\n```\na;\n\n" + long + "\n```\n", "Text.", false},
		{"Text.\n\n" + long, "Text.", false},
		{long + long, "", false},
	} {
		if got, whole := statementStart(c.statement); got != c.want || whole != c.whole {
			t.Errorf("%.60q gives %.60q and %t, want %q and %t", c.statement, got, whole, c.want, c.whole)
		}
	}
}
