package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/queue"
	"github.com/warpcup/warpcup/internal/web"
)

const (
	webTimeout      = 30 * time.Second
	webDrainTimeout = 5 * time.Second
	// requestGrace is what an ordinary request is given before the server ends those that would wait on.
	requestGrace = 250 * time.Millisecond
)

func (s *server) handler(stopping <-chan struct{}) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/api/", api.New(s.contest, s.log))
	mux.Handle("GET "+queue.Path, s.hub)
	mux.Handle("GET /metrics", s.metrics.Handler(s.contest))
	mux.Handle("/", web.New(s.contest, web.Config{
		PublicURL: s.publicURL, OAuthClientID: s.ClientID, OAuthClientSecret: s.ClientSecret, DiscordAPIURL: s.APIURL, Log: s.log,
		Stopping: stopping,
	}))
	return mux
}

// serveSite prints the last line of the start, and returns when it is time to stop.
func (s *server) serveSite(ctx context.Context, listener net.Listener) error {
	link, err := s.contest.OrganiserLink(ctx)
	if err != nil {
		return fmt.Errorf("making the organiser's link: %w", err)
	}
	fmt.Fprintf(s.out, "Sign in as the organiser, once and within a day, at\n  %s%s\n", s.siteURL, link.Path())
	requests, endRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer endRequests()
	site := &http.Server{
		Handler: s.handler(ctx.Done()),
		// Live pages never end by themselves.
		BaseContext:  func(net.Listener) context.Context { return requests },
		ReadTimeout:  webTimeout,
		WriteTimeout: webTimeout,
		ErrorLog:     slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- site.Serve(listener) }()
	fmt.Fprintf(s.out, "Site:    %s\n", localURL(listener.Addr()))
	select {
	case err := <-failed:
		return fmt.Errorf("serving the site: %w", err)
	case <-ctx.Done():
	}
	s.log.Info("stopping once the jobs in hand are done; waiting submissions are kept", "within", s.DrainTime)
	s.judges.Wait()
	time.AfterFunc(requestGrace, endRequests)
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), webDrainTimeout)
	defer cancel()
	if err := site.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return site.Close()
}

// localURL is an address that a browser on this machine can open.
func localURL(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", tcp.Port)
	}
	return "http://" + address.String()
}
