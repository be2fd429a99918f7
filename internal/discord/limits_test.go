package discord

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/report"
)

// filled repeats unit up to so many characters.
func filled(unit string, characters int) string {
	runes := []rune(unit)
	return strings.Repeat(unit, characters/len(runes)) + string(runes[:characters%len(runes)])
}

// inert matches what Discord shows as it is: code, and escaped characters.
var inert = regexp.MustCompile("(?s)\\\\.|```.*?```|`[^`]*`")

// wantInert checks the parts in which Discord reads markup for that of hostileText.
func wantInert(t *testing.T, m discordtest.Message) {
	t.Helper()
	for _, e := range m.Embeds {
		parts := []string{e.Title, e.Description}
		for _, f := range e.Fields {
			parts = append(parts, f.Name, f.Value)
		}
		for _, part := range parts {
			wantNoText(t, inert.ReplaceAllString(part, " "), "@here", "<@", "||", "](", "__", "`")
		}
	}
}

const hostileText = "@here<@1>||[a](b)__`"

// The stand-in checks every length, and that no message can ping.
func TestAWholeRoundOfTheWorstTextFitsAndStaysText(t *testing.T) {
	t.Parallel()
	statement, starter := filled("A line.\n\n", 3<<20), filled("😀", 3<<20)
	for name, unit := range map[string]string{"markup": hostileText, "escapes": "*", "pairs": "😀"} {
		t.Run(name, func(t *testing.T) {
			var names []string
			s := newAnnouncing(t, func(cfg *contest.Config) {
				c, long := *cfg.Catalog.Find("matmul"), filled(unit, 5000)
				c.Title, c.Summary, c.Statement, c.Starter = long, long, statement, starter
				cfg.Catalog, cfg.Device.Name = challenge.Catalog{}, filled(unit, 256)
				cfg.Device.Kind = report.CPU
				for i := range pageSize + 1 {
					c.Name = fmt.Sprintf("c%02d%s", i, filled("_", 37))
					cfg.Catalog, names = append(cfg.Catalog, new(c)), append(names, c.Name)
				}
				cfg.Catalog = append(cfg.Catalog, &challenge.Challenge{Name: challenge.Default})
			})
			wholeRound(s, unit, names)
		})
	}
}

func wholeRound(s *scene, unit string, challenges []string) {
	t, title, why := s.t, filled(unit, contest.MaxTitleLength), reason(filled(unit, contest.MaxReasonLength))
	name, one := filled("r_", contest.MaxNameLength), text("challenge", challenges[0])
	round := text("round", name)
	// read follows a message to its last page.
	read := func(u discordtest.User, m discordtest.Message) {
		t.Helper()
		for wantInert(t, m); strings.Contains(m.String(), "[ Next ]"); wantInert(t, m) {
			m = s.discord.Press(u, m, "Next").Reply()
		}
		wantNoText(t, m.String(), failure)
	}
	organise := func(command string, options ...discordtest.Option) {
		t.Helper()
		read(manager, s.organise(command, options...))
	}

	organise("organiser settings", discordtest.Role{ID: club.ID, Name: filled(unit, 100)}.As("role"), text("register", filled(unit, 200)))
	organise("round create", text("name", name), text("title", title), text("closes", "1h"), text("freeze", "10m"),
		text("challenges", strings.Join(challenges, ",")), text("beat", challenges[0]+"=1000s"),
		text("prizes", "each: "+strings.Repeat(title+",", contest.MaxPlaces-1)+title))
	var users []discordtest.User
	for i := range pageSize + 2 {
		u := discordtest.UserNamed(fmt.Sprint(i))
		u.Name = filled(unit, contest.MaxNameLength)
		users = append(users, u)
		// Two tie on every challenge, and all on the first.
		entered := challenges
		if i >= 2 {
			entered = challenges[:1]
		}
		for _, c := range entered {
			request := contesttest.Request(known(u))
			request.File, request.Options.Challenge = filled(unit, 100)+".cu", c
			if _, err := s.Submit(t.Context(), request); err != nil {
				t.Fatal(err)
			}
			r := s.Accepted(123456)
			r.ChallengeVersion, r.Flagged = s.Config.Catalog[0].Version, true
			s.Finish(s.Take(), r)
		}
		if i > 0 {
			s.Verified(known(u))
		}
	}
	caller := users[0]
	s.Clock.Advance(55 * time.Minute)
	for _, options := range [][]discordtest.Option{nil, {one}, {round}} {
		read(caller, s.run(caller, "show", options...))
	}
	read(caller, s.run(caller, "submissions", one))
	read(caller, s.run(caller, "verify"))
	read(caller, s.run(caller, "challenge", text("name", challenges[0])))
	s.discord.Complete(caller, "show", "round", filled(unit, 100))
	s.discord.Complete(caller, "show", "round", "")
	for _, option := range []string{"round", "challenge"} {
		wantInert(t, s.run(caller, "show", text(option, filled(unit, maxOptionLength))))
	}

	organise("organiser pause", why)
	organise("organiser settings")
	wantInert(t, s.submit(caller, one).Reply())
	organise("organiser disqualify", id(1), why)
	organise("organiser revoke", caller.As("user"), why)
	read(caller, s.run(caller, "submission", id(1)))
	organise("round close", round, why)
	for range challenges {
		s.HoldFinal(nil)
	}
	s.AwaitReview(name)
	organise("round review", round)
	organise("round publish", round, why)
	organise("round winners", round)
	organise("round show")
	organise("organiser audit")

	s.awaitAnnounced()
	news := s.discord.News(1)
	for _, m := range news {
		read(caller, m)
	}
	wantText(t, news[len(news)-1], "Winners of ")
}

