// Package web is the competition's site. Its pages are rendered on the server and
// load nothing from elsewhere; scripts only add to what works without them.
//
// routes.go lists every address. A page is a function from a visit to a template
// and its data, and the same function feeds the page's live part and its static copy.
// What a caller may see or do is for package contest to say.
package web

import (
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"github.com/warpcup/warpcup/internal/contest"
)

const securityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'self'"

// Config is how the site is reached, and how it reaches Discord.
type Config struct {
	// PublicURL is the site's address, with no path. With "" it is taken from each request.
	PublicURL string
	// OAuthClientID and OAuthClientSecret are the Discord application's. Without both, people sign in by links alone.
	OAuthClientID, OAuthClientSecret string
	// DiscordAPIURL is "" for Discord's own.
	DiscordAPIURL string
	// Stopping is closed once the server drains. It may be nil.
	Stopping <-chan struct{}
	Log      *slog.Logger
}

type site struct {
	contest *contest.Contest
	cfg     Config
	// origin is the scheme and host of PublicURL, or "".
	origin string
	feeds  *feeds
	tasks  tasks
	// exported is when a static copy was begun, and zero for the served site.
	exported time.Time
}

// New returns the site's handler. A live page's stream ends with its request's context.
func New(c *contest.Contest, cfg Config) http.Handler { return newSite(c, cfg).handler() }

func newSite(c *contest.Contest, cfg Config) *site {
	s := &site{contest: c, cfg: cfg, feeds: newFeeds(), tasks: tasks{byName: map[string]task{}}}
	if public, err := url.Parse(cfg.PublicURL); err == nil && public.Host != "" {
		s.origin = public.Scheme + "://" + public.Host
	}
	return s
}

func (s *site) static() bool { return !s.exported.IsZero() }

func (s *site) handler() http.Handler {
	mux := http.NewServeMux()
	for _, r := range routes() {
		if s.static() && r.access > public {
			continue
		}
		var handler http.Handler = s.serve(r)
		if r.access != watchers {
			handler = gzhttp.GzipHandler(handler)
		}
		mux.Handle(r.pattern, handler)
	}
	protection := http.NewCrossOriginProtection()
	if s.origin != "" {
		_ = protection.AddTrustedOrigin(s.origin) // it has a scheme, a host and no more
	}
	protection.SetDenyHandler(s.serve(route{access: anyone, handle: func(*visit) error {
		return contest.Forbidden("this form was sent from another site; open it here and send it again")
	}}))
	protected := protection.Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", securityPolicy+"; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// This keeps a link's token out of Referer. With no-referrer, a form's Origin would be null, which plain HTTP cannot check.
		w.Header().Set("Referrer-Policy", "strict-origin")
		protected.ServeHTTP(w, r)
	})
}
