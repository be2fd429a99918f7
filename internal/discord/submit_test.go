package discord

import (
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

func TestSubmitGoesFromQueueToVerdictInPrivate(t *testing.T) {
	s := newScene(t)
	s.Enter(known(second))
	i := s.submit(first)
	i.AwaitText("Place 2 in the queue")
	s.Finish(s.Take(), s.Accepted(100))
	i.AwaitText("Place 1 in the queue")
	lease := s.Take()
	lease.Progress(report.Progress{Stage: report.Compiling})
	i.AwaitText("Being judged: compiling")
	s.Finish(lease, s.Accepted(250))

	verdict := i.AwaitText("Accepted")
	wantText(t, verdict, "`matmul.cu`", "Time: 250.0 µs", "Rate: 8.00 TFLOP/s", "20.0 % of cuBLAS", "Rank 2 of 2", "personal best")
	if versions := i.Versions(); !versions[0].Thinking || !verdict.Private {
		t.Errorf("the reply began as %+v and ended as %+v", versions[0], verdict)
	}
	post := s.discord.Posts(1)[0]
	wantText(t, post, "Personal best", "**first** is rank 2 of 2 on matmul", "250.0 µs · 8.00 TFLOP/s · 20.0 % of cuBLAS")
	if want := "https://cup.example.org/challenges/matmul"; post.Embeds[0].URL != want {
		t.Errorf("it links to %s, want %s", post.Embeds[0].URL, want)
	}
}

func TestACopyIsToldOfItsKeptTimeAndItsTie(t *testing.T) {
	s := newScene(t)
	original, copied := s.Accepted(100), s.Accepted(90)
	original.File, original.Fingerprint, copied.Fingerprint = "secret.cu", "code", "code"
	s.Enter(known(second))
	s.Finish(s.Take(), original)
	i := s.submit(first)
	s.Finish(s.Take(), copied)

	verdict := i.AwaitText("Accepted")
	wantText(t, verdict, "**Rank 1 of 2** (tied with 1 other), a personal best", "Time: 100.0 µs", "kept from an earlier submission")
	wantNoText(t, verdict.String(), "second", "secret", "90.0")
	wantText(t, s.discord.Posts(1)[0], "**first** is rank 1 of 2 (tied with 1 other) on matmul", "100.0 µs")
}

func TestOnlyAPersonalBestIsAnnounced(t *testing.T) {
	s := newScene(t)
	s.Score(known(first), 100)
	slower := s.submit(first)
	s.Finish(s.Take(), s.Accepted(200))
	wantText(t, slower.AwaitText("Accepted"), "Rank 1 of 1", "your best of 100.0 µs (submission 1)")
	wrong := s.submit(first)
	s.Finish(s.Take(), s.Report(report.WrongAnswer))
	wrong.AwaitText("Wrong answer")
	s.bot.Stop()
	if posts := s.discord.Posts(0); len(posts) != 0 {
		t.Errorf("announced %v", posts)
	}
}

func TestEveryOptionReachesTheJob(t *testing.T) {
	s := newScene(t)
	s.submit(first,
		discordtest.Text("name", "fast"), discordtest.Text("local_size", "32x8"), discordtest.Text("global_size", "(M/32, N/8)"),
		discordtest.Text("challenge", "MatMul"), discordtest.Text("shared_bytes", "2*4096"),
		discordtest.Switch("transpose_a", false), discordtest.Switch("transpose_b", true))
	want := entry.Options{
		Challenge: "matmul", Name: "fast", Block: "32x8", Grid: "(M/32, N/8)", Shared: "2*4096", TransposeA: new(false), TransposeB: new(true),
	}
	if got := s.Take().Job().Entry; !reflect.DeepEqual(got.Options, want) || got.Source != contesttest.Source {
		t.Errorf("got %+v, want the options %+v", got, want)
	}
}

func TestADuplicateInteractionMakesOneSubmission(t *testing.T) {
	s := newScene(t)
	i := s.submit(first)
	i.Redeliver()
	s.Finish(s.Take(), s.Accepted(100))
	i.AwaitText("Accepted")
	s.bot.Stop()
	h, err := s.History(t.Context(), known(first), "", contest.Page{})
	if posts := s.discord.Posts(1); err != nil || h.Page.Total != 1 || len(posts) != 1 {
		t.Errorf("there are %d submissions (%v) and %d announcements", h.Page.Total, err, len(posts))
	}
}

func TestALimitRefusesByName(t *testing.T) {
	s := newScene(t, func(cfg *contest.Config) { cfg.Limits.Waiting = 1 })
	s.submit(first).AwaitText("Place 1")
	wantText(t, s.submit(first).Reply(), "Not submitted", "WARPCUP_MAX_WAITING")
}

func TestAFailureOfOursIsOwnedAndTriedAgain(t *testing.T) {
	s := newScene(t, func(cfg *contest.Config) { cfg.Retry.Tries = 2 })
	i := s.submit(first)
	s.Fail(s.Take(), "open /var/secret: no space")
	wantText(t, i.AwaitText("tried again"), "The fault is ours")
	s.Fail(s.Take(), "open /var/secret: no space")
	wantNoText(t, i.AwaitText("set aside for an organiser").String(), "secret")
	if _, err := s.Appoint(t.Context(), contesttest.Organiser, s.User(known(second)).ID, ""); err != nil {
		t.Fatal(err)
	}
	wantText(t, s.discord.Run(second, "status").Reply(), "1 set aside", "rejudge or disqualify: 1")
	wantNoText(t, s.discord.Run(first, "status").Reply().String(), "rejudge")

	if err := s.RejudgeSubmission(t.Context(), contesttest.Organiser, 1, "mended"); err != nil {
		t.Fatal(err)
	}
	s.Finish(s.Take(), s.Accepted(100))
	i.AwaitText("Accepted")
}

func TestDownloadsAreBoundedAndStayOnAllowedHosts(t *testing.T) {
	s := newScene(t, func(cfg *contest.Config) { cfg.Limits.SourceBytes = 1 << 10 })
	never := func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }
	elsewhere := httptest.NewServer(http.HandlerFunc(never))
	defer elsewhere.Close()
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write([]byte(strings.Repeat("// more\n", 512)))
		}
	}
	circular := func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.String(), http.StatusFound) }
	for _, c := range []struct {
		size  int
		serve http.HandlerFunc
		want  string
	}{
		{1<<10 + 1, never, "WARPCUP_MAX_SOURCE_BYTES"},
		{10, endless, "WARPCUP_MAX_SOURCE_BYTES"},
		{10, http.NotFound, "send the command again"},
		{10, circular, "send the command again"},
		{10, http.RedirectHandler(elsewhere.URL, http.StatusFound).ServeHTTP, "WARPCUP_DISCORD_ATTACHMENT_HOSTS"},
	} {
		wantText(t, s.discord.Run(first, "submit", s.discord.AttachServed("kernel", "a.cu", c.size, c.serve)).Reply(), "Not submitted", c.want)
	}
	if _, err := s.bot.downloader.fetch(t.Context(), elsewhere.URL+"/a.cu", 10); err == nil {
		t.Error("a host that is not listed was allowed")
	}
	wantNoText(t, s.log.String(), "hm=")
}

