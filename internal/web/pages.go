package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	overviewChallenges = 25
	overviewRows       = 10
	boardRows          = 50
)

func parse(page string) *template.Template {
	return template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"boardPath": boardPath,
		"statement": statementHTML,
		"tieRule":   contest.TieRule,
		"count":     func(n int, noun string) string { return english.Plural(n, noun, "") },
		"add":       func(a, b int) int { return a + b },
		"percent":   func(part, whole float64) string { return fmt.Sprintf("%.1f%%", 100*part/whole) },
	}).ParseFS(files, "templates/layout.html", "templates/standings.html", "templates/"+page))
}

func boardPath(b contest.Board, page int) string {
	query := url.Values{}
	if b.ID != contest.MainBoard {
		query.Set("board", fmt.Sprint(b.ID))
	}
	if page > 1 {
		query.Set("page", fmt.Sprint(page))
	}
	return (&url.URL{Path: "/challenges/" + b.Challenge, RawQuery: query.Encode()}).String()
}

func (s *site) overview(w http.ResponseWriter, r *http.Request) {
	page := contest.Page{Number: number(r, "page"), Size: overviewChallenges}
	overview, err := s.contest.Overview(r.Context(), contest.Identity{}, page, overviewRows)
	if err != nil {
		s.fail(w, err)
		return
	}
	s.render(w, http.StatusOK, s.overviewPage, overview)
}

func (s *site) board(w http.ResponseWriter, r *http.Request) {
	standings, err := s.contest.Standings(r.Context(), contest.StandingsQuery{
		Challenge: r.PathValue("name"),
		Board:     contest.BoardID(number(r, "board")),
		Page:      contest.Page{Number: number(r, "page"), Size: boardRows},
	})
	if err != nil {
		s.fail(w, err)
		return
	}
	s.render(w, http.StatusOK, s.boardPage, standings)
}

// number reads a query parameter. What is not a number is 0, which asks for the default.
func number(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.URL.Query().Get(name))
	return n
}

type problem struct{ Title, Message string }

func (s *site) fail(w http.ResponseWriter, err error) {
	if contest.Refused(err) {
		s.render(w, http.StatusNotFound, s.errorPage, problem{"Not found", err.Error()})
		return
	}
	if !errors.Is(err, context.Canceled) {
		s.log.Error("a page could not be read", "error", err)
	}
	s.render(w, http.StatusInternalServerError, s.errorPage, problem{"The fault is ours", "try again in a moment"})
}

// render sends all of a page or none of it.
func (s *site) render(w http.ResponseWriter, status int, page *template.Template, data any) {
	var html bytes.Buffer
	if err := page.Execute(&html, data); err != nil {
		s.log.Error("a page could not be rendered", "error", err)
		http.Error(w, "the page could not be rendered; the fault is ours", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w)
}
