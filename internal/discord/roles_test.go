package discord

import (
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
)

// wantOnline checks whom the site's board of matmul shows.
func (s *scene) wantOnline(names ...string) {
	s.t.Helper()
	board, err := s.Standings(s.t.Context(), contest.StandingsQuery{Challenge: "matmul", Page: contest.Page{Size: pageSize}})
	var shown []string
	for _, row := range board.Rows {
		shown = append(shown, row.UserName)
	}
	if err != nil || !slices.Equal(shown, names) {
		s.t.Errorf("the online board has %q (%v), want %q", shown, err, names)
	}
}

func TestAnUnverifiedUserIsRankedInDiscordAndToldTheWays(t *testing.T) {
	s := newHome(t)
	s.organise("organiser settings", club.As("role"), text("register", "/shared/cup_2/register"))
	s.Score(s.Verified(known(second)), 200)
	wantText(t, s.enter(first, 100), "Rank 1 of 2", verifyAdvice)
	for _, option := range []discordtest.Option{matmul, text("round", contest.AllTime)} {
		wantText(t, s.run(first, "show", option), "` 1` **first**", "` 2` **second**", verifyAdvice)
		board := s.run(second, "show", option)
		wantText(t, board, "` 1` **first**")
		wantNoText(t, board.String(), verifyAdvice)
	}
	s.wantOnline("second")
	wantText(t, s.run(first, "verify"), "Not verified", "/shared/cup_2/register "+first.ID, "get the Discord role club", "ask an organiser")

	if _, err := s.Register(t.Context(), contest.UnixAccount{Realm: "local", UID: 1001, Name: "ab_1"}, first.ID); err != nil {
		t.Fatal(err)
	}
	wantText(t, s.run(first, "verify"), `verified by the account ab\_1`)
	s.wantOnline("first", "second")

	s.organise("organiser settings", text("clear", "role"))
	s.organise("organiser settings", text("clear", "register"))
	wantText(t, s.run(third, "verify"), "To get verified, ask an organiser.")
	wantText(t, s.run(manager, "organiser settings", club.As("role"), text("clear", "role")), "not both")
}

func TestARoleVerifiesWhileItIsHeld(t *testing.T) {
	s := newHome(t)
	s.organise("organiser settings", club.As("role"))
	s.discord.SetRoles(first, discordtest.Role{ID: "900000000000000011"})
	s.enter(first, 100)
	s.wantOnline()

	s.discord.SetRoles(first, club)
	wantText(t, s.run(first, "verify"), "verified by a Discord role")
	s.wantOnline("first")
	wantText(t, s.run(first.In(discordtest.Abroad), "verify"), errAbroad.Error())
	s.wantOnline("first")

	s.discord.SetRoles(first)
	wantText(t, s.run(first, "show", matmul), verifyAdvice)
	s.wantOnline()
	wantText(t, s.organise("organiser audit"), "**gain role** · Discord", "**lose role** · Discord")

	s.discord.SetRoles(first, club)
	s.organise("organiser revoke", first.As("user"), reason("not a student"))
	wantText(t, s.run(first, "verify"), "revoked your verification")
	s.wantOnline()
	s.organise("organiser verify", first.As("user"))
	s.wantOnline("first")
}

func TestAnotherRoleTakesThePlaceOfTheFirst(t *testing.T) {
	s := newHome(t)
	s.discord.SetRoles(first, club)
	s.organise("organiser settings", club.As("role"))
	wantText(t, s.run(first, "verify"), "verified by a Discord role")
	s.organise("organiser settings", discordtest.Role{ID: "900000000000000011", Name: "staff"}.As("role"))
	wantText(t, s.run(first, "verify"), "Not verified", "role staff")
	wantNoText(t, s.organise("organiser settings", discordtest.Everyone.As("role")).String(), "@everyone")
	wantText(t, s.run(second, "verify"), "verified by a Discord role")
}

func TestRolesAreFollowedWithoutACommand(t *testing.T) {
	s := newHome(t)
	users := []discordtest.User{first, second, third}
	for i, u := range users {
		s.discord.SetRoles(u, club)
		s.Score(known(u), float64(100+10*i))
	}
	await := func(u discordtest.User, verified bool) {
		t.Helper()
		s.eventually(u.Name+"'s role", func() bool { return s.User(known(u)).Verified() == verified })
	}
	s.organise("organiser settings", club.As("role"))
	for _, u := range users {
		await(u, true)
	}

	// Only Discord's word on a member takes a role away.
	s.bot.Stop()
	s.discord.Inject(discordtest.GetMember, discordtest.Down(), discordtest.UnknownServer())
	s.restart()
	s.awaitLog("is the bot in the server")
	s.wantOnline("first", "second", "third")

	// The next sweep comes by the clock.
	s.discord.SetRoles(first)
	s.discord.Leave(second)
	await(first, false)
	await(second, false)
	s.wantOnline("third")
	wantText(t, s.run(third, "show", matmul), "**first**", "**second**")
}
