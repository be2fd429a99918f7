package web

import (
	"cmp"

	"github.com/warpcup/warpcup/internal/contest"
)

type loginView struct {
	// Discord is where signing in with it starts, or "" if that is not set up.
	Discord string
}

func loginPage(v *visit) (page, error) {
	var view loginView
	if v.oauth() != nil {
		view.Discord = withQuery("/auth/discord", "next", local(cmp.Or(v.form.Get("next"), v.query("next"))))
	}
	return page{"login", view}, nil
}

// linkPage uses nothing up, since chat programs fetch a link to preview it.
func linkPage(v *visit) (page, error) {
	account, err := v.contest.Authenticate(v.ctx, contest.Link, v.r.PathValue("token"))
	return page{"link", account}, err
}

func redeemLink(v *visit) error {
	session, err := v.contest.Redeem(v.ctx, v.r.PathValue("token"))
	if err != nil {
		return err
	}
	account, err := v.contest.Authenticate(v.ctx, contest.Session, session.Text)
	if err != nil {
		return err
	}
	if err := v.begin(session); err != nil {
		return err
	}
	if account.Organiser {
		return v.redirect("/organiser")
	}
	return v.redirect("/")
}

func joinPage(v *visit) (page, error) {
	_, err := v.contest.CheckToken(v.ctx, contest.Invitation, v.r.PathValue("token"))
	return page{"join", contest.MaxNameLength}, err
}

func join(v *visit) error {
	session, err := v.contest.Join(v.ctx, v.r.PathValue("token"), v.form.Get("name"))
	if err != nil {
		return err
	}
	return v.done("/", "Welcome. You are signed in and verified: choose a challenge to begin.", v.begin(session))
}

func signOut(v *visit) error {
	if err := v.contest.SignOut(v.ctx, v.session); err != nil {
		return err
	}
	v.takeCookie(sessionCookie)
	return v.done("/", "You are signed out.", nil)
}
