package e2e

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/store"
	"github.com/warpcup/warpcup/internal/store/pgtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

//go:embed testdata/rows.sql
var rowsSQL string

const (
	crowdUsers = 20
	// quickLease lets a test see a dead worker's job come round again.
	quickLease = "WARPCUP_LEASE_TIME=3s"
)

// crowd is verified users who send a small vector-add, and who remember what was acknowledged.
type crowd struct {
	t *testing.T
	// setup starts a server that leaves the judging to workers.
	setup
	database    string
	tokens      []string
	workerToken string
	source      []byte
	// dealt counts the submissions that send has given to the users.
	dealt int

	mu           sync.Mutex
	sites        []string
	acknowledged map[string]job.ID
	// refused holds the last answer to each submission that is still being tried.
	refused map[string]string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newCrowd takes "" for SQLite.
func newCrowd(t *testing.T, postgres string) *crowd {
	toolkittest.Need(t)
	c := &crowd{t: t, source: []byte(read(t, vectorAdd)), acknowledged: map[string]job.ID{}, refused: map[string]string{}}
	c.setup = setup{dir: t.TempDir(), flags: []string{"--device", "none"}, env: []string{quickLease, "WARPCUP_MAX_PER_MINUTE=100000"}}
	if c.database = postgres; postgres == "" {
		c.database = c.newDatabase()
	} else {
		c.env = append(c.env, "WARPCUP_DATABASE="+postgres)
	}
	c.organise(func(ctx context.Context, cup *contest.Contest) {
		shrinkChallenge(ctx, cup, "vector-add", "8192")
		for i := range crowdUsers {
			user := must(cup.Verify(ctx, operator, must(cup.FindUser(ctx, operator, fmt.Sprint("user", i), true)).ID, ""))
			c.tokens = append(c.tokens, must(cup.NewTokenFor(ctx, operator, user.ID, contest.APIToken)).Text)
		}
		c.workerToken = must(cup.NewWorkerToken(ctx, operator, "lab")).Text
	})
	return c
}

func (c *crowd) organise(work func(context.Context, *contest.Contest)) {
	organise(c.t, c.database, work)
}

// site returns a setup whose server keeps its address over restarts, and has the crowd use it.
func (c *crowd) site(flags ...string) setup {
	address, s := fmt.Sprint("127.0.0.1:", pgtest.FreePort(c.t)), c.setup
	s.flags = slices.Concat(s.flags, []string{"--listen", address}, flags)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sites = append(c.sites, "http://"+address)
	return s
}

// worker starts a real one on the CPU device. With no sandbox, each child starts in half the time.
func (c *crowd) worker(flags ...string) *server {
	w := setup{flags: flags, env: []string{"WARPCUP_TOKEN=" + c.workerToken}}
	return w.spawn(c.t, "worker", "--device", "cpu", "--insecure-no-sandbox")
}

// post makes one try at a submission, and returns the HTTP status, or 0.
func (c *crowd) post(site, key string, user, block int) int {
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	address := fmt.Sprintf("%s/api/v1/submissions?file=vector-add.ptx&block=%d", site, block)
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(c.source)))
	request.Header = http.Header{"Authorization": {"Bearer " + c.tokens[user]}, "Idempotency-Key": {key}}
	var body []byte
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case err != nil:
		c.refused[key] = err.Error()
		return 0
	case response.StatusCode >= http.StatusMultipleChoices:
		c.refused[key] = fmt.Sprintf("%s to user%d: %s", response.Status, user, body)
	default:
		var d api.Details
		must(0, json.Unmarshal(body, &d))
		c.acknowledged[key] = d.ID
		delete(c.refused, key)
	}
	return response.StatusCode
}

// send has count more submissions acknowledged, each tried on any server until it is. The result waits for that.
// The users take turns, since with no worker one who took more than a share would stay at the limit of waiting entries.
func (c *crowd) send(count int) (wait func()) {
	var users sync.WaitGroup
	first, end, target := c.dealt, c.dealt+count, c.count()+count
	c.dealt = end
	for start := first; start < min(first+crowdUsers, end); start++ {
		users.Go(func() {
			for n := start; n < end; n += crowdUsers {
				random := rand.New(rand.NewPCG(8, uint64(n)))
				key, block := fmt.Sprint("key ", n), 1+random.IntN(1024)
				for c.t.Context().Err() == nil && c.post(c.sites[random.IntN(len(c.sites))], key, n%crowdUsers, block)/100 != 2 {
					time.Sleep(200 * time.Millisecond)
				}
			}
		})
	}
	c.t.Cleanup(users.Wait)
	return func() { c.await(target) }
}

