package web

import (
	"net/http"
	"net/url"
	"strings"
	"time"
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

// done leads to a page, which says once what the form did, unless that has failed.
func (v *visit) done(path, notice string, err error) error {
	if err != nil {
		return err
	}
	v.setCookie(noticeCookie, notice, time.Minute)
	return v.redirect(path)
}