func TestTheWorstTextFitsEveryMessage(t *testing.T) {
	t.Parallel()
	for name, unit := range map[string]string{"pairs": "😀", "backticks": "`", "escapes": "*", "fences": "@everyone ```\n"} {
		// Even one field of it is over the 6000 units of a whole message.
		t.Run(name, func(t *testing.T) { worstMessages(t, filled(unit, 7000)) })
	}
}

func worstMessages(t *testing.T, long string) {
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

	comment := "// warpcup: block=q" + strings.ReplaceAll(long, "\n", "") + "q\n"
	wantText(t, s.discord.Run(user, "submit", s.discord.Attach("kernel", "a.cu", []byte(comment))).Reply(), "Not submitted")
}

func TestTheFullestReportFitsAMessage(t *testing.T) {
	s := newHome(t)
	s.OpenRound(contest.RoundSpec{Name: filled("r", contest.MaxNameLength)})
	longest := contesttest.Source + "//" + filled("x", int(s.MaxSourceBytes())-len(contesttest.Source)-3) + "\n"
	for n, bytes := range []int{1 << 14, maxFileUnits} {
		long, source := filled("*", 1<<14), []string{longest, contesttest.Source}[n]
		r := s.Accepted(100)
		r.Fingerprint, r.PTX = "the same code", filled("x", bytes)
		r.Log, r.Output, r.Size, r.Driver, r.Baseline.Name, r.Tested = long, long, long, long, long, []string{long}
		r.Launch, r.Findings = &report.Launch{Kernel: long}, []report.Finding{report.Warningf(report.KindCompile, 1, "%s", long)}
		u := discordtest.UserNamed(filled("*", contest.MaxNameLength-n))
		i := s.discord.Run(u, "submit", s.discord.Attach("kernel", filled("😀", 100)+".cu", []byte(source)))
		s.Finish(s.Take(), r)
		i.AwaitText("Accepted")

		submission := discordtest.Number("id", int64(n+1))
		s.organise("organiser disqualify", submission, reason(filled("😀", contest.MaxReasonLength)))
		m := s.run(u, "submission", submission)
		if attached(m, fmt.Sprintf("submission-%d.cu", n+1)) != source || attached(m, "compiler-log.txt") != long {
			t.Errorf("a file is cut short in:\n%s", m)
		}
		if bytes == maxFileUnits {
			wantText(t, m, "too large to attach")
		} else if !json.Valid([]byte(attached(m, "report.json"))) {
			t.Errorf("the report is not JSON in:\n%s", m)
		}
	}
}
