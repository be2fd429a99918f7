package discord

import (
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/report"
)

func TestAVerdictOutlivesARestartAndComesOnce(t *testing.T) {
	s := newScene(t)
	i := s.submit(first)
	i.AwaitText("Place 1")
	s.restart()
	s.Finish(s.Take(), s.Accepted(100))
	i.AwaitText("Accepted")
	s.discord.Posts(1)
	s.bot.Stop()
	if owed, err := s.Replies(t.Context(), contest.Discord); err != nil || len(owed) != 0 {
		t.Errorf("still owed: %+v, %v", owed, err)
	}
}

func TestAVerdictReachedWhileTheBotWasAwayIsDelivered(t *testing.T) {
	s := newScene(t)
	i := s.submit(first)
	i.AwaitText("Place 1")
	s.bot.Stop()
	s.Finish(s.Take(), s.Accepted(100))
	s.restart()
	i.AwaitText("Accepted")
	wantText(t, s.discord.Posts(1)[0], "Personal best")
}

func TestTheMapOfAWrongAnswerIsDrawnFromTheStoredReportAfterARestart(t *testing.T) {
	s := newScene(t)
	r := s.Report(report.WrongAnswer)
	r.Map = &report.Map{Buffer: "C", Views: []report.View{{Covers: []int64{2, 3}, Cell: []int64{1, 1}, Rows: []string{"..X", "OOO"}}}}
	picture, err := plot.Map(r.Map)
	if err != nil {
		t.Fatal(err)
	}
	wantPicture := func(m discordtest.Message) {
		t.Helper()
		if m.Embeds[0].Image.URL != "attachment://map.png" || len(m.Files) != 1 || m.Files[0].Text != string(picture) {
			t.Errorf("the picture is not shown:\n%s", m)
		}
	}
	judgeWhileAway := func(wait time.Duration) *discordtest.Interaction {
		i := s.submit(first)
		i.AwaitText("Place 1")
		s.bot.Stop()
		s.Finish(s.Take(), r)
		s.discord.Advance(wait)
		s.restart()
		return i
	}
	wantPicture(judgeWhileAway(0).AwaitText("Wrong answer"))
	judgeWhileAway(16 * time.Minute)
	wantPicture(s.discord.Direct(first, 1)[0])
}

func TestAMapThatCannotBeDrawnCostsOnlyThePicture(t *testing.T) {
	s := newScene(t)
	i, r := s.submit(first), s.Report(report.WrongAnswer)
	r.Map = &report.Map{Buffer: "C", Views: []report.View{{}}}
	s.Finish(s.Take(), r)
	wantNoText(t, i.AwaitText("Wrong answer").String(), "map.png")
}

func TestAnExpiredTokenFallsBackToADirectMessage(t *testing.T) {
	s := newScene(t)
	s.submit(first).AwaitText("Place 1")
	s.discord.Advance(16 * time.Minute)
	lease := s.Take()
	lease.Progress(report.Progress{Stage: report.Compiling})
	r := s.Report(report.CompileError)
	r.Log = strings.Repeat("matmul.cu(3): error\n", 500)
	s.Finish(lease, r)
	wantText(t, s.discord.Direct(first, 1)[0], "Compile error", "attached: compiler-log.txt")
}

func TestClosedDirectMessagesFallBackToALineThatGivesNothingAway(t *testing.T) {
	s := newScene(t)
	s.discord.CloseDirect(first)
	s.submit(first).AwaitText("Place 1")
	s.discord.Advance(16 * time.Minute)
	r := s.Report(report.CompileError)
	r.Log = "my private trick"
	s.Finish(s.Take(), r)
	post := s.discord.Posts(1)[0]
	wantText(t, post, "**first**", "/submission id:1")
	wantNoText(t, post.String(), "trick", "matmul.cu", "Compile error")
}

