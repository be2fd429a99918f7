package web_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/web"
)

var roles = [...]string{"anonymous", "unverified", "verified", "banned", "organiser"}

// answers holds a status for each role. toLogin is a redirect to the sign-in page, and 303 is any other.
type answers [len(roles)]int

const toLogin = 1

var (
	everyone     = answers{200, 200, 200, 200, 200}
	everyoneActs = answers{303, 303, 303, 303, 303}
	signedIn     = answers{toLogin, 200, 200, 200, 200}
	deskPage     = answers{toLogin, 403, 403, 403, 200}
	deskAct      = answers{401, 403, 403, 403, 303}
)

// trial is a request that is right for its route, so that only the role decides the answer.
type trial struct {
	want answers
	// path is "" where the route's pattern has no variable. TOKEN in it, and NAME in the form, are new for each request.
	path  string
	form  []string
	token func() string
}

// cast is a competition with a user in each role, and a trial for every route. The verified user owns all that has an owner.
type cast struct {
	*site
	users  map[string]contest.Identity
	trials map[string]trial
	// routes tells which pattern a request reaches.
	routes *http.ServeMux
	sent   int
}

func newCast(t *testing.T) *cast {
	s := serve(t, compete(t), newDiscord(t).config())
	c := &cast{site: s, routes: http.NewServeMux(), users: map[string]contest.Identity{
		"unverified": contesttest.Identity("unverified"), "verified": s.verified("verified"),
		"banned": s.verified("banned"), "organiser": s.organiser(),
	}}
	for _, pattern := range web.Patterns() {
		c.routes.Handle(pattern, http.NotFoundHandler())
	}
	owner := c.users["verified"]
	s.Score(c.users["unverified"], 300)
	s.Score(c.users["banned"], 200)
	must(s.Ban(t.Context(), contesttest.Organiser, s.User(c.users["banned"]).ID, "cheating"))
	s.OpenRound(contest.RoundSpec{Name: "autumn"})
	finalist := s.Score(owner, 120)
	s.closeAndPublish("autumn")
	s.OpenRound(contest.RoundSpec{})
	s.OpenRound(contest.RoundSpec{Name: "summer", Challenges: "scan"})
	accepted, compiled := s.Enter(owner), s.Accepted(100)
	compiled.PTX = ".version 8.0"
	s.Finish(s.Take(), compiled)
	entry, waiting, user := fmt.Sprint("/submissions/", accepted), s.Enter(owner), fmt.Sprint("/users/", s.User(owner).ID)

	link := func() string { return s.Token(owner, contest.Link) }
	invitation := func() string { return must(s.Invite(t.Context(), contesttest.Organiser, "club", 1)).Text }
	token := func() string { return fmt.Sprint(must(s.NewToken(t.Context(), owner, contest.APIToken, "laptop")).ID) }
	round := func(name string, challenge string) []string {
		return []string{"name", name, "challenge", challenge, "opens", "1d", "closes", "1d", "zone", "UTC"}
	}
	act := func(name string) []string { return []string{"act", name, "reason", "a test"} }
	private := answers{403, 403, 200, 403, 200}

	c.trials = map[string]trial{
		"GET /{$}":                          {want: everyone, path: "/"},
		"GET /challenges/{name}":            {want: everyone, path: "/challenges/matmul"},
		"GET /challenges/{name}/starter.cu": {want: everyone, path: "/challenges/matmul/starter.cu"},
		"GET /standings":                    {want: everyone},
		"GET /rounds":                       {want: everyone},
		"GET /rounds/{name}":                {want: everyone, path: "/rounds/spring"},
		"GET /rounds/{name}/winners.csv":    {want: everyone, path: "/rounds/autumn/winners.csv"},
		"GET /users/{id}":                   {want: everyone, path: user},
		"GET /submissions/{id}":             {want: everyone, path: entry},
		"GET /submissions/{id}/source.txt":  {want: private, path: entry + "/source.txt"},
		"GET /submissions/{id}/ptx.txt":     {want: private, path: entry + "/ptx.txt"},
		"GET /static/{file}":                {want: everyone, path: s.anonymous().get("/").find(`href="(/static/site-\w+\.css)"`)},

		"GET /live/{$}":                     {want: everyone, path: "/live/"},
		"GET /live/challenges/{name}":       {want: everyone, path: "/live/challenges/matmul"},
		"GET /live/standings":               {want: everyone},
		"GET /live/rounds/{name}":           {want: everyone, path: "/live/rounds/spring"},
		"GET /live/submissions/{id}":        {want: answers{404, 404, 200, 404, 200}, path: fmt.Sprint("/live/submissions/", waiting)},
		"GET /live/organiser/rounds/{name}": {want: answers{401, 403, 403, 403, 200}, path: "/live/organiser/rounds/spring"},

		"GET /login":                 {want: everyone},
		"GET /login/{token}":         {want: everyone, path: "/login/TOKEN", token: link},
		"POST /login/{token}":        {want: everyoneActs, path: "/login/TOKEN", token: link},
		"GET /join/{token}":          {want: everyone, path: "/join/TOKEN", token: invitation},
		"POST /join/{token}":         {want: everyoneActs, path: "/join/TOKEN", token: invitation, form: []string{"name", "NAME"}},
		"GET /auth/discord":          {want: everyoneActs},
		"GET /auth/discord/callback": {want: answers{403, 403, 403, 403, 403}, path: "/auth/discord/callback?code=1&state=unasked"},
		"POST /logout":               {want: everyoneActs},

		"GET /submit":           {want: signedIn},
		"POST /submit":          {want: answers{401, 303, 303, 403, 303}, form: []string{"source", contesttest.Source}},
		"GET /submissions":      {want: signedIn},
		"GET /account":          {want: signedIn},
		"POST /account/privacy": {want: answers{401, 303, 303, 303, 303}},
		"POST /account/link":    {want: answers{401, 200, 200, 200, 200}},
		"POST /account/tokens":  {want: answers{401, 200, 200, 200, 200}},

		"POST /users/{id}/tokens/{token}/revoke": {want: answers{401, 403, 303, 403, 303}, path: user + "/tokens/TOKEN/revoke", token: token},

		"GET /organiser":                     {want: deskPage},
		"POST /organiser/intake":             {want: deskAct, form: act("resume")},
		"POST /organiser/rejudge":            {want: deskAct, form: []string{"challenge", "matmul", "reason", "a test"}},
		"GET /organiser/invitations":         {want: deskPage},
		"POST /organiser/invitations":        {want: answers{401, 403, 403, 403, 200}, form: []string{"uses", "3"}},
		"GET /organiser/rounds/new":          {want: deskPage},
		"POST /organiser/rounds/new":         {want: deskAct, form: round("winter", "reduce")},
		"GET /organiser/rounds/{name}":       {want: deskPage, path: "/organiser/rounds/autumn"},
		"POST /organiser/rounds/{name}":      {want: deskAct, path: "/organiser/rounds/summer", form: act("close")},
		"GET /organiser/rounds/{name}/edit":  {want: deskPage, path: "/organiser/rounds/summer/edit"},
		"POST /organiser/rounds/{name}/edit": {want: deskAct, path: "/organiser/rounds/summer/edit", form: round("summer", "softmax")},
		"GET /organiser/users":               {want: deskPage},
		"GET /organiser/users/{id}":          {want: deskPage, path: "/organiser" + user},
		"POST /organiser/users/{id}":         {want: deskAct, path: "/organiser" + user, form: act("verify")},
		"POST /submissions/{id}":             {want: deskAct, path: entry, form: act("rejudge")},
		"GET /organiser/audit":               {want: deskPage},

		"GET /organiser/rounds/{name}/finalists/{id}": {want: deskPage, path: fmt.Sprint("/organiser/rounds/autumn/finalists/", finalist)},

		"GET /healthz":         {want: everyone},
		"GET /healthz/judging": {want: everyone},
		"GET /status":          {want: everyone},
		"GET /live/status":     {want: everyone},
		"/":                    {want: answers{404, 404, 404, 404, 404}, path: "/nowhere"},
	}
	return c
}

