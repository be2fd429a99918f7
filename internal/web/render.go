package web

import (
	"bytes"
	"cmp"
	"html/template"
	"mime"
	"net/http"
	"strings"
	"time"
)

// page names a template in templates/pages, and holds its data.
type page struct {
	name string
	data any
}

type loader func(*visit) (page, error)

func show(load loader) handler {
	return func(v *visit) error {
		p, err := load(v)
		if err != nil {
			return err
		}
		return v.render(statusOf(v.problem), p)
	}
}

// form does an act. If that fails, it shows the form's page again with the cause and what was typed.
func form(act handler, load loader) handler {
	return func(v *visit) error {
		err := act(v)
		if err == nil {
			return nil
		}
		v.problem = v.worded(err)
		return show(load)(v)
	}
}

// livePart returns "" for a page that has none.
func (v *visit) livePart(p page) (string, error) {
	live := templates()[p.name].Lookup("live")
	if live == nil {
		return "", nil
	}
	var html strings.Builder
	err := live.Execute(&html, frame{v: v, Data: p.data})
	return html.String(), err
}

// render sends all of a page or none of it.
func (v *visit) render(status int, p page) error {
	live, err := v.livePart(p)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	f := frame{v: v, Data: p.data, Live: template.HTML(live), Seen: digest(live), Notice: v.takeCookie(noticeCookie)}
	if err := templates()[p.name].Execute(&html, f); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = html.WriteTo(v.w)
	return nil
}

// attach sends a file for the browser to save.
func (v *visit) attach(name, mediaType, text string) error {
	v.w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	v.w.Header().Set("Content-Disposition", cmp.Or(mime.FormatMediaType("attachment", map[string]string{"filename": name}), "attachment"))
	http.ServeContent(v.w, v.r, "", time.Time{}, strings.NewReader(text))
	return nil
}
