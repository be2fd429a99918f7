package web_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/web"
)

const (
	clientID, clientSecret = "100000000000000001", "the-client-secret"
	discordID, accessToken = "200000000000000002", "the-access-token"
	// usersServer is the one server that the user is in.
	usersServer = "300000000000000003"
)

// discord stands in for Discord's OAuth2, with a user who always agrees. A code holds once, and for its own redirect.
type discord struct {
	*httptest.Server
	redirects sync.Map
	// readsMembers says that the last sign-in asked for that scope.
	readsMembers atomic.Bool
	// user answers /users/@me.
	user http.HandlerFunc
}

func newDiscord(t *testing.T) *discord {
	d := &discord{user: func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"id": %q, "username": "first"}`, discordID)
	}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /oauth2/authorize", func(w http.ResponseWriter, r *http.Request) {
		scope, readsMembers := strings.CutSuffix(r.FormValue("scope"), " guilds.members.read")
		d.readsMembers.Store(readsMembers)
		if r.FormValue("client_id") != clientID || scope != "identify" || r.FormValue("response_type") != "code" {
			t.Errorf("Discord is asked %s", r.URL)
		}
		code := rand.Text()
		d.redirects.Store(code, r.FormValue("redirect_uri"))
		back := url.Values{"code": {code}, "state": {r.FormValue("state")}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+back.Encode(), http.StatusSeeOther)
	})
	mux.HandleFunc("POST /api/v10/oauth2/token", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		redirect, _ := d.redirects.LoadAndDelete(r.PostFormValue("code"))
		switch id, secret, _ := r.BasicAuth(); {
		case id != clientID || secret != clientSecret:
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprint(w, `{"error": "invalid_client"}`)
		case redirect != r.PostFormValue("redirect_uri") || r.PostFormValue("grant_type") != "authorization_code":
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"error": "invalid_grant", "error_description": %q}`, r.PostFormValue("code"))
		default:
			fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer", "expires_in": 604800}`, accessToken)
		}
	})
	mux.HandleFunc("GET /api/v10/users/@me", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+accessToken {
			t.Error("Discord is asked for the user without their token")
		}
		d.user(w, r)
	})
	mux.HandleFunc("GET /api/v10/users/@me/guilds/{id}/member", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+accessToken || !d.readsMembers.Load():
			http.Error(w, `{"code": 0}`, http.StatusUnauthorized)
		case r.PathValue("id") != usersServer:
			http.Error(w, `{"code": 10004}`, http.StatusNotFound)
		default:
			fmt.Fprintf(w, `{"user": {"id": %q, "username": "first"}, "roles": []}`, discordID)
		}
	})
	d.Server = httptest.NewServer(mux)
	t.Cleanup(d.Close)
	return d
}

func (d *discord) config() web.Config {
	return web.Config{OAuthClientID: clientID, OAuthClientSecret: clientSecret, DiscordAPIURL: d.URL + "/api/v10"}
}

// authorise goes to Discord, and returns the address that it sends the visitor back to.
func (v *visitor) authorise(next string) *url.URL {
	v.site.t.Helper()
	back := v.get("/auth/discord?next=%s", url.QueryEscape(next)).follow().want(http.StatusSeeOther)
	return must(url.Parse(back.header.Get("Location")))
}

func TestDiscordSignsInItsUserAndLeadsBackToThePage(t *testing.T) {
	s := serve(t, compete(t), newDiscord(t).config())
	id := s.Score(contest.Identity{Provider: contest.Discord, Subject: discordID, Name: "an earlier name"}, 100)
	v := s.anonymous()
	start := v.get("/submit?challenge=scan").follow().ok().find(`href="([^"]+)">Continue with Discord`)
	v.get("%s", start).follow().follow().follow().ok("Account of first", `value="scan.cu"`)
	v.get("/submissions").ok(fmt.Sprintf("/submissions/%d", id))
	v.get("/account").ok("You are not verified")
}

func TestOnlyMembersOfTheCompetitionsServerSignInWithDiscord(t *testing.T) {
	s := serve(t, compete(t), newDiscord(t).config())
	signIn := func(server string) (*visitor, reply) {
		check(t, s.SetDiscord(t.Context(), contesttest.Organiser, func(d *contest.DiscordSettings) { d.Server = server }))
		v := s.anonymous()
		return v, v.get("%s", v.authorise("/account"))
	}
	stranger, refusal := signIn("400000000000000004")
	refusal.want(http.StatusForbidden, "not in the competition")
	stranger.isSignedOut()
	_, welcome := signIn(usersServer)
	welcome.follow().ok("Account of first")
}

