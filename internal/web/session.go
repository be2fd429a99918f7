package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
)

// The cookies.
const (
	sessionCookie = "warpcup-session"
	noticeCookie  = "warpcup-notice"
	stateCookie   = "warpcup-state"
)

func (v *visit) secure() bool { return strings.HasPrefix(v.absolute(""), "https:") }

// cookieName has, under HTTPS, the prefix that keeps a neighbouring host from setting the cookie.
func (v *visit) cookieName(name string) string {
	if v.secure() {
		return "__Host-" + name
	}
	return name
}

func (v *visit) setCookie(name, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: v.cookieName(name), Value: url.QueryEscape(value), Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: v.secure(), SameSite: http.SameSiteLaxMode,
	})
}

func (v *visit) cookie(name string) string {
	cookie, err := v.r.Cookie(v.cookieName(name))
	if err != nil {
		return ""
	}
	value, _ := url.QueryUnescape(cookie.Value)
	return value
}

// takeCookie reads a cookie and ends it.
func (v *visit) takeCookie(name string) string {
	value := v.cookie(name)
	if value != "" {
		v.setCookie(name, "", -time.Second)
	}
	return value
}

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

// done leads to a page, which says once what the form did.
func (v *visit) done(path, notice string) error {
	v.setCookie(noticeCookie, notice, time.Minute)
	return v.redirect(path)
}

func (v *visit) takeNotice() string { return v.takeCookie(noticeCookie) }

// signInPath leads back to this page afterwards, unless its address may hold a token.
func (v *visit) signInPath() string {
	if v.r.Method == http.MethodPost || v.path() == "/" || v.r.Pattern == "/" || signingIn.MatchString(v.path()) {
		return "/login"
	}
	return withQuery("/login", "next", v.link())
}

var (
	signingIn = regexp.MustCompile(`^/(login|join|auth)\b`)
	// ownPath has nothing that a browser could read as another host.
	ownPath = regexp.MustCompile(`^(/[\w-][\w.-]*)+(\?[\w.=&%+-]*)?$`)
)

// local returns a path on this site as it is, and the home page for all else.
func local(path string) string {
	if ownPath.MatchString(path) {
		return path
	}
	return "/"
}
