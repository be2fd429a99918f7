package discord

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
)

// standing is what a caller is to the competition.
type standing int

const (
	outsider standing = iota
	contestant
	organiser
)

var (
	appointed = discordtest.UserNamed("appointed")
	banned    = discordtest.UserNamed("banned")
)

var callers = map[string]struct {
	discordtest.User
	standing
}{
	"a member":                         {first, contestant},
	"a verified member":                {second, contestant},
	"a moderator":                      {discordtest.UserNamed("moderator").With(discordtest.ManageMessages), contestant},
	"a banned organiser":               {banned, contestant},
	"a manager":                        {manager, organiser},
	"an administrator":                 {discordtest.UserNamed("administrator").With(discordtest.Administrator), organiser},
	"an appointed member":              {appointed, organiser},
	"another server's administrator":   {first.With(discordtest.Administrator).In(discordtest.Abroad), outsider},
	"the owner in another server":      {discordtest.Owner.In(discordtest.Abroad), outsider},
	"an organiser in a direct message": {appointed.In(discordtest.DirectMessage), outsider},
	"an organiser in another server":   {appointed.In(discordtest.Abroad), outsider},
}

// access is one command's row: who may run it, with which options, and a part of what they then get.
type access struct {
	least   standing
	options []discordtest.Option
	answer  string
}

func accessTable(s *scene) map[string]access {
	with := func(options ...discordtest.Option) []discordtest.Option { return options }
	why, target := reason("a reason"), discordtest.UserNamed("target").As("user")
	// An entry that is refused for its content has passed the check of its sender.
	empty, absent := s.discord.Attach("kernel", "empty.cu", nil), text("round", "absent")
	const noRound = `there is no round "absent"`
	return map[string]access{
		"submit":      {contestant, with(empty), "empty"},
		"test":        {contestant, with(empty), "empty"},
		"profile":     {contestant, with(id(99)), "no submission 99"},
		"show":        {contestant, nil, "Challenges"},
		"challenge":   {contestant, with(text("name", "matmul")), "matmul.cu"},
		"submissions": {contestant, nil, "Your submissions"},
		"submission":  {contestant, with(id(1)), "Accepted"},
		"status":      {contestant, nil, "being judged"},
		"verify":      {contestant, nil, "erified"},
		"login":       {contestant, nil, "WARPCUP_TOKEN"},
		"help":        {contestant, nil, "How to submit"},

		"organiser verify":     {organiser, with(target), "Done"},
		"organiser revoke":     {organiser, with(target, why), "Done"},
		"organiser unregister": {organiser, with(target, why), "Done"},
		"organiser ban":        {organiser, with(target, why), "Done"},
		"organiser unban":      {organiser, with(target, why), "Done"},
		"organiser appoint":    {organiser, with(target), "Done"},
		"organiser dismiss":    {organiser, with(target), "Done"},
		"organiser disqualify": {organiser, with(id(2), why), "is disqualified"},
		"organiser reinstate":  {organiser, with(id(1), why), "is not disqualified"},
		"organiser rejudge":    {organiser, with(id(2), why), "judged afresh"},
		"organiser pause":      {organiser, with(why), "paused"},
		"organiser resume":     {organiser, nil, "Intake is open"},
		"organiser settings":   {organiser, with(text("register", "/shared/register")), "/shared/register"},
		"organiser audit":      {organiser, nil, "Audit log"},

		"round create":    {organiser, with(text("name", "spring"), text("closes", "1h"), text("challenges", "scan")), "spring"},
		"round edit":      {organiser, with(absent, text("title", "Spring")), noRound},
		"round show":      {organiser, nil, "Rounds"},
		"round close":     {organiser, with(absent), noRound},
		"round review":    {organiser, with(absent), noRound},
		"round remeasure": {organiser, with(absent, why), noRound},
		"round publish":   {organiser, with(absent), noRound},
		"round retract":   {organiser, with(absent, why), noRound},
		"round delete":    {organiser, with(absent, why), noRound},
		"round winners":   {organiser, with(absent), noRound},
	}
}

