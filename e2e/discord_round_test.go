package e2e

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestAWholeRoundThroughDiscord(t *testing.T) {
	t.Parallel()
	const board = "/challenges/vector-add?round=spring"
	var (
		discord, text   = discordtest.New(t), discordtest.Text
		manager         = discordtest.UserNamed("manager").With(discordtest.ManageServer)
		third, stranger = discordtest.UserNamed("third"), discordtest.UserNamed("stranger")
		club            = discordtest.Role{ID: "900000000000000010", Name: "club"}
		spring          = text("round", "spring")
	)
	c := setup{dir: t.TempDir(), discord: discord, flags: []string{"--device", "cpu"}}.small(t)
	c.env = []string{"WARPCUP_DISCORD_SERVER_ID=" + discordtest.ServerID}
	s := c.start(t)
	want(t, s.text(), "run /organiser settings")
	run := func(u discordtest.User, command string, options ...discordtest.Option) discordtest.Message {
		return discord.Run(u, command, options...).Reply()
	}
	// The kernel is the faster, the larger its block.
	send := func(u discordtest.User, command, block string) discordtest.Message {
		file := discord.Attach("kernel", "vector-add.ptx", []byte(read(t, "testdata/vector-add.ptx")))
		return outcome(discord.Run(u, command, file, text("local_size", block)))
	}
	told := 0
	wantNews := func(patterns ...string) {
		t.Helper()
		told++
		see(t, discord.News(told)[told-1], patterns...)
	}
	awaitReview := func() (m discordtest.Message) {
		eventually(func() bool {
			m = run(manager, "round review", spring)
			return !strings.Contains(m.String(), "Look again")
		})
		return m
	}

	see(t, run(manager, "organiser settings", club.As("role"), discordtest.NewsChannel.As("channel")), "Role that verifies: club")
	wantNews("^Announcements")
	see(t, run(first, "round create", text("name", "mine"), text("closes", "1h")), "only an organiser")
	see(t, run(manager, "round create", text("name", "spring"), text("closes", "1h"), text("challenges", "vector-add"),
		text("prizes", "each: =a GPU, a mug")), "^Created")
	wantNews("^spring has opened", "1st: =a GPU")

	discord.SetRoles(first, club)
	discord.SetRoles(second, club)
	see(t, send(third, "submit", "32"), "^Accepted", "In the round `spring`", "run /verify")
	wantNews("^New leader", "third", `\(modelled\)`)
	see(t, send(second, "submit", "64"), "Rank 1 of 2")
	wantNews("^New leader", "second")
	see(t, send(first, "submit", "128"), "Rank 1 of 3")
	wantNews("^New leader", "first")
	see(t, send(stranger, "submit", "256"), "Rank 1 of 4")
	wantNews("^New leader", "stranger")
	see(t, send(third, "test", "512"), "^Accepted", "A test, so it is not ranked")

	see(t, run(stranger, "show", text("challenge", "vector-add")), "(?s)stranger.*first.*second.*third", "run /verify")
	wantBoard(t, s.get(board), "first", "second")
	see(t, run(manager, "organiser verify", third.As("user")), "verified by an organiser")
	wantBoard(t, s.get(board), "first", "second", "third")
	see(t, run(second, "submission", discordtest.Number("id", 3)), "private until the round spring closes")

	// A restart in the middle repeats no announcement.
	s.stop()
	s = c.start(t)
	see(t, run(manager, "round close", spring), "^Closed")
	wantNews("^spring has closed")
	see(t, awaitReview(), "Passed over: ..stranger.*not verified", "1st: ..first", "2nd: ..second", "in the final")
	see(t, run(manager, "organiser disqualify", discordtest.Number("id", 3), text("reason", "copied from a blog")), "first.. is disqualified")
	see(t, awaitReview(), "1st: ..second", "2nd: ..third")
	see(t, run(manager, "round publish", spring), "^Published")
	wantNews("^Winners of spring", `1st: ..second.*\(modelled\) · =a GPU`, "2nd: ..third.* · a mug")

	files := run(manager, "round winners", spring).Files
	rows, err := csv.NewReader(strings.NewReader(files[0].Text)).ReadAll()
	want(t, fmt.Sprint(rows, err), `\[spring vector-add 1 '=a GPU second .* <@`+second.ID+`> verified by a Discord role\] .* third .*<nil>$`)
	want(t, s.get("/rounds/spring"), `(?s)=a GPU.*>second<`)
	see(t, run(manager, "organiser audit"), `(?s)publish winners.*disqualify.* manager.*Reason: copied from a blog`)
	see(t, run(stranger, "submission", discordtest.Number("id", 2)), "attached: report.json", "attached: submission-2.ptx")

	login := regexp.MustCompile(`(?s)(/login/\w+).*WARPCUP_TOKEN=(\w+)`).FindStringSubmatch(run(second, "login").String())
	want(t, s.get(login[1]), "second")
	history, _ := clubNight{s, c}.command(0, login[2], s.cmd.Path, "submissions", "--server", s.site)
	want(t, history, "vector-add")
	s.stop()
	if news := discord.News(told); len(news) != told || strings.Contains(s.text(), login[2]) {
		t.Errorf("the server printed a token, or announced more: %q", news[told:])
	}
}

func TestTheExampleInHelpIsAccepted(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	toolkittest.Need(t)
	discord := discordtest.New(t)
	s := setup{discord: discord, flags: []string{"--device", "cpu"}}.start(t)
	help := discord.Run(first, "help").Reply().String()
	example := regexp.MustCompile("(?s)```cpp\n(.*?)```.*local_size:(\\(.*?\\)) global_size:(\\(.*?\\)).*(// warpcup: .*?\n)").
		FindStringSubmatch(help)
	if example == nil {
		t.Fatalf("there is no example in:\n%s", help)
	}
	kernel, sizes, comment := example[1], shape(example[2], example[3]), example[4]
	const launch = `grid \(32, 128, 1\), block \(32, 8, 1\)`
	see(t, outcome(submit(discord, first, "matmul.cu", kernel, sizes...)), "^Accepted", launch)
	see(t, outcome(submit(discord, first, "matmul.cu", comment+kernel)), "^Accepted", launch)
	s.stop()
}
