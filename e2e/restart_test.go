package e2e

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/discord/discordtest"
)

// oneBlock is the example with all but its first block left out: a wrong answer, and a quick one.
var oneBlock = shape("(16, 16, 1)", "1")

func TestAWaitingSubmissionSurvivesAKill(t *testing.T) {
	t.Parallel()
	discord := discordtest.New(t)
	c := setup{dir: t.TempDir(), discord: discord, flags: []string{"--device", "none"}}.small(t)
	s := c.start(t)
	i := submit(discord, first, "vector-add.ptx", read(t, vectorAdd), discordtest.Text("local_size", "64"))
	see(t, i.Reply(), "Place 1 in the queue", "no device")
	s.kill()

	c.flags = []string{"--device", "cpu"}
	s = c.start(t)
	see(t, outcome(i), "^Accepted", "Rank 1 of 1", "Submission 1")
	see(t, discord.Posts(1)[0], "^Personal best")
	s.stop(i)

	c.flags = []string{"--device", "none"}
	s = c.start(t)
	want(t, discord.Run(first, "submissions").Reply().String(), "Accepted", "1 submission$")
	s.verify(first)
	want(t, s.get("/challenges/vector-add"), figures("cpu")[0], ">first<")
	s.stop()
	if posts := discord.Posts(1); len(posts) != 1 {
		t.Errorf("it was announced %d times", len(posts))
	}
}

func TestAStopDuringAJobIsNoVerdict(t *testing.T) {
	t.Parallel()
	discord := discordtest.New(t)
	c := setup{dir: t.TempDir(), discord: discord, flags: []string{"--device", "cpu"}}
	c.env = []string{"WARPCUP_MAX_WARP_INSTRUCTIONS=0", "WARPCUP_DRAIN_TIME=100ms"}
	s := c.start(t)
	endless := strings.Replace(read(t, examplePTX), "@more bra next;", "spin: bra spin;", 1)
	i := submit(discord, first, "matmul.ptx", endless, oneBlock...)
	i.AwaitText("Being judged")
	s.stop(i)

	c.env = []string{"WARPCUP_MAX_WARP_INSTRUCTIONS=10000000"}
	s = c.start(t)
	see(t, outcome(i), "^Time limit", "Submission 1")
	s.stop(i)
}

func TestTheBotResumesAndTheServerOutlivesIt(t *testing.T) {
	t.Parallel()
	discord := discordtest.New(t)
	s := setup{discord: discord, flags: []string{"--device", "none"}}.start(t)
	discord.Disconnect(discordtest.CloseUnknownError)
	want(t, discord.Run(first, "show").Reply().String(), "^Challenges")
	if logins := discord.Logins(); logins != 1 {
		t.Errorf("the bot logged in %d times, and should have resumed", logins)
	}

	discord.Disconnect(discordtest.CloseAuthenticationFailed)
	s.await("ended the bot's session.*WARPCUP_DISCORD_TOKEN")
	want(t, s.get("/healthz"), "^ok")
	s.stop()
}
