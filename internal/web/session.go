package web

import "github.com/warpcup/warpcup/internal/contest"

// identify takes one whose session has ended for an anonymous visitor.
func (v *visit) identify() error {
	v.session, v.caller, v.me = "", contest.Identity{}, contest.Me{}
	session := v.cookie(sessionCookie)
	if session == "" {
		return nil
	}
	account, err := v.contest.Authenticate(v.ctx, contest.Session, session)
	if is[contest.Unknown](err) {
		return nil
	} else if err != nil {
		return err
	}
	if v.me, err = v.contest.Me(v.ctx, account.Identity()); err == nil {
		v.session, v.caller = session, account.Identity()
	}
	return err
}

// begin gives the browser a session in place of any that it had.
func (v *visit) begin(session contest.Secret) error {
	v.setCookie(sessionCookie, session.Text, contest.SessionLife)
	if v.session == "" {
		return nil
	}
	return v.contest.SignOut(v.ctx, v.session)
}
