package discord

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
)

// newAnnouncing is a home whose announcements go to the news channel.
func newAnnouncing(t *testing.T, changes ...func(*contest.Config)) *scene {
	t.Helper()
	s := newHome(t, changes...)
	s.organise("organiser settings", discordtest.NewsChannel.As("channel"))
	return s
}

// wantNews waits until nothing is due, and checks the titles of all that followed the channel's trial message.
func (s *scene) wantNews(titles ...string) []discordtest.Message {
	s.t.Helper()
	s.discord.News(1 + len(titles))
	s.awaitAnnounced()
	news := s.discord.News(1)[1:]
	if !slices.EqualFunc(news, titles, func(m discordtest.Message, title string) bool { return m.Title() == title }) {
		s.t.Fatalf("the news are %q, want the titles %q", news, titles)
	}
	return news
}

func (s *scene) awaitAnnounced() {
	s.t.Helper()
	s.eventually("the announcements", func() bool {
		due, err := s.Announcements(s.t.Context())
		return err == nil && len(due) == 0
	})
}

func TestOnlyAChangeOfLeaderIsAnnounced(t *testing.T) {
	s := newAnnouncing(t)
	s.Score(known(first), 200)
	s.Score(known(first), 150)
	s.Score(known(second), 149.9)
	s.Score(known(third), 170)
	s.Score(known(third), 100)
	news := s.wantNews("New leader", "New leader")
	wantText(t, news[0], "**first** takes the lead on matmul", "200.0 µs")
	wantText(t, news[1], "**third** takes the lead on matmul", "100.0 µs", "Test GPU")
}

func TestALeadIsNotToldTwiceInOneChannel(t *testing.T) {
	s := newHome(t)
	s.organise("organiser settings", discordtest.Kernels.As("channel"))
	s.enter(first, 100)
	s.awaitAnnounced()
	s.enter(second, 200)
	s.bot.Stop()
	if posts := s.discord.Posts(3); len(posts) != 3 || posts[1].Title() != "New leader" || !strings.Contains(posts[2].String(), "**second**") {
		t.Errorf("the channel has %q", posts)
	}
}

func TestARoundIsAnnouncedOnceAcrossRestarts(t *testing.T) {
	s := newAnnouncing(t)
	s.Verified(known(first))
	s.OpenRound(contest.RoundSpec{Title: "Spring", Opens: "1h", Freeze: "10m", Prizes: "matmul: a mug", Beat: "250us"})
	var titles []string
	// The stand-in's nonces would hide a repeat, so the requests are counted too.
	told := func(title string) discordtest.Message {
		t.Helper()
		titles = append(titles, title)
		news := s.wantNews(titles...)
		s.restart()
		return news[len(news)-1]
	}
	s.wantNews()

	s.Clock.Advance(time.Hour)
	wantText(t, told("Spring has opened"), "`matmul`, to beat: 250.0 µs", "`matmul` 1st: a mug", "Ranks freeze: ", "Closes: ")
	s.Score(known(first), 100)
	wantText(t, told("New leader"), "Round `spring` (Spring) closes <t:")
	s.Clock.Advance(55 * time.Minute)
	told("The ranks of Spring are frozen")

	s.bot.Stop()
	s.Clock.Advance(time.Hour)
	s.HoldFinal(nil)
	s.AwaitReview("spring")
	s.restart()
	told("Spring has closed")
	s.organise("round publish", spring)
	won := told("Winners of Spring")
	wantText(t, won, "`matmul` 1st: **first** · 100.0 µs · a mug")
	wantNoText(t, won.String(), first.ID)

	standings := s.discord.Press(second, won, "Standings")
	if wantText(t, standings.Reply(), "**first** · 1.000 points"); standings.InPlace() || !standings.Reply().Private {
		t.Error("a button changed the announcement for everyone")
	}
	s.wantNews(titles...)
	if sent := s.discord.Requests(discordtest.PostMessage, 0); sent != 1+len(titles) {
		t.Errorf("%d messages were sent for %d announcements and the trial", sent, len(titles))
	}
}

func TestAnAnnouncementSurvivesAnOutageAndAStopInIt(t *testing.T) {
	s := newAnnouncing(t)
	s.discord.Inject(discordtest.PostMessage, slices.Repeat([]discordtest.Fault{discordtest.AnswerLost(), discordtest.Down()}, 50)...)
	s.Score(known(first), 100)
	s.discord.Requests(discordtest.PostMessage, 4)
	s.bot.Stop()
	s.discord.Mend(discordtest.PostMessage)
	s.restart()
	s.wantNews("New leader")
}

func TestAnnouncementsWaitForAChannelThatTakesThem(t *testing.T) {
	s := newHome(t)
	s.OpenRound(contest.RoundSpec{})
	s.awaitLog("no channel is set")
	s.Score(s.Verified(known(first)), 100)
	s.organise("round close", spring)
	s.HoldFinal(nil)
	s.AwaitReview("spring")
	s.eventually("the close to be due", func() bool {
		due, _ := s.Announcements(t.Context())
		return len(due) == 3
	})
	s.organise("round publish", spring)

	gone := discordtest.Channel{ID: "900000000000000077", Name: "gone"}
	wantText(t, s.organise("organiser settings", gone.As("channel")), "The bot could not post there", "Embed Links")
	s.awaitLog("is gone or shut")
	s.organise("organiser settings", discordtest.NewsChannel.As("channel"))
	s.awaitAnnounced()
	news := slices.DeleteFunc(s.discord.News(5), func(m discordtest.Message) bool { return m.Title() == "Announcements" })
	for i, part := range []string{"spring has opened\n", "New leader", "spring has closed", "Winners of spring"} {
		wantText(t, news[i], part)
	}
	wantNoText(t, news[0].String(), "first")
}

func TestAnAnnouncementThatDiscordRefusesHoldsUpNoOther(t *testing.T) {
	s := newAnnouncing(t)
	s.discord.Inject(discordtest.PostMessage, discordtest.Unfit())
	s.Score(known(first), 200)
	s.Score(known(second), 100)
	wantText(t, s.wantNews("New leader")[0], "**second**")
	s.awaitLog("which is dropped")
}
