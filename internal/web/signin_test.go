package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/web"
)

func (v *visitor) isSignedOut() {
	v.site.t.Helper()
	v.get("/account").follow().ok("There are no passwords").lacks("You are signed in")
}

func TestALinkSignsInOnceAndAPreviewDoesNotSpendIt(t *testing.T) {
	s := start(t)
	link, v := "/login/"+s.Token(s.verified("first"), contest.Link), s.anonymous()
	for range 2 {
		v.get("%s", link).ok("Sign in as", "first").lacks(link)
		v.isSignedOut()
	}
	v.post(link).follow().ok("Account of first")

	late := s.anonymous()
	late.get("%s", link).want(http.StatusUnauthorized).lacks(strings.TrimPrefix(link, "/login/"))
	late.post(link).want(http.StatusUnauthorized)
	late.isSignedOut()
}

func TestTokensEndWithTime(t *testing.T) {
	s := start(t)
	first := s.verified("first")
	v, link := s.as(first), "/login/"+s.Token(first, contest.Link)
	invitation := must(s.Invite(t.Context(), contesttest.Organiser, "club", 5)).Path()
	s.Clock.Advance(contest.LinkLife)
	s.anonymous().post(link).want(http.StatusUnauthorized)
	s.Clock.Advance(contest.InvitationLife)
	s.anonymous().post(invitation, "name", "second").want(http.StatusUnauthorized)
	v.get("/account").ok()
	s.Clock.Advance(contest.SessionLife)
	v.isSignedOut()
}

func TestATokenOpensOnlyWhatItsKindIsFor(t *testing.T) {
	s := start(t)
	first := s.verified("first")
	for _, kind := range []contest.TokenKind{contest.APIToken, contest.Link, contest.Session} {
		secret, v := s.Token(first, kind), s.anonymous()
		v.post("/join/"+secret, "name", "second").want(http.StatusUnauthorized)
		if kind != contest.Link {
			v.post("/login/" + secret).want(http.StatusUnauthorized)
		}
		if kind != contest.Session {
			v.header.Set("Cookie", "warpcup-session="+secret)
			v.isSignedOut()
		}
	}
}

func TestTheSessionsCookieIsOutOfReachOfScriptsAndOtherSites(t *testing.T) {
	for public, want := range map[string]string{
		"":                    "warpcup-session=SECRET; Path=/; Max-Age=7776000; HttpOnly; SameSite=Lax",
		"https://cup.example": "__Host-warpcup-session=SECRET; Path=/; Max-Age=7776000; HttpOnly; Secure; SameSite=Lax",
	} {
		s := serve(t, compete(t), web.Config{PublicURL: public})
		line := s.anonymous().post("/login/" + s.Token(s.verified("first"), contest.Link)).header.Get("Set-Cookie")
		cookie := must(http.ParseSetCookie(line))
		if got := strings.Replace(line, cookie.Value, "SECRET", 1); got != want {
			t.Errorf("at %q the cookie is %s; want %s", public, got, want)
		}
		v := s.anonymous()
		v.header.Set("Cookie", cookie.Name+"="+cookie.Value)
		v.get("/account").ok("first").lacks(cookie.Value)
		if public != "" {
			// A neighbouring host can set one with no prefix.
			v.header.Set("Cookie", "warpcup-session="+cookie.Value)
			v.isSignedOut()
		}
	}
}

func TestSigningOutOrInAgainEndsTheSessionOnTheServer(t *testing.T) {
	s := start(t)
	first := s.verified("first")
	for _, path := range []string{"/logout", "/login/" + s.Token(s.verified("second"), contest.Link)} {
		v := s.anonymous()
		v.header.Set("Cookie", "warpcup-session="+s.Token(first, contest.Session))
		v.get("/account").ok("first")
		v.post(path).want(http.StatusSeeOther)
		v.client.Jar = nil
		v.isSignedOut()
	}
}

func TestAUserMakesAndRevokesTheirTokens(t *testing.T) {
	s := start(t)
	v, phone := s.as(s.verified("first")), s.anonymous()
	const newest = `action="(/users/\d+/tokens/\d+/revoke)"`

	phone.post(v.post("/account/link").secret()).follow().ok("Account of first")
	v.post(v.get("/account").find(newest)).follow().ok("It is revoked")
	phone.isSignedOut()
	v.get("/account").ok().lacks("It is revoked")

	secret := v.post("/account/tokens", "label", "laptop").secret()
	if account := must(s.Authenticate(t.Context(), contest.APIToken, secret)); account.Name != "first" {
		t.Errorf("the token is that of %s", account)
	}
	revoke := v.get("/account").ok("laptop", "never").lacks(secret).find(newest)
	second := s.verified("second")
	_, id, _ := strings.Cut(revoke, "/tokens/")
	s.as(second).post(fmt.Sprintf("/users/%d/tokens/%s", s.User(second).ID, id)).want(http.StatusNotFound)
	v.post(revoke).follow().lacks("<bdi>laptop")
	if _, err := s.Authenticate(t.Context(), contest.APIToken, secret); err == nil {
		t.Error("the revoked token still holds")
	}
	v.post(revoke).want(http.StatusNotFound, "revoked already")
}

func TestAnInvitationBringsInSoManyVerifiedUsers(t *testing.T) {
	s := start(t)
	chair := s.as(s.organiser())
	chair.post("/organiser/invitations", "label", "club", "uses", "many").want(http.StatusUnprocessableEntity, "1 to 10000", `value="club"`)
	invitation := chair.post("/organiser/invitations", "label", "club", "uses", "2").ok("opens on this machine alone").secret()

	v := s.anonymous()
	v.get("%s", invitation).ok("Join the competition")
	v.post(invitation, "name", "Chair").want(http.StatusUnprocessableEntity, "is taken", `value="Chair"`)
	v.post(invitation, "name", "<b>").want(http.StatusUnprocessableEntity, "a name needs a letter")
	v.post(invitation, "name", "first").follow().ok("Account of first", "Welcome")
	v.get("/account").ok("verified").lacks("not verified")
	chair.get("/organiser/invitations").ok("club", "1 use left").lacks(invitation)
	s.anonymous().post(invitation, "name", "second").want(http.StatusSeeOther)
	s.anonymous().post(invitation, "name", "third").want(http.StatusUnauthorized)

	invitation = chair.post("/organiser/invitations", "uses", "9").secret()
	chair.post(chair.get("/organiser/invitations").find(`action="(/users/0/[^"]+)"`)).follow().ok("It is revoked", "There are none")
	s.anonymous().get("%s", invitation).want(http.StatusUnauthorized)
}

func TestAFailureOfOursKeepsItsCauseAndTheLinkOutOfSight(t *testing.T) {
	s := start(t, func(cfg *contest.Config) { cfg.Tick = time.Hour })
	link, v := s.Token(s.verified("first"), contest.Link), s.as(s.verified("second"))
	s.Stop()
	v.get("%s", v.get("/").want(http.StatusInternalServerError).find(`href="([^"]+\.css)"`)).ok()
	s.anonymous().get("/healthz").want(http.StatusServiceUnavailable)
	s.anonymous().post("/login/"+link).want(http.StatusInternalServerError, "on our side").lacks("database", link)
	if log := s.Log.String(); !strings.Contains(log, "POST /login/{token}") || strings.Contains(log, link) {
		t.Errorf("the log is:\n%s", log)
	}
}
