package web

import (
	"net/http"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
)

// Patterns returns those of all routes.
func Patterns() (patterns []string) {
	for _, r := range routes() {
		patterns = append(patterns, r.pattern)
	}
	return patterns
}

// NewBrisk is New with short pauses. It also returns a count of the feeds that are being rendered.
func NewBrisk(c *contest.Contest, cfg Config) (http.Handler, func() int) {
	s := newSite(c, cfg)
	s.feeds.pace, s.feeds.keepAlive = 5*time.Millisecond, 20*time.Millisecond
	return s.handler(), func() int {
		s.feeds.mu.Lock()
		defer s.feeds.mu.Unlock()
		return len(s.feeds.of)
	}
}
