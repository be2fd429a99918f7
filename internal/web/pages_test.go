package web_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/web"
)

// get fetches a page, and checks its status and that it holds the parts in order.
func get(t *testing.T, c *contesttest.Competition, path string, status int, parts ...string) string {
	t.Helper()
	w := httptest.NewRecorder()
	web.New(c.Contest, slog.New(slog.DiscardHandler)).ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	if policy := w.Header().Get("Content-Security-Policy"); w.Code != status || !strings.HasPrefix(policy, "default-src 'none'") {
		t.Fatalf("%s has the status %d and the policy %q; want %d", path, w.Code, policy, status)
	}
	rest := w.Body.String()
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in %s:\n%s", part, path, w.Body)
		}
	}
	return w.Body.String()
}

func on(d report.Device) func(*contest.Config) { return func(cfg *contest.Config) { cfg.Device = d } }

func TestBoardIsShownFastestFirstAndPaged(t *testing.T) {
	c := contesttest.Start(t)
	for i := 51; i > 0; i-- {
		c.Score(contesttest.Identity(fmt.Sprintf("user%02d", i)), float64(100*i))
	}
	home := get(t, c, "/", http.StatusOK,
		"Matrix multiplication", "Test GPU", "user01", "100.0 µs", "20.0 TFLOP/s", "50.0 % of cuBLAS", "user10", "All 51 contestants")
	if strings.Contains(home, "user11") || strings.Contains(home, "modelled") || strings.Contains(home, "shared rank") {
		t.Errorf("the home page shows too much:\n%s", home)
	}
	get(t, c, "/challenges/matmul?page=x", http.StatusOK, "user01", "user50", "Page 1 of 2", "/challenges/matmul?board=1&amp;page=2")
	get(t, c, "/challenges/matmul?page=99999999999999999999", http.StatusOK, ">51<", "user51", "Previous", "Page 2 of 2")
}

func TestATieSharesItsMedalAndBarsFollowTheFastest(t *testing.T) {
	c := contesttest.Start(t)
	c.Score(contesttest.Identity("early"), 100.4)
	c.Score(contesttest.Identity("fast"), 100)
	c.Score(contesttest.Identity("slow"), 200)
	for _, path := range []string{"/", "/challenges/matmul"} {
		get(t, c, path, http.StatusOK,
			`place-1">=1<`, ">early<", `width="99.6%"`, "100.4 µs",
			`place-1">=1<`, ">fast<", `width="100.0%"`, "100.0 µs",
			`place-3">3<`, ">slow<", `width="50.0%"`, "= marks a shared rank")
	}
}

func TestUsersTextStaysText(t *testing.T) {
	c := contesttest.Start(t)
	c.Score(contesttest.Identity(`<script>"x"</script>`), 100)
	home := get(t, c, "/", http.StatusOK, "&lt;script&gt;")
	missing := get(t, c, "/challenges/%3Cscript%3E", http.StatusNotFound, "no challenge", "&lt;script&gt;", "matmul")
	if strings.Contains(home+missing, "<script") {
		t.Error("a script got through")
	}
}

func TestDevicesAreKeptApartAndModelledTimesLabelled(t *testing.T) {
	c := contesttest.Start(t, on(report.Device{}))
	get(t, c, "/", http.StatusOK, "No device yet", "No time is on this board yet")
	c.Restart(on(contesttest.CPU))
	c.Score(contesttest.Identity("first"), 100)
	c.Restart(on(contesttest.GPU))
	get(t, c, "/", http.StatusOK, "Test GPU", "No time is on this board yet", `href="/challenges/matmul?board=1">Test CPU`)
	get(t, c, "/challenges/matmul?board=1", http.StatusOK, `aria-current="page">Test CPU`, "first", "100.0 µs (modelled)", "not from a clock")
	get(t, c, "/challenges/matmul?board=2", http.StatusNotFound, "no board 2")
}

func TestEverythingThatAPageRefersToIsServedHere(t *testing.T) {
	c := contesttest.Start(t)
	references := regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(get(t, c, "/", http.StatusOK), -1)
	if len(references) < 3 {
		t.Fatalf("found only %q", references)
	}
	for _, reference := range references {
		if !strings.HasPrefix(reference[1], "/") || strings.HasPrefix(reference[1], "//") {
			t.Fatalf("%s is not on this site", reference[1])
		}
		get(t, c, reference[1], http.StatusOK)
	}
	get(t, c, "/templates/layout.html", http.StatusNotFound, "no page at this address")
}

func TestALostDatabaseShowsAsOurFault(t *testing.T) {
	c := contesttest.Start(t)
	get(t, c, "/healthz", http.StatusOK, "ok")
	c.Stop()
	get(t, c, "/healthz", http.StatusServiceUnavailable)
	if page := get(t, c, "/", http.StatusInternalServerError, "The fault is ours"); strings.Contains(page, "sql") {
		t.Errorf("the cause is on the page:\n%s", page)
	}
}

func TestAnOrganisersStatementIsShownAndRunsNoScript(t *testing.T) {
	c := contesttest.Start(t)
	own := *c.Config.Catalog.Find("matmul")
	own.Name, own.Title, own.Starter = "own", "<script>title", "// <script>starter"
	own.Statement = "# Heading\n\nAdd **two**.\n\n<script>x</script>\n\n[link](javascript:x)\n"
	if err := c.AddChallenge(t.Context(), &own); err != nil {
		t.Fatal(err)
	}
	page := get(t, c, "/challenges/own", http.StatusOK, "&lt;script&gt;title", "Add <strong>two</strong>", "&lt;script&gt;starter")
	if bad := regexp.MustCompile(`<script|javascript:|Heading|void reference`).FindString(page); bad != "" {
		t.Errorf("%s is on the page:\n%s", bad, page)
	}
}

func TestABoardShowsBandwidthAndSaysThatItIsBeingJudgedAgain(t *testing.T) {
	c := contesttest.Start(t)
	c.Enter(contesttest.Identity("first"))
	r := c.Accepted(100)
	r.TFLOPS, r.GBs, r.Baseline.Name = 0, 2370, "CUB"
	c.Finish(c.Take(), r)
	c.ChangeMatmul("v2")
	for _, path := range []string{"/", "/challenges/matmul"} {
		get(t, c, path, http.StatusOK, "being judged again", "earlier rules", ">Rate<", "first", "2370 GB/s", "50.0 % of CUB")
	}
}