// prepare returns a function that sends a route's trial with a new session, having made sure that it reaches that route.
func (c *cast) prepare(pattern, role string) (*visitor, func() reply) {
	trial, v := c.trials[pattern], c.anonymous()
	if who, known := c.users[role]; known {
		v = c.as(who)
	}
	_, rest, _ := strings.Cut(pattern, "/")
	method, path := http.MethodGet, cmp.Or(trial.path, "/"+rest)
	if strings.HasPrefix(pattern, "POST") {
		method = http.MethodPost
	}
	if trial.token != nil {
		path = strings.Replace(path, "TOKEN", trial.token(), 1)
	}
	if _, reached := c.routes.Handler(httptest.NewRequest(method, path, nil)); reached != pattern {
		c.t.Fatalf("%s %s reaches %s, and not %s", method, path, reached, pattern)
	}
	form := slices.Clone(trial.form)
	if i := slices.Index(form, "NAME"); i >= 0 {
		c.sent++
		form[i] = fmt.Sprint("guest ", c.sent)
	}
	return v, func() reply {
		switch {
		case pattern == "POST /submit":
			return v.submit(form...)
		case method == http.MethodPost:
			return v.post(path, form...)
		}
		return v.get("%s", path)
	}
}

func (s *site) acts() int {
	return must(s.AuditLog(s.t.Context(), contesttest.Organiser, contest.Page{})).Page.Total
}

