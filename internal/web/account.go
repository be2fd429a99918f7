package web

import (
	"fmt"
	"regexp"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
)

const historyRows = 25

// shownSecret is a new link or token.
type shownSecret struct {
	contest.Token
	Title, Text, Advice string
	// Local says that Text is a link which no other machine can open.
	Local bool
}

var loopback = regexp.MustCompile(`^https?://(localhost|127\.[\d.]+|\[::1\])[:/]`)

// reveal answers a form with its page and a secret, which so is in no address and no cookie.
func (v *visit) reveal(s contest.Secret, title, advice string, load loader) error {
	v.secret = &shownSecret{Token: s.Token, Title: title, Text: s.Text, Advice: advice}
	if s.Kind != contest.APIToken {
		v.secret.Text = v.absolute(s.Path())
		v.secret.Local = loopback.MatchString(v.secret.Text)
	}
	clear(v.form)
	return show(load)(v)
}

func profilePage(v *visit) (page, error) {
	id, err := pathID[contest.UserID](v, "id")
	if err != nil {
		return page{}, err
	}
	profile, err := v.contest.Profile(v.ctx, v.caller, id)
	return page{"profile", profile}, err
}

type historyView struct {
	contest.History
	Challenges challenge.Catalog
}

func historyPage(v *visit) (page, error) {
	history, err := v.contest.History(v.ctx, v.caller, v.query("challenge"), v.page(historyRows))
	if err != nil {
		return page{}, err
	}
	challenges, err := v.contest.Challenges(v.ctx, v.caller, "")
	return page{"history", historyView{history, challenges}}, err
}

func accountPage(v *visit) (page, error) {
	tokens, err := v.contest.Tokens(v.ctx, v.caller, v.me.ID)
	return page{"account", tokens}, err
}

func savePrivacy(v *visit) error {
	if err := v.contest.KeepSourcesPrivate(v.ctx, v.caller, v.form.Has("private")); err != nil {
		return err
	}
	return v.done("/account", "Your choice is saved.")
}

func makeAPIToken(v *visit) error {
	secret, err := v.contest.NewToken(v.ctx, v.caller, contest.APIToken, v.form.Get("label"))
	if err != nil {
		return err
	}
	advice := fmt.Sprintf("Give it to warpcup login --server %s, or put it in WARPCUP_TOKEN.", v.absolute(""))
	return v.reveal(secret, "Your new API token", advice, accountPage)
}

func makeDeviceLink(v *visit) error {
	secret, err := v.contest.NewToken(v.ctx, v.caller, contest.Link, "for another device")
	if err != nil {
		return err
	}
	return v.reveal(secret, "Your link", "Open it on the other device. It signs in as you, once.", accountPage)
}

// revokeToken also takes invitations, which are those of user 0.
func revokeToken(v *visit) error {
	user, err := pathID[contest.UserID](v, "id")
	if err != nil {
		return err
	}
	token, err := pathID[contest.TokenID](v, "token")
	if err != nil {
		return err
	}
	if err := v.contest.RevokeToken(v.ctx, v.caller, user, token); err != nil {
		return err
	}
	back := fmt.Sprintf("/organiser/users/%d", user)
	switch user {
	case v.me.ID:
		back = "/account"
	case 0:
		back = "/organiser/invitations"
	}
	return v.done(back, "It is revoked.")
}