func TestEveryCommandAgainstEveryRole(t *testing.T) {
	s := newHome(t)
	s.Score(s.Verified(known(second)), 100)
	s.Score(known(second), 200)
	s.organise("organiser appoint", appointed.As("user"))
	s.organise("organiser appoint", banned.As("user"))
	s.organise("organiser ban", banned.As("user"), reason("a reason"))

	table, registered := accessTable(s), s.discord.Commands()
	names := slices.Sorted(maps.Keys(registered))
	if rows := slices.Sorted(maps.Keys(table)); !slices.Equal(rows, names) {
		t.Fatalf("the bot has the commands\n%q, and the table the rows\n%q", names, rows)
	}
	for _, name := range names {
		row := table[name]
		if hidden := registered[name] == discordtest.ManageServer; hidden != (row.least == organiser) {
			t.Errorf("/%s declares the permissions %d", name, registered[name])
		}
		for who, caller := range callers {
			want, acts := row.answer, len(s.acts())
			if caller.standing == outsider {
				want = errAbroad.Error()
			} else if caller.standing < row.least {
				want = errNotOrganiser.Error()
			}
			reply, allowed := s.run(caller.User, name, row.options...), caller.standing >= row.least
			if !strings.Contains(reply.String(), want) || reply.Private == (name == "show" && allowed) {
				t.Errorf("/%s by %s should say %q; private is %t, and it says:\n%s", name, who, want, reply.Private, reply)
			}
			if !allowed && len(s.acts()) != acts {
				t.Errorf("/%s by %s was refused, and yet did %+v", name, who, s.acts()[0])
			}
		}
	}
}

func TestButtonsAskAgainWhoPresses(t *testing.T) {
	s := newHome(t)
	for range auditPageSize {
		s.organise("organiser resume", reason("for organisers' eyes"))
	}
	log := s.organise("organiser audit")
	wantText(t, s.discord.Press(manager, log, "Next").Reply(), "Page 2 of 2")
	s.OpenRound(contest.RoundSpec{})
	s.Enter(known(first))
	s.organise("round close", spring)
	review := s.organise("round review", spring)

	for _, u := range []discordtest.User{manager.With(0), first, manager.In(discordtest.Abroad)} {
		for label, m := range map[string]discordtest.Message{"Next": log, "Look again": review} {
			reply := s.discord.Press(u, m, label).Reply()
			if wantText(t, reply, failure); !reply.Private {
				t.Errorf("%s was refused in public", label)
			}
		}
	}
}

func TestOnlyTheApplicationsOwnerChoosesTheServer(t *testing.T) {
	s := newScene(t)
	for _, u := range []discordtest.User{manager, manager.In(discordtest.Abroad), discordtest.Owner.With(0)} {
		wantText(t, s.run(u, "organiser pause", reason("mine now")), errNoHome.Error())
	}
	wantText(t, s.run(first.In(discordtest.Abroad), "show"), "Challenges")

	wantText(t, s.run(discordtest.Owner, "organiser settings"), "Server: this one, `"+discordtest.ServerID, "Intake: open")
	wantText(t, s.run(manager, "organiser resume"), "Done")
	wantText(t, s.run(discordtest.Owner.In(discordtest.Abroad), "organiser settings"), errAbroad.Error())
	if got := s.discord.Complete(first.In(discordtest.Abroad), "show", "challenge", ""); len(got) > 0 {
		t.Errorf("another server is offered %v", got)
	}
}

func TestAnotherServerInTheSettingEndsTheRoleAndTheChannel(t *testing.T) {
	s := newHome(t)
	s.discord.SetRoles(first, club)
	s.organise("organiser settings", club.As("role"), discordtest.NewsChannel.As("channel"))
	wantText(t, s.run(first, "verify"), "by a Discord role")
	s.restart()
	wantText(t, s.organise("organiser settings"), "Role that verifies: club", "<#"+discordtest.NewsChannel.ID+">")

	s.server = " 900000000000000099\r\n"
	s.restart()
	settings, err := s.Settings(t.Context())
	if err != nil || settings.Discord != (contest.DiscordSettings{Server: "900000000000000099"}) || s.User(known(first)).Verified() {
		t.Errorf("the settings are %+v, %v, and the role's holder is %s", settings.Discord, err, s.User(known(first)).Standing())
	}
	wantText(t, s.run(manager, "organiser settings"), errAbroad.Error())
}

// acts returns the audit log, newest first.
func (s *scene) acts() []contest.Act {
	s.t.Helper()
	log, err := s.AuditLog(s.t.Context(), contesttest.Organiser, contest.Page{Size: 100})
	if err != nil || log.Page.Last() > 1 {
		s.t.Fatalf("the audit log has %d pages: %v", log.Page.Last(), err)
	}
	return log.Rows
}
