package web

import (
	"regexp"

	"github.com/warpcup/warpcup/internal/contest"
)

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
