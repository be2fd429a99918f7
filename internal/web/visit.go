package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/contest"
)

// maxFormBytes bounds every form but an entry's.
const maxFormBytes = 64 << 10

// visit is one request, and who made it.
type visit struct {
	*site
	ctx context.Context
	w   http.ResponseWriter
	r   *http.Request

	// session is "", and the other two zero, unless the visitor is signed in.
	session string
	caller  contest.Identity
	me      contest.Me

	// form holds what was typed, or what a blank form starts with, and problem why it was refused.
	form    url.Values
	problem error
	// secret is a token that this answer alone shows.
	secret *shownSecret
}

func (s *site) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{site: s, ctx: r.Context(), w: w, r: r, form: url.Values{}}
		if err := v.answer(route); err != nil {
			v.fail(err)
		}
	}
}

func (v *visit) answer(route route) error {
	v.w.Header().Set("Cache-Control", "private, no-store")
	if route.access == direct {
		return route.handle(v)
	}
	if err := v.identify(); err != nil {
		return err
	}
	if route.access == public && v.session == "" {
		v.w.Header().Set("Cache-Control", "private, no-cache")
	}
	switch posted := v.r.Method == http.MethodPost; {
	case route.access >= users && v.session == "" && !posted:
		return v.redirect(v.signInPath())
	case route.access >= users && v.session == "":
		return contest.Unknown("you have been signed out; sign in, then go back and send the form again")
	case route.access == organisers && !v.me.Organises:
		return contest.Forbidden("this page is for organisers")
	case posted:
		if err := v.readForm(); err != nil {
			return err
		}
	}
	return route.handle(v)
}

func (v *visit) readForm() error {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxFormBytes)
	err := v.r.ParseForm()
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge{fmt.Errorf("the form is larger than the limit of %s; go back and shorten it", humanize.IBytes(maxFormBytes))}
	} else if err != nil {
		return errMangled
	}
	v.form = v.r.PostForm
	return nil
}

func (v *visit) redirect(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

func (v *visit) query(name string) string { return v.r.URL.Query().Get(name) }

// number reads a query parameter. What is not a number is 0, which asks for the default.
func (v *visit) number(name string) int {
	n, _ := strconv.Atoi(v.query(name))
	return n
}

func (v *visit) page(size int) contest.Page {
	return contest.Page{Number: v.number("page"), Size: size}
}

// pathID reads a number in the path.
func pathID[T ~int64](v *visit, name string) (T, error) {
	n, err := strconv.ParseUint(v.r.PathValue(name), 10, 63)
	if err != nil {
		return 0, errNoPage
	}
	return T(n), nil
}
