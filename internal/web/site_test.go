package web_test

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/web"
)

// patience only keeps a broken test from hanging.
const patience = time.Minute

// site is a competition behind a real server.
type site struct {
	*contesttest.Competition
	t      *testing.T
	server *httptest.Server
	feeds  func() int
	// shutDown ends every request's context, as the server does when it stops.
	shutDown context.CancelFunc
}

// compete starts a competition that seldom ticks, since it would ask its database all the while that a browser takes.
func compete(t *testing.T, changes ...func(*contest.Config)) *contesttest.Competition {
	return contesttest.Start(t, slices.Insert(changes, 0, func(cfg *contest.Config) { cfg.Tick = 50 * time.Millisecond })...)
}

func start(t *testing.T, changes ...func(*contest.Config)) *site {
	return serve(t, compete(t, changes...), web.Config{})
}

func serve(t *testing.T, c *contesttest.Competition, cfg web.Config, changes ...func(*http.Server)) *site {
	cfg.Log = c.Config.Log
	handler, feeds := web.NewBrisk(c.Contest, cfg)
	// The test's own context ends before its cleanups, while a browser is still open.
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	s := &site{Competition: c, t: t, server: httptest.NewUnstartedServer(handler), feeds: feeds, shutDown: cancel}
	s.server.Config.BaseContext = func(net.Listener) context.Context { return ctx }
	for _, change := range changes {
		change(s.server.Config)
	}
	s.server.Start()
	t.Cleanup(s.server.Close)
	t.Cleanup(s.shutDown)
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must is for calls that fail only when the test's own setting is broken.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	// The pause grows, so that on a busy machine the asking does not crowd out what it waits for.
	for start := time.Now(); !holds(); time.Sleep(10*time.Millisecond + time.Since(start)/4) {
		if time.Since(start) > patience {
			t.Fatalf("it never came to be that %s", what)
		}
	}
}

func (s *site) verified(name string) contest.Identity { return s.Verified(contesttest.Identity(name)) }

func (s *site) organiser() contest.Identity {
	who := s.verified("chair")
	must(s.Appoint(s.t.Context(), contesttest.Organiser, s.User(who).ID, ""))
	return who
}

// closeAndPublish ends a round of one challenge, whose finalists keep their times.
func (s *site) closeAndPublish(round string) {
	must(s.CloseRound(s.t.Context(), contesttest.Organiser, round, ""))
	s.HoldFinal(nil)
	s.AwaitReview(round)
	must(s.Publish(s.t.Context(), contesttest.Organiser, round, ""))
}

// visitor has cookies, runs no script, and follows no redirect unless asked to.
type visitor struct {
	site   *site
	client *http.Client
	header http.Header
}

func (s *site) anonymous() *visitor {
	return &visitor{s, &http.Client{
		Jar:           must(cookiejar.New(nil)),
		Timeout:       patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}, http.Header{}}
}

func (s *site) as(who contest.Identity) *visitor {
	v := s.anonymous()
	v.post("/login/" + s.Token(who, contest.Link)).want(http.StatusSeeOther)
	return v
}

type reply struct {
	visitor *visitor
	request string
	status  int
	header  http.Header
	body    string
}

func (v *visitor) open(method, address, contentType string, body io.Reader) *http.Response {
	v.site.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = v.site.server.URL + address
	}
	request := must(http.NewRequest(method, address, body))
	request.Header = v.header.Clone()
	request.Header.Set("Content-Type", contentType)
	response, err := v.client.Do(request)
	check(v.site.t, err)
	return response
}

// do leaves a stream unread.
func (v *visitor) do(method, address, contentType string, body io.Reader) reply {
	v.site.t.Helper()
	response := v.open(method, address, contentType, body)
	defer response.Body.Close()
	r := reply{visitor: v, request: method + " " + address, status: response.StatusCode, header: response.Header}
	if response.Header.Get("Content-Type") != "text/event-stream" {
		r.body = string(must(io.ReadAll(response.Body)))
	}
	return r
}

func (v *visitor) get(format string, args ...any) reply {
	v.site.t.Helper()
	return v.do(http.MethodGet, fmt.Sprintf(format, args...), "", nil)
}

// post sends pairs of a field's name and its value.
func (v *visitor) post(path string, pairs ...string) reply {
	v.site.t.Helper()
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		form.Add(pairs[i], pairs[i+1])
	}
	return v.do(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

// submit sends the entry's form. A name with a dot is that of an uploaded file.
func (v *visitor) submit(pairs ...string) reply {
	v.site.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(pairs); i += 2 {
		if strings.Contains(pairs[i], ".") {
			must(io.WriteString(must(form.CreateFormFile("upload", pairs[i])), pairs[i+1]))
		} else {
			check(v.site.t, form.WriteField(pairs[i], pairs[i+1]))
		}
	}
	check(v.site.t, form.Close())
	return v.do(http.MethodPost, "/submit", form.FormDataContentType(), &body)
}

// want checks the status, and that the body holds the parts in order.
func (r reply) want(status int, parts ...string) reply {
	t := r.visitor.site.t
	t.Helper()
	if r.status != status {
		t.Fatalf("%s has the status %d; want %d:\n%s\n%s", r.request, r.status, status, r.text(), r.visitor.site.Log)
	}
	rest := r.body
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in %s:\n%s", part, r.request, r.text())
		}
	}
	return r
}

func (r reply) ok(parts ...string) reply {
	r.visitor.site.t.Helper()
	return r.want(http.StatusOK, parts...)
}

func (r reply) lacks(parts ...string) reply {
	r.visitor.site.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.body, part) {
			r.visitor.site.t.Fatalf("%q is in %s:\n%s", part, r.request, r.text())
		}
	}
	return r
}

func (r reply) follow() reply {
	r.visitor.site.t.Helper()
	return r.visitor.get("%s", r.want(http.StatusSeeOther).header.Get("Location"))
}

// find returns a pattern's first group as text.
func (r reply) find(pattern string) string {
	r.visitor.site.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.body)
	if match == nil {
		r.visitor.site.t.Fatalf("nothing matches %s in %s:\n%s", pattern, r.request, r.text())
	}
	return html.UnescapeString(match[1])
}

func (r reply) secret() string { return r.ok().find(`id="secret" value="([^"]+)"`) }

var markup = regexp.MustCompile(`(<[^>]*>|\s)+`)

func (r reply) text() string { return fmt.Sprintf("%.3000s", markup.ReplaceAllString(r.body, " ")) }
