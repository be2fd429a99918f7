package contest_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

const firstID, secondID = "175928847299117063", "275928847299117063"

var (
	organiser = contesttest.Organiser
	anonymous = contest.Identity{}
	login     = contest.UnixAccount{Realm: "local", UID: 1001, Name: "s1001"}
)

func discordUser(id, name string) contest.Identity {
	return contest.Identity{Provider: contest.Discord, Subject: id, Name: name, Member: true}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must takes a call's results whole, and so cannot be given the test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func wantError[E error](t *testing.T, err error, text string) {
	t.Helper()
	if _, ok := errors.AsType[E](err); !ok || !strings.Contains(err.Error(), text) {
		t.Errorf("got %T %v, want %T that says %q", err, err, *new(E), text)
	}
}

// seenBy returns matmul's board as the caller is shown it.
func seenBy(t *testing.T, c *contesttest.Competition, caller contest.Identity, round string) contest.Standings {
	t.Helper()
	q := contest.StandingsQuery{Challenge: "matmul", Round: round, Caller: caller, Page: contest.Page{Size: 100}}
	return must(c.Standings(t.Context(), q))
}

func TestOnlyVerifiedUsersAreOnline(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.Score(c.Verified(first), 100)
	id := c.Score(second, 200)
	c.Score(c.Verified(third), 300)
	wantRows(t, seenBy(t, c, first, ""), "1 first 100 #1", "2 second 200 #2", "3 third 300 #3")
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 100 #1", "2 third 300 #3")
	wantRows(t, seenBy(t, c, c.User(first).Identity(), ""), "1 first 100 #1", "2 third 300 #3")
	wantError[contest.Missing](t, errOf(c.Details(t.Context(), anonymous, id)), "no submission")
	wantError[contest.Missing](t, errOf(c.Profile(t.Context(), anonymous, c.User(second).ID)), "no user")

	own := seenBy(t, c, c.User(second).Identity(), "")
	wantRows(t, own, "1 first 100 #1", "– second 200 #2", "2 third 300 #3")
	if own.Own.ID != id || own.Contestants != 2 || !strings.Contains(own.Unverified, "ask an organiser") {
		t.Errorf("the unverified user is shown %+v of %d, and %q", own.Own, own.Contestants, own.Unverified)
	}
	c.Verified(second)
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 100 #1", "2 second 200 #2", "3 third 300 #3")
}

func TestRegisterWorksBeforeAndAfterASubmission(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	must(c.Register(t.Context(), login, firstID))
	c.Score(discordUser(firstID, "first"), 100)
	c.Score(discordUser(secondID, "second"), 200)
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 100 #1")
	must(c.Register(t.Context(), contest.UnixAccount{Realm: "other", UID: login.UID}, " <@"+secondID+">\n"))
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 100 #1", "2 second 200 #2")
}

func TestOneAccountBindsOneIDAndTheReverse(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	one, two := discordUser(firstID, "first"), discordUser(secondID, "second")
	must(c.Register(t.Context(), login, secondID))
	if message := must(c.Register(t.Context(), login, firstID)); !strings.Contains(message, "place of "+secondID) {
		t.Errorf("the correction says %q", message)
	}
	if !c.User(one).Verified() || c.User(two).Verified() {
		t.Errorf("the users are %+v and %+v", c.User(one), c.User(two))
	}
	other := contest.UnixAccount{Realm: "local", UID: 1002}
	wantRefusal(t, errOf(c.Register(t.Context(), other, firstID)), "another account")
	must(c.Unregister(t.Context(), organiser, c.User(one).ID, "not theirs"))
	must(c.Register(t.Context(), other, firstID))
}

func TestAMalformedIDGetsTheSteps(t *testing.T) {
	for _, text := range []string{
		"", "first", "first#1234", "12345", "1.75929E+17", "0175928847299117063", "17592884729911706300", "+" + firstID,
	} {
		wantRefusal(t, errOf(contest.ParseDiscordID(text)), "Settings, then Advanced, and turn on Developer Mode")
	}
}

