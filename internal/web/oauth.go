package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	oauthCallback = "/auth/discord/callback"
	// stateLife is how long a person may take over Discord's page.
	stateLife      = 15 * time.Minute
	discordTimeout = 10 * time.Second
	maxUserBytes   = 64 << 10
)

func (s *site) discordAPI() string {
	return strings.TrimSuffix(cmp.Or(s.cfg.DiscordAPIURL, "https://discord.com/api/v10"), "/")
}

// oauth returns nil where signing in with Discord is not set up.
func (v *visit) oauth() *oauth2.Config {
	api, err := url.Parse(v.discordAPI())
	if err != nil || v.cfg.OAuthClientID == "" || v.cfg.OAuthClientSecret == "" {
		return nil
	}
	return &oauth2.Config{
		ClientID: v.cfg.OAuthClientID, ClientSecret: v.cfg.OAuthClientSecret,
		RedirectURL: v.absolute(oauthCallback), Scopes: []string{"identify"},
		Endpoint: oauth2.Endpoint{
			AuthURL:   api.ResolveReference(&url.URL{Path: "/oauth2/authorize"}).String(),
			TokenURL:  v.discordAPI() + "/oauth2/token",
			AuthStyle: oauth2.AuthStyleInHeader,
		},
	}
}

const (
	errNoOAuth  = contest.Missing("signing in with Discord is not set up here; use a one-time link")
	errNoMember = contest.Forbidden("this Discord account is not in the competition's server; join that, and try again")
)

func leaveForDiscord(v *visit) error {
	config := v.oauth()
	if config == nil {
		return errNoOAuth
	}
	settings, err := v.contest.Settings(v.ctx)
	if err != nil {
		return err
	} else if settings.Discord.Server != "" {
		config.Scopes = append(config.Scopes, "guilds.members.read")
	}
	state := rand.Text()
	v.setCookie(stateCookie, state+" "+local(v.query("next")), stateLife)
	return v.redirect(config.AuthCodeURL(state))
}

func returnFromDiscord(v *visit) error {
	config := v.oauth()
	state, next, _ := strings.Cut(v.takeCookie(stateCookie), " ")
	v.form.Set("next", next)
	switch {
	case config == nil:
		return errNoOAuth
	case state == "" || subtle.ConstantTimeCompare([]byte(state), []byte(v.query("state"))) != 1:
		return contest.Forbidden("this sign-in was not begun in this browser, or took too long; try again")
	case v.query("code") == "":
		return contest.Forbidden("Discord did not sign you in; try again, and choose Authorise")
	}
	settings, err := v.contest.Settings(v.ctx)
	if err != nil {
		return err
	}
	who, err := v.discordUser(config, settings.Discord.Server)
	if errors.Is(err, errNoMember) {
		return err
	} else if err != nil {
		v.cfg.Log.Warn("Discord did not confirm a sign-in", "error", err)
		return unreachable{errors.New("the sign-in was not confirmed by Discord; try again, and tell an organiser if it fails again")}
	}
	session, err := v.contest.NewToken(v.ctx, who, contest.Session, "by Discord")
	if err != nil {
		return err
	}
	if err := v.begin(session); err != nil {
		return err
	}
	return v.redirect(local(next))
}

// discordUser spends the visit's code, and refuses one who is not in the server, if one is named. Discord's token is not kept.
func (v *visit) discordUser(config *oauth2.Config, server string) (contest.Identity, error) {
	ctx, cancel := context.WithTimeout(v.ctx, discordTimeout)
	defer cancel()
	token, err := config.Exchange(ctx, v.query("code"))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// Its own text quotes the answer, which may repeat the code.
		return contest.Identity{}, fmt.Errorf("%s %q; check the client id, the secret and the redirect %s",
			refused.Response.Status, refused.ErrorCode, config.RedirectURL)
	} else if err != nil {
		return contest.Identity{}, err
	}
	var member struct{ User struct{ ID, Username string } }
	path, into := "/users/@me", any(&member.User)
	if server != "" {
		path, into = "/users/@me/guilds/"+server+"/member", &member
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, v.discordAPI()+path, nil)
	if err != nil {
		return contest.Identity{}, err
	}
	answer, err := config.Client(ctx, token).Do(request)
	if err != nil {
		return contest.Identity{}, err
	}
	defer answer.Body.Close()
	if server != "" && answer.StatusCode == http.StatusNotFound {
		return contest.Identity{}, errNoMember
	}
	err = json.NewDecoder(io.LimitReader(answer.Body, maxUserBytes)).Decode(into)
	if err != nil || answer.StatusCode != http.StatusOK || member.User.ID == "" {
		return contest.Identity{}, fmt.Errorf("asking who the user is: %s, with no user", answer.Status)
	}
	return contest.Identity{Provider: contest.Discord, Subject: member.User.ID, Name: member.User.Username}, nil
}
