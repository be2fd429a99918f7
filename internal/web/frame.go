package web

import (
	"html/template"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
)

// frame is what every template is given.
type frame struct {
	v    *visit
	Data any
	// Live is the page's template "live", if it has one, and Seen tells its stream what the browser has.
	Live template.HTML
	Seen string
	// Notice says what the last form did.
	Notice string
}

// Me is nil unless the visitor is signed in.
func (f frame) Me() *contest.Me {
	if f.v.session == "" {
		return nil
	}
	return &f.v.me
}

func (f frame) Problem() error           { return f.v.problem }
func (f frame) Secret() *shownSecret     { return f.v.secret }
func (f frame) Typed(name string) string { return f.v.form.Get(name) }
func (f frame) Stream() string           { return livePrefix + f.v.link() }
func (f frame) SignIn() string           { return f.v.signInPath() }
func (f frame) Exported() time.Time      { return f.v.exported }
func (f frame) Static() bool             { return f.v.static() }
func (f frame) Policy() string           { return securityPolicy }

// Ticked reports whether a box of that name and value was.
func (f frame) Ticked(name, value string) bool { return slices.Contains(f.v.form[name], value) }

// choice is one link of a row of tabs, or of a switch.
type choice struct {
	Label, Path string
	Current     bool
}

// Sections are the masthead's links.
func (f frame) Sections() []choice {
	sections := []choice{{Label: "Challenges", Path: "/"}, {Label: "Standings", Path: "/standings"}, {Label: "Rounds", Path: "/rounds"}}
	if f.Me() != nil {
		sections = append(sections, choice{Label: "Entries", Path: "/submissions"})
	}
	if f.v.me.Organises {
		sections = append(sections, choice{Label: "Organise", Path: "/organiser"})
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(f.v.path(), "/"), "/")
	for i, s := range sections {
		sections[i].Current = s.Path == "/"+first || s.Path == "/" && first == "challenges"
	}
	return sections
}

// DeskTabs are the organiser's links.
func (f frame) DeskTabs() []choice {
	tabs := []choice{
		{Label: "Rounds", Path: "/organiser"}, {Label: "Invitations", Path: "/organiser/invitations"},
		{Label: "Users", Path: "/organiser/users"}, {Label: "Audit log", Path: "/organiser/audit"}, {Label: "Status", Path: "/status"},
	}
	tabs[1+slices.IndexFunc(tabs[1:], func(tab choice) bool { return strings.HasPrefix(f.v.path(), tab.Path) })].Current = true
	return tabs
}

type pager struct {
	contest.Page
	Previous, Next string
}

// Pager returns nil for a list of one page.
func (f frame) Pager(p contest.Page) *pager {
	if p.Last() == 1 {
		return nil
	}
	link := func(number int) string {
		switch {
		case number < 1 || number > p.Last():
			return ""
		case number == 1:
			return f.v.link("page", "")
		}
		return f.v.link("page", strconv.Itoa(number))
	}
	return &pager{p, link(p.Number - 1), link(p.Number + 1)}
}