func TestARevokedUserCannotVerifyThemselves(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	user := discordUser(firstID, "first")
	check(t, c.SetDiscord(t.Context(), organiser, func(d *contest.DiscordSettings) { d.Role = "7" }))
	must(c.Register(t.Context(), login, firstID))
	must(c.Revoke(t.Context(), organiser, c.User(user).ID, "not a student"))
	check(t, c.NoteRoles(t.Context(), user, []string{"7"}))
	for _, id := range []string{firstID, secondID} {
		wantRefusal(t, errOf(c.Register(t.Context(), login, id)), "revoked")
	}
	if c.User(user).Verified() || !c.User(c.Verified(user)).Verified() {
		t.Errorf("the user is %+v", c.User(user))
	}
}

func TestARoleVerifiesWhileItIsHeldAndNamed(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, func(cfg *contest.Config) { cfg.Register = "/shared/register" })
	user := discordUser(firstID, "first")
	name := func(role string) {
		check(t, c.SetDiscord(t.Context(), organiser, func(d *contest.DiscordSettings) { d.Role, d.RoleName = role, "students" }))
	}
	var verified []bool
	name("7")
	for _, roles := range [][]string{{"6"}, {"6", "7"}, nil, {"7"}} {
		check(t, c.NoteRoles(t.Context(), user, roles))
		verified = append(verified, must(c.Me(t.Context(), user)).Verified())
	}
	name("8")
	me := must(c.Me(t.Context(), user))
	if !slices.Equal(verified, []bool{false, true, false, true}) || me.Verified() {
		t.Errorf("the user was verified %v, and is %+v", verified, me)
	}
	if !strings.Contains(me.Unverified, "/shared/register "+firstID) || !strings.Contains(me.Unverified, "role students") {
		t.Errorf("the user is told %q", me.Unverified)
	}
}

func TestUsersAreToldOfThePresentRegisterUnlessAnOrganiserNamesOne(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, func(cfg *contest.Config) { cfg.Register = "/old/register" })
	for _, step := range []struct{ served, named, want string }{
		{"/new/register", "", `run "/new/register ` + firstID},
		{"/new/register", "/elsewhere/register", `run "/elsewhere/register ` + firstID},
		{"", "", "To get verified, ask an organiser."},
	} {
		check(t, c.SetRegister(t.Context(), organiser, step.named))
		c.Restart(func(cfg *contest.Config) { cfg.Register = step.served })
		if told := must(c.Me(t.Context(), discordUser(firstID, "first"))).Unverified; !strings.Contains(told, step.want) {
			t.Errorf("with %+v the user is told %q", step, told)
		}
	}
}

func TestUsersAreFoundAsOrganisersTypeThem(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	user := c.User(discordUser(firstID, "Émile_1"))
	for _, text := range []string{"émile_1", "@Émile_1", "E\u0301mile_1", firstID, "<@" + firstID + ">", " #1 "} {
		if found := must(c.FindUser(t.Context(), organiser, text, false)); found.ID != user.ID {
			t.Errorf("%q found %v", text, found)
		}
	}
	wantError[contest.Missing](t, errOf(c.FindUser(t.Context(), organiser, "second", false)), "no user")
	wantRefusal(t, errOf(c.FindUser(t.Context(), organiser, "#9", true)), "#9")
	must(c.FindUser(t.Context(), organiser, "second", true))
	c.User(discordUser(secondID, "Second"))
	wantRefusal(t, errOf(c.FindUser(t.Context(), organiser, "second", true)), "several users")
	must(c.Register(t.Context(), login, secondID))
	for text, want := range map[string]int{"": 3, "SEC": 2, "_": 1, "%": 0, firstID: 1, firstID[:9]: 0, login.Name: 1} {
		if got := must(c.Users(t.Context(), organiser, text, contest.Page{Size: 9})); len(got.Rows) != want || got.Page.Total != want {
			t.Errorf("%q lists %v", text, got.Rows)
		}
	}
}