func TestASlowDownloadHoldsUpNobody(t *testing.T) {
	s := newScene(t)
	release := make(chan struct{})
	slow := s.discord.Run(first, "submit", s.discord.AttachServed("kernel", "matmul.cu", 10, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			_, _ = w.Write([]byte(contesttest.Source))
		case <-r.Context().Done():
		}
	}))
	slow.AwaitText("thinking")
	s.submit(second).AwaitText("Place 1")
	close(release)
	slow.AwaitText("Place 2")
}

func TestAPanicIsOwnedAndTheBotGoesOn(t *testing.T) {
	s := newScene(t)
	s.bot.mu.Lock()
	s.bot.downloader = nil
	s.bot.mu.Unlock()
	wantText(t, s.submit(first).Reply(), "Not submitted", "The fault is ours")
	wantText(t, s.discord.Run(first, "show").Reply(), "Challenges")
	if !strings.Contains(s.log.String(), "panic: ") {
		t.Errorf("the log is %q", s.log.String())
	}
}

func TestAFailingDatabaseIsOwned(t *testing.T) {
	s := newScene(t)
	s.Stop()
	for _, command := range []string{"show", "verify", "organiser settings"} {
		reply := s.discord.Run(discordtest.Owner, command).Reply()
		if wantText(t, reply, "The fault is ours"); !reply.Private {
			t.Errorf("/%s failed in public", command)
		}
	}
	if got := s.discord.Complete(first, "show", "challenge", ""); len(got) > 0 {
		t.Errorf("it suggests %v", got)
	}
}

func TestAStopDuringADownloadIsExplained(t *testing.T) {
	s := newScene(t)
	asked := make(chan struct{})
	i := s.discord.Run(first, "submit", s.discord.AttachServed("kernel", "matmul.cu", 10, func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
	}))
	<-asked
	s.bot.Stop()
	if got := i.Reply().String(); !strings.Contains(got, "the server stopped before it had your file") {
		t.Errorf("got %s", got)
	}
}
