package discord

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
)

// logged runs a command with a reason, and checks that both reach the audit log.
func (s *scene) logged(action, command string, options ...discordtest.Option) discordtest.Message {
	s.t.Helper()
	why := "a reason to " + command
	reply := s.organise(command, append(options, reason(why))...)
	for _, act := range s.acts() {
		if act.Reason == why && act.Action == action && strings.HasPrefix(act.By, manager.Name) {
			return reply
		}
	}
	s.t.Errorf("/%s is not in the audit log as %q: %+v", command, action, s.acts())
	return reply
}

func TestActsOnUsersTakeEffectAndAreLogged(t *testing.T) {
	s := newHome(t)
	user := first.As("user")
	wantText(t, s.logged("verify", "organiser verify", user), "**first** (#1): verified by an organiser")
	s.enter(first, 100)
	s.wantOnline("first")

	s.logged("ban", "organiser ban", user)
	wantText(t, s.submit(first).Reply(), "Not submitted", "banned you")
	wantText(t, s.run(second, "show", matmul), "No time is on this board")
	s.logged("unban", "organiser unban", user)
	s.wantOnline("first")
	s.logged("revoke", "organiser revoke", user)
	s.wantOnline()

	s.logged("appoint", "organiser appoint", user)
	wantText(t, s.run(first, "organiser audit"), "**appoint** · manager", "first (\\#1)", "Reason: a reason to organiser appoint")
	s.logged("dismiss", "organiser dismiss", user)
	wantText(t, s.run(first, "organiser audit"), errNotOrganiser.Error())

	if _, err := s.Register(t.Context(), contest.UnixAccount{Realm: "local", UID: 1001}, second.ID); err != nil {
		t.Fatal(err)
	}
	wantText(t, s.logged("unregister", "organiser unregister", second.As("user")), "not verified")
	wantText(t, s.run(manager, "organiser ban", user, reason("  ")), "give a reason")
}

func TestActsOnSubmissionsTakeEffectAndAreLogged(t *testing.T) {
	s := newHome(t)
	s.StartRejudging()
	s.Score(known(first), 200)
	best := id(s.Score(known(first), 100))
	awaitBoard := func(row string) {
		t.Helper()
		s.eventually(row, func() bool { return strings.Contains(s.run(second, "show", matmul).String(), row) })
	}

	wantText(t, s.logged("disqualify", "organiser disqualify", best), "Submission 2 by **first** is disqualified")
	wantText(t, s.run(second, "show", matmul), "**first** · 200.0 µs")
	wantText(t, s.run(first, "submission", best), "**Disqualified**: a reason to organiser disqualify")
	s.logged("reinstate", "organiser reinstate", best)
	wantText(t, s.run(second, "show", matmul), "**first** · 100.0 µs")

	s.logged("rejudge", "organiser rejudge", best)
	s.Judge(s.Take(), 120)
	awaitBoard("**first** · 120.0 µs")
	wantText(t, s.logged("rejudge", "organiser rejudge", matmul), "2 submissions will be judged afresh")
	s.Judge(s.Take(), 130)
	s.Judge(s.Take(), 130)
	awaitBoard("**first** · 130.0 µs")

	why := reason("a slip")
	wantText(t, s.run(manager, "organiser rejudge", why), "give either id")
	wantText(t, s.run(manager, "organiser rejudge", why, best, matmul), "give either id")
	wantText(t, s.run(manager, "organiser disqualify", id(99), why), "there is no submission 99")
}

func TestAPauseStopsAllButOrganisers(t *testing.T) {
	s := newHome(t)
	s.logged("pause", "organiser pause")
	wantText(t, s.submit(first).Reply(), "Not submitted", "a reason to organiser pause")
	wantText(t, s.submit(manager).Reply(), "Place 1")
	wantText(t, s.organise("organiser settings"), "Intake: paused")
	s.logged("resume", "organiser resume")
	wantText(t, s.submit(first).Reply(), "in the queue")
}

func TestAnActThatIsDeliveredTwiceIsDoneOnce(t *testing.T) {
	s := newHome(t)
	before := len(s.acts())
	s.discord.Inject(discordtest.Acknowledge, discordtest.AnswerLost())
	i := s.discord.Run(manager, "organiser pause", reason("once"))
	wantText(t, i.Reply(), "paused")
	i.Redeliver()
	s.bot.Stop()
	if acts := s.acts(); len(acts) != before+1 {
		t.Errorf("the audit log has %+v", acts)
	}
}