func TestATestsVerdictIsNeverPosted(t *testing.T) {
	s := newHome(t)
	s.organise("organiser settings", discordtest.NewsChannel.As("channel"))
	s.discord.CloseDirect(second)
	test := func(u discordtest.User) *discordtest.Interaction {
		i := s.discord.Run(u, "test", s.discord.Attach("kernel", "matmul.cu", []byte(contesttest.Source)))
		i.AwaitText("in the queue")
		return i
	}
	i := test(first)
	s.Judge(s.Take(), 100)
	verdict := i.AwaitText("Accepted")
	wantText(t, verdict, "Time: 100.0 µs", "A test, so it is not ranked")
	if wantNoText(t, verdict.String(), "Rank ", "/verify"); !verdict.Private {
		t.Error("the verdict is public")
	}

	test(first)
	wantText(t, test(second).Reply(), "/submission id:3")
	s.discord.Advance(16 * time.Minute)
	s.restart()
	s.Judge(s.Take(), 90)
	s.Judge(s.Take(), 80)
	wantText(t, s.discord.Direct(first, 1)[0], "Accepted", "A test")
	s.awaitLog("Cannot send messages to this user")
	wantText(t, s.run(second, "submission", id(3)), "Accepted", "A test")
	wantText(t, s.run(first, "show", matmul), "No time is on this board yet")
	wantText(t, s.run(first, "submissions"), "100.0 µs", "· test")
	s.wantNews()
	if posts := s.discord.Posts(0); len(posts) > 0 {
		t.Errorf("the channel has %v", posts)
	}
}

func TestALateVerdictComesOnceOverSeveralRestarts(t *testing.T) {
	s := newScene(t)
	s.submit(first).AwaitText("Place 1")
	s.bot.Stop()
	s.discord.Advance(16 * time.Minute)
	s.Judge(s.Take(), 100)
	s.restart()
	s.discord.Posts(1)
	s.restart()
	s.bot.Stop()
	direct := s.discord.Direct(first, 1)
	if wantText(t, direct[0], "Accepted", "Rank 1 of 1"); len(direct) != 1 || s.discord.Requests(discordtest.PostMessage, 2) != 2 {
		t.Errorf("the author got %v, and the channel %v", direct, s.discord.Posts(1))
	}
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	const wait = 300 * time.Millisecond
	s := newScene(t)
	s.discord.Inject(discordtest.EditReply, discordtest.RateLimited(wait), discordtest.RateLimited(wait))
	s.discord.Inject(discordtest.PostMessage, discordtest.GloballyRateLimited(wait), discordtest.RateLimited(wait))
	i := s.submit(first)
	i.AwaitText("Place 1")
	s.Finish(s.Take(), s.Accepted(100))
	i.AwaitText("Accepted")
	wantText(t, s.discord.Posts(1)[0], "Personal best")
}

func TestAnOutageLosesAndDoublesNothingAndLogsNoToken(t *testing.T) {
	s := newScene(t)
	s.discord.Inject(discordtest.Acknowledge, discordtest.Down(), discordtest.AnswerLost())
	s.discord.Inject(discordtest.EditReply, discordtest.AnswerLost())
	i := s.submit(first)
	i.AwaitText("Place 1")

	s.discord.Inject(discordtest.EditReply, discordtest.Down(), discordtest.AnswerLost())
	s.discord.Inject(discordtest.PostMessage, discordtest.Down(), discordtest.AnswerLost())
	r := s.Accepted(100)
	r.Output = strings.Repeat("printed\n", 500)
	s.Finish(s.Take(), r)
	s.discord.Posts(1)
	s.bot.Stop()

	versions := i.Versions()
	if last, posts := versions[len(versions)-1], s.discord.Posts(1); last.Title() != "Accepted" || len(last.Files) != 1 || len(posts) != 1 {
		t.Errorf("there are %d announcements, and the reply is:\n%s", len(posts), last)
	}
	if !strings.Contains(s.log.String(), "a status could not be shown") {
		t.Errorf("the log is %q", s.log.String())
	}
	wantNoText(t, s.log.String(), i.Token, discordtest.Token)
}

func TestAChannelThatIsShutCostsOnlyTheAnnouncement(t *testing.T) {
	s := newScene(t)
	s.discord.Inject(discordtest.PostMessage, discordtest.Forbidden())
	i := s.submit(first)
	s.Finish(s.Take(), s.Accepted(100))
	i.AwaitText("Accepted")
	s.bot.Stop()
	owed, err := s.Replies(t.Context(), contest.Discord)
	if err != nil || len(owed) != 0 || !strings.Contains(s.log.String(), "Missing Permissions") {
		t.Errorf("still owed: %+v, %v; the log is %q", owed, err, s.log.String())
	}
}

func TestARankUnderNewRulesIsProvisionalAndNotAnnounced(t *testing.T) {
	s := newScene(t)
	s.Score(known(second), 100)
	s.ChangeMatmul("v2")
	i := s.submit(first)
	s.Judge(s.Take(), 200)
	verdict := i.Await(func(m discordtest.Message) bool { return m.Title() == "Accepted" })
	wantText(t, verdict, "**Rank 1 of 1**. These ranks are provisional")
	s.bot.Stop()
	if posts := s.discord.Posts(0); len(posts) > 0 {
		t.Errorf("it was announced: %v", posts)
	}
}