func TestEveryRouteAnswersEveryRoleAsItShould(t *testing.T) {
	t.Parallel()
	c := newCast(t)
	patterns := slices.Sorted(slices.Values(web.Patterns()))
	if tried := slices.Sorted(maps.Keys(c.trials)); !slices.Equal(tried, patterns) {
		t.Fatalf("the routes and their trials differ:\n%q\n%q", patterns, tried)
	}
	for _, pattern := range patterns {
		for i, role := range roles {
			_, send := c.prepare(pattern, role)
			before, r := c.acts(), send()
			status := r.status
			if strings.HasPrefix(r.header.Get("Location"), "/login") {
				status = toLogin
			}
			if want := c.trials[pattern].want[i]; status != want {
				t.Errorf("%s as %s has the status %d; want %d:\n%s", r.request, role, status, want, r.text())
			}
			if status >= 400 && c.acts() != before {
				t.Errorf("%s as %s is refused, and yet is in the audit log", r.request, role)
			}
			checkHeaders(t, r, role)
		}
	}
}

func checkHeaders(t *testing.T, r reply, role string) {
	t.Helper()
	want := map[string]string{
		"Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
			"base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
		"X-Content-Type-Options":      "nosniff",
		"Referrer-Policy":             "strict-origin",
		"Access-Control-Allow-Origin": "",
	}
	switch {
	case strings.Contains(r.request, "/static/"):
		want["Cache-Control"] = "public, max-age=31536000, immutable"
	case role != "anonymous" || r.header.Get("Cache-Control") != "private, no-cache":
		want["Cache-Control"] = "private, no-store"
	}
	for name, value := range want {
		if got := r.header.Get(name); got != value {
			t.Errorf("%s as %s has %s: %s; want %s", r.request, role, name, got, value)
		}
	}
}

func TestEveryFormIsRefusedFromAnotherSite(t *testing.T) {
	t.Parallel()
	c := newCast(t)
	for _, pattern := range web.Patterns() {
		if !strings.HasPrefix(pattern, "POST") {
			continue
		}
		v, send := c.prepare(pattern, "organiser")
		before := c.acts()
		for _, header := range []http.Header{
			{"Sec-Fetch-Site": {"cross-site"}, "Origin": {"https://elsewhere.example"}},
			{"Sec-Fetch-Site": {"same-site"}},
			// Over plain HTTP a browser sends Origin alone.
			{"Origin": {"http://elsewhere.example"}},
			{"Origin": {"null"}},
		} {
			v.header = header
			if r := send().want(http.StatusForbidden, "sent from another site"); r.header.Get("Set-Cookie") != "" || c.acts() != before {
				t.Errorf("%s with %v has had an effect", r.request, header)
			}
		}
		v.header = http.Header{"Origin": {c.server.URL}}
		if r := send(); r.status >= 400 && r.status != http.StatusUnprocessableEntity {
			t.Errorf("%s from the site itself has the status %d", r.request, r.status)
		}
	}
}

func TestAProxyThatChangesTheHostStillLetsFormsThrough(t *testing.T) {
	s := serve(t, compete(t), web.Config{PublicURL: "http://cup.example"})
	v := s.anonymous()
	v.header.Set("Origin", "http://cup.example")
	v.post("/login/" + s.Token(s.organiser(), contest.Link)).follow().ok("Organise")
	if link := v.post("/account/link").lacks("this machine alone").secret(); !strings.HasPrefix(link, "http://cup.example/login/") {
		t.Errorf("the link is %s", link)
	}
}
