// Package web is the competition's site: pages rendered on the server, with no
// script and nothing loaded from elsewhere.
package web

import (
	"context"
	"embed"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"

	"github.com/warpcup/warpcup/internal/contest"
)

//go:embed templates static
var files embed.FS

const securityPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Contest is what the site needs of a competition.
type Contest interface {
	Check(context.Context) error
	Overview(ctx context.Context, caller contest.Identity, page contest.Page, rows int) (contest.Overview, error)
	Standings(context.Context, contest.StandingsQuery) (contest.Standings, error)
}

type site struct {
	contest Contest
	log     *slog.Logger

	overviewPage, boardPage, errorPage *template.Template
}

// New returns the site's handler.
func New(c Contest, log *slog.Logger) http.Handler {
	s := &site{contest: c, log: log, overviewPage: parse("overview.html"), boardPage: parse("board.html"), errorPage: parse("error.html")}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.overview)
	mux.HandleFunc("GET /challenges/{name}", s.board)
	mux.HandleFunc("GET /healthz", s.health)
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) {
		s.fail(w, contest.Refusal("there is no page at this address"))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", securityPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-cache")
		mux.ServeHTTP(w, r)
	})
}

func (s *site) health(w http.ResponseWriter, r *http.Request) {
	if err := s.contest.Check(r.Context()); err != nil {
		s.log.Error("the health check failed", "error", err)
		http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
