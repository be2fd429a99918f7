package bench

import (
	"database/sql"
	_ "embed"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/web"
)

//go:embed testdata/million.sql
var millionRows string

const (
	millionUsers = 10000
	// verdictPace is that of one H100 with a full queue.
	verdictPace = 110 * time.Millisecond
)

// crowd is a competition of a million submissions, most of them in an open round, behind its site and its API.
type crowd struct {
	*contesttest.Competition
	url    string
	random *rand.Rand
	// tokens are API tokens, of one user each.
	tokens []string
	// bestUS is beaten by each new verdict, so that every one changes the board.
	bestUS float64
}

func gather(b *testing.B) *crowd {
	c := &crowd{Competition: contesttest.Start(b), random: rand.New(rand.NewPCG(1, 2)), bestUS: 100}
	c.Stop()
	db, err := sql.Open("sqlite", c.Database())
	if err != nil {
		b.Fatal(err)
	}
	version := c.Config.Catalog.Find(challenge.Default).Version
	if _, err := db.ExecContext(b.Context(), millionRows, version, report.Protocol, time.Now().UnixMicro()); err != nil {
		b.Fatal(err)
	}
	if err := db.Close(); err != nil {
		b.Fatal(err)
	}
	c.Restart()
	start := time.Now()
	c.OpenRound(contest.RoundSpec{Opens: start.UTC().AddDate(0, 0, -10).Format("2006-01-02 15:04"), Closes: "11d", Zone: "UTC"})
	b.Logf("opening a round over ten days of entries took %.1f s", time.Since(start).Seconds())
	for range 500 {
		c.tokens = append(c.tokens, c.Token(c.someone(), contest.APIToken))
	}
	mux := http.NewServeMux()
	mux.Handle("/api/", api.New(c.Contest, c.Config.Log))
	mux.Handle("/", web.New(c.Contest, web.Config{Log: c.Config.Log}))
	server := httptest.NewServer(mux)
	b.Cleanup(server.Close)
	c.url = server.URL
	return c
}

// verifiedUser returns a random one's id.
func (c *crowd) verifiedUser() int { return 10*c.random.IntN(millionUsers/10) + 1 + c.random.IntN(9) }

func (c *crowd) someone() contest.Identity {
	return contesttest.Identity(fmt.Sprint("user", c.verifiedUser()))
}

func (c *crowd) get(b *testing.B, path string) time.Duration {
	request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, c.url+path, nil)
	if err != nil {
		b.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+c.tokens[c.random.IntN(len(c.tokens))])
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK || len(body) < 2000 {
		b.Fatalf("%s: %s, %v\n%s", path, response.Status, err, body)
	}
	return time.Since(start)
}

// BenchmarkMillion times one reader's requests over HTTP while new leaders keep coming. Nothing is warmed up.
func BenchmarkMillion(b *testing.B) {
	c := gather(b)
	const board = "/api/v1/challenges/matmul/standings?round=%s&page=%d"
	page := func() int { return 1 + c.random.IntN(80) }
	for _, read := range []struct {
		name string
		path func() string
	}{
		{"api/board", func() string { return fmt.Sprintf(board, contest.AllTime, page()) }},
		{"api/round", func() string { return fmt.Sprintf(board, "spring", page()) }},
		{"api/overall", func() string { return fmt.Sprintf("/api/v1/standings?page=%d", page()) }},
		{"api/history", func() string { return fmt.Sprintf("/api/v1/submissions?page=%d", 1+c.random.IntN(2)) }},
		{"site/board", func() string { return fmt.Sprintf("/challenges/matmul?page=%d", page()) }},
		{"site/user", func() string { return fmt.Sprintf("/users/%d", c.verifiedUser()) }},
	} {
		b.Run(read.name, func(b *testing.B) {
			var times []time.Duration
			for due := time.Now(); b.Loop(); {
				if time.Now().After(due) {
					c.bestUS *= 0.999
					c.Score(c.someone(), c.bestUS)
					due = time.Now().Add(verdictPace)
				}
				times = append(times, c.get(b, read.path()))
			}
			slices.Sort(times)
			for unit, share := range map[string]float64{"p50-ms": 0.5, "p99-ms": 0.99, "max-ms": 1} {
				b.ReportMetric(times[int(share*float64(len(times)-1))].Seconds()*1000, unit)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