func TestASignInThatWasNotBegunHereOrWasDeniedGivesNoSession(t *testing.T) {
	s := serve(t, compete(t), newDiscord(t).config())
	for _, c := range []struct {
		change  func(url.Values)
		status  int
		message string
	}{
		{func(q url.Values) { q.Set("state", "another") }, http.StatusForbidden, "not begun in this browser"},
		{func(q url.Values) { q.Del("state") }, http.StatusForbidden, "not begun in this browser"},
		{func(q url.Values) { q.Del("code"); q.Set("error", "access_denied") }, http.StatusForbidden, "Discord did not sign you in"},
		{func(q url.Values) { q.Set("code", "a-forged-code") }, http.StatusBadGateway, "not confirmed by Discord"},
	} {
		v := s.anonymous()
		back := v.authorise("/standings")
		changed, query := *back, back.Query()
		c.change(query)
		changed.RawQuery = query.Encode()
		v.get("%s", &changed).want(c.status, c.message, "Continue with Discord").lacks("a-forged-code")
		// A state holds for one try.
		v.get("%s", back).want(http.StatusForbidden)
		v.isSignedOut()
	}

	other := s.anonymous()
	back := s.anonymous().authorise("/")
	other.get("%s", back).want(http.StatusForbidden)
	other.get("/auth/discord/callback?state=&code=%s", back.Query().Get("code")).want(http.StatusForbidden)
	other.isSignedOut()
	if strings.Contains(s.Log.String(), "a-forged-code") {
		t.Errorf("a code is in the log:\n%s", s.Log)
	}
}

func TestATryAfterADenialStillLeadsBackToThePage(t *testing.T) {
	s := serve(t, compete(t), newDiscord(t).config())
	v := s.anonymous()
	denied := v.get("/auth/discord/callback?error=access_denied&state=%s", v.authorise("/account").Query().Get("state"))
	v.get("%s", denied.find(`href="([^"]+)">Continue with Discord`)).follow().follow().follow().ok("Tokens and sessions")
}

func TestAFailureAtDiscordIsNamedInTheLog(t *testing.T) {
	c := compete(t)
	answer := func(status int, body string) func(*discord, *web.Config) {
		return func(d *discord, _ *web.Config) {
			d.user = func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }
		}
	}
	for cause, spoil := range map[string]func(*discord, *web.Config){
		"invalid_client":        func(_ *discord, cfg *web.Config) { cfg.OAuthClientSecret = "a-wrong-secret" },
		"429 Too Many Requests": answer(http.StatusTooManyRequests, `{"id": "1", "message": "You are being rate limited."}`),
		"200 OK, with no user":  answer(http.StatusOK, "<html>"),
		"EOF": func(d *discord, _ *web.Config) {
			d.user = func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
		},
	} {
		d := newDiscord(t)
		cfg := d.config()
		spoil(d, &cfg)
		v := serve(t, c, cfg).anonymous()
		v.get("%s", v.authorise("/")).want(http.StatusBadGateway, "not confirmed by Discord")
		v.isSignedOut()
		if log := c.Log.String(); !strings.Contains(log, cause) || strings.Contains(log, "-secret") || strings.Contains(log, accessToken) {
			t.Errorf("the log lacks %q, or has a secret:\n%s", cause, log)
		}
	}
}

func TestSigningInNeverLeadsToAnotherSite(t *testing.T) {
	s := serve(t, compete(t), newDiscord(t).config())
	for next, want := range map[string]string{
		"/challenges/gemm-f16?round=all-time": "/challenges/gemm-f16?round=all-time",

		"https://elsewhere.example": "/", "//elsewhere.example": "/", `/\elsewhere.example`: "/", "/\t/elsewhere.example": "/",
		"/.//elsewhere.example": "/", "/a/..//elsewhere.example": "/", "/%2felsewhere.example": "/", "javascript:1": "/",
		"/rounds\r\nX-Added: 1": "/", "": "/",
	} {
		v := s.anonymous()
		if got := v.get("%s", v.authorise(next)).want(http.StatusSeeOther).header.Get("Location"); got != want {
			t.Errorf("%q leads to %q; want %q", next, got, want)
		}
	}
}

func TestWithNoApplicationDiscordIsNotOffered(t *testing.T) {
	v := start(t).anonymous()
	v.get("/login").ok("You need a one-time link").lacks("/auth/discord")
	v.get("/auth/discord").want(http.StatusNotFound, "not set up")
	v.get("/auth/discord/callback?code=1").want(http.StatusNotFound, "not set up")
}
