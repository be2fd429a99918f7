package web

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/contest"
)

func accountPage(v *visit) (page, error) {
	tokens, err := v.contest.Tokens(v.ctx, v.caller, v.me.ID)
	return page{"account", tokens}, err
}

func savePrivacy(v *visit) error {
	return v.done("/account", "Your choice is saved.", v.contest.KeepSourcesPrivate(v.ctx, v.caller, v.form.Has("private")))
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
	back := fmt.Sprintf("/organiser/users/%d", user)
	switch user {
	case v.me.ID:
		back = "/account"
	case 0:
		back = "/organiser/invitations"
	}
	return v.done(back, "It is revoked.", v.contest.RevokeToken(v.ctx, v.caller, user, token))
}