func (c *crowd) count() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.acknowledged)
}

// await returns once so many are acknowledged.
func (c *crowd) await(count int) {
	c.t.Helper()
	for seen := c.count(); seen < count; seen = c.count() {
		c.until(fmt.Sprint("submission ", seen+1), func() bool { return c.count() > seen })
	}
}

func (c *crowd) until(what string, done func() bool) {
	c.t.Helper()
	if !eventually(done) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.t.Fatalf("gave up waiting for %s; not acknowledged: %v", what, c.refused)
	}
}

func (c *crowd) status(s *server) (status api.Status) {
	must(0, json.Unmarshal([]byte(s.get("/api/v1/status")), &status))
	return status
}

// settle waits until nothing waits. Faults at random may meet one job three times, which an organiser then has judged again.
func (c *crowd) settle(s *server) {
	c.t.Helper()
	c.until("the last verdict", func() bool {
		waiting, aside := 0, 0
		for _, q := range c.status(s).Queues {
			waiting, aside = waiting+q.Waiting, aside+q.SetAside
		}
		if aside > 0 {
			c.organise(func(ctx context.Context, cup *contest.Contest) {
				for _, p := range must(cup.Service(ctx, operator)).SetAside {
					c.t.Logf("submission %d was set aside: %s", p.ID, p.Cause)
					must(0, cup.RejudgeSubmission(ctx, operator, p.ID, "it is innocent"))
				}
			})
		}
		return waiting+aside == 0
	})
}

// check holds the rows to the acknowledgements, and each server's board to the rows.
func (c *crowd) check(servers ...*server) {
	c.t.Helper()
	c.settle(servers[0])
	stored, bests := c.rows()
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, id := range c.acknowledged {
		if stored[key] != id {
			c.t.Errorf("%s was acknowledged as submission %d, and is stored as %d", key, id, stored[key])
		}
	}
	for _, s := range servers {
		board := must((&api.Client{Server: s.site}).Standings(c.t.Context(), api.BoardQuery{
			Challenge: "vector-add", RankingQuery: api.RankingQuery{PageQuery: api.PageQuery{Page: 1, PerPage: 2 * crowdUsers}},
		}))
		shown := map[string]float64{}
		for _, row := range board.Standings {
			if shown[row.User] = *row.TimeUS; slices.ContainsFunc(board.Standings, func(other api.Standing) bool {
				return *other.Rank > *row.Rank && *other.TimeUS < *row.TimeUS
			}) {
				c.t.Errorf("%s is ranked above a faster user", row.User)
			}
		}
		if len(bests) == 0 || !maps.Equal(shown, bests) {
			c.t.Errorf("the board has\n%v, and the rows\n%v", shown, bests)
		}
		if text := s.text(); strings.Contains(text, pgtest.Password) || strings.Count(text, "wcup_") != 1 {
			c.t.Error("the server printed a secret other than the organiser's link")
		}
	}
}

// rows reads the tables with no code of the store's, and checks that each submission has one verdict, and the right one.
func (c *crowd) rows() (stored map[string]job.ID, bests map[string]float64) {
	driver := map[bool]string{true: "pgx", false: "sqlite"}[store.IsPostgres(c.database)]
	db := must(sql.Open(driver, c.database))
	defer db.Close()
	rows, err := db.QueryContext(c.t.Context(), rowsSQL)
	must(0, err)
	defer rows.Close()
	stored, bests = map[string]job.ID{}, map[string]float64{}
	for rows.Next() {
		var id job.ID
		var key, user string
		var attempts, accepted int
		var us float64
		if must(0, rows.Scan(&id, &key, &user, &attempts, &accepted, &us)); attempts != 1 || accepted != 1 || stored[key] != 0 {
			c.t.Errorf("submission %d has %d verdicts, of which %d accept it; its key was first that of %d", id, attempts, accepted, stored[key])
		}
		stored[key], bests[user] = id, min(us, cmp.Or(bests[user], us))
	}
	must(0, rows.Err())
	return stored, bests
}
