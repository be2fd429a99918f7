package discord

import (
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/job"
)

var (
	first   = discordtest.UserNamed("first")
	second  = discordtest.UserNamed("second")
	third   = discordtest.UserNamed("third")
	manager = discordtest.UserNamed("manager").With(discordtest.ManageServer)

	club = discordtest.Role{ID: "900000000000000010", Name: "club"}

	text   = discordtest.Text
	matmul = text("challenge", "matmul")
	spring = text("round", "spring")
)

func reason(why string) discordtest.Option { return text("reason", why) }

func id(n job.ID) discordtest.Option { return discordtest.Number("id", int64(n)) }

// scene is a bot between the stand-in and a competition in which the test is the worker.
type scene struct {
	*contesttest.Competition
	t       *testing.T
	discord *discordtest.Server
	bot     *Bot
	log     contesttest.Log
	// server is Config.Server.
	server string
}

// newStage is a scene with no bot yet. Its test runs beside the others, since much of each is waiting.
func newStage(t *testing.T, changes ...func(*contest.Config)) *scene {
	t.Helper()
	t.Parallel()
	// Each tick asks the database several times.
	changes = slices.Insert(changes, 0, func(cfg *contest.Config) { cfg.Tick = 40 * time.Millisecond })
	return &scene{t: t, discord: discordtest.New(t), Competition: contesttest.Start(t, changes...)}
}

func newScene(t *testing.T, changes ...func(*contest.Config)) *scene {
	t.Helper()
	s := newStage(t, changes...)
	s.connect()
	return s
}

// newHome is a scene whose competition has chosen its Discord server.
func newHome(t *testing.T, changes ...func(*contest.Config)) *scene {
	t.Helper()
	s := newStage(t, changes...)
	s.server = discordtest.ServerID
	s.connect()
	return s
}

func (s *scene) config() Config {
	return Config{
		Server:            s.server,
		Token:             discordtest.Token,
		APIURL:            s.discord.APIURL(),
		AttachmentOrigins: []string{s.discord.AttachmentOrigin()},
		SiteURL:           "https://cup.example.org/",
		Version:           "test",
		Pace:              10 * time.Millisecond,
		Log:               slog.New(slog.NewTextHandler(&s.log, nil)),
	}
}

// connect replaces the bot. These tests stop a bot and never close it, since
// disgo's Close reads a field without a lock, which fails them under -race.
func (s *scene) connect() {
	s.t.Helper()
	if s.bot != nil {
		s.bot.Stop()
	}
	var err error
	if s.bot, err = Connect(s.t.Context(), s.config(), s.Contest); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(s.bot.Stop)
}

func (s *scene) restart(changes ...func(*contest.Config)) {
	s.t.Helper()
	s.bot.Stop()
	s.Restart(changes...)
	s.connect()
}

func (s *scene) submit(u discordtest.User, options ...discordtest.Option) *discordtest.Interaction {
	s.t.Helper()
	return s.discord.Run(u, "submit", append(options, s.discord.Attach("kernel", "matmul.cu", []byte(contesttest.Source)))...)
}

// run returns the first reply to a command.
func (s *scene) run(u discordtest.User, command string, options ...discordtest.Option) discordtest.Message {
	s.t.Helper()
	return s.discord.Run(u, command, options...).Reply()
}

// organise runs a command as a manager, and ends the test if it is refused.
func (s *scene) organise(command string, options ...discordtest.Option) discordtest.Message {
	s.t.Helper()
	reply := s.run(manager, command, options...)
	if reply.Title() == failure {
		s.t.Fatalf("/%s: %s\n%s", command, reply, &s.log)
	}
	return reply
}

// enter submits through Discord, and returns the verdict on an entry that takes so long.
func (s *scene) enter(u discordtest.User, us float64, options ...discordtest.Option) discordtest.Message {
	s.t.Helper()
	i := s.submit(u, options...)
	i.AwaitText("in the queue")
	lease := s.Take()
	r := s.Accepted(us)
	r.Challenge, r.ChallengeVersion = lease.Job().Challenge.Name, lease.Job().Challenge.Version
	s.Finish(lease, r)
	return i.AwaitText("Accepted")
}

// eventually waits for what the bot does in the background.
func (s *scene) eventually(what string, holds func() bool) {
	s.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(2*time.Millisecond + time.Since(start)/8) {
		if time.Since(start) > 2*time.Minute {
			s.t.Fatalf("gave up waiting for %s\n%s", what, &s.log)
		}
	}
}

func (s *scene) awaitLog(words string) {
	s.t.Helper()
	s.eventually(words, func() bool { return strings.Contains(s.log.String(), words) })
}

// attached returns the text of a message's file, or "".
func attached(m discordtest.Message, name string) string {
	for _, f := range m.Files {
		if f.Name == name {
			return f.Text
		}
	}
	return ""
}

func known(u discordtest.User) contest.Identity {
	return contest.Identity{Provider: contest.Discord, Subject: u.ID, Name: u.Name}
}

func wantText(t *testing.T, m discordtest.Message, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(m.String(), part) {
			t.Errorf("%q is missing from:\n%s", part, m)
		}
	}
}

func wantNoText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

func TestInviteLinkNamesTheApplication(t *testing.T) {
	want := "client_id=" + discordtest.ApplicationID + "&scope=bot+applications.commands&permissions=274877959168"
	if got := newScene(t).bot.InviteURL(); !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want it to end in %s", got, want)
	}
}

func TestConnectSaysWhatIsWrong(t *testing.T) {
	s := newStage(t)
	for _, c := range []struct {
		spoil func(*Config)
		want  string
	}{
		{func(cfg *Config) { cfg.Token = "not.the.secret" }, "Reset Token"},
		{func(cfg *Config) { cfg.Token = "two\nsecret" }, "Reset Token"},
		{func(cfg *Config) { cfg.AttachmentOrigins = []string{"ftp://files"} }, "WARPCUP_DISCORD_ATTACHMENT_HOSTS"},
		{func(cfg *Config) { cfg.Server = "My club" }, "WARPCUP_DISCORD_SERVER_ID is not a server's id"},
		{func(*Config) { s.discord.SetLoginsLeft(3) }, "only 3 of its daily logins"},
	} {
		cfg := s.config()
		c.spoil(&cfg)
		_, err := Connect(t.Context(), cfg, s.Contest)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Fatalf("got %v, want %q", err, c.want)
		}
		wantNoText(t, err.Error(), "secret\n", "the.secret", discordtest.Token)
	}
}
