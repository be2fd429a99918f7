package api_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

// anyList has the rows of whichever list an answer holds.
type anyList struct {
	api.Paging
	Standings, Records, Submissions, Totals, Rounds []row
}

type row struct {
	ID         int
	Name, User string
}

func (l anyList) rows() []row {
	return slices.Concat(l.Standings, l.Records, l.Submissions, l.Totals, l.Rounds)
}

func TestPagesAddUpToTheWholeList(t *testing.T) {
	c := start(t)
	organiser, err := c.Appoint(t.Context(), contesttest.Organiser, c.User(contesttest.Identity("chair")).ID, "to run it")
	must(t, err)
	for i := range 5 {
		c.Score(c.Verified(contesttest.Identity(fmt.Sprint("user", i))), float64(900-100*i))
		c.Enter(organiser.Identity())
		c.Judge(c.Take(), 0)
		c.OpenRound(contest.RoundSpec{Name: fmt.Sprint("week-", i), Opens: fmt.Sprint(1+i, "d")})
	}
	token := c.apiToken(organiser.Identity())
	for path, first := range map[string]row{
		"/challenges/matmul/standings": {ID: 9, User: "user4"},
		"/challenges/matmul/records":   {ID: 1, User: "user0"},
		"/standings":                   {User: "user4"},
		"/rounds":                      {Name: "week-4"},
		"/submissions":                 {ID: 10, User: "chair"},
		"/users/1/submissions":         {ID: 10, User: "chair"},
	} {
		whole := as[anyList](c.get(token, path).is(200)).rows()
		if len(whole) != 5 || whole[0] != first {
			t.Fatalf("%s has %v", path, whole)
		}
		for page, want := range map[int][]row{1: whole[:2], 2: whole[2:4], 3: whole[4:], 4: nil, 1 << 62: nil} {
			got := as[anyList](c.get(token, fmt.Sprintf("%s?per_page=2&page=%d", path, page)).is(200))
			if !slices.Equal(got.rows(), want) || got.Paging != (api.Paging{Page: page, Pages: 3, Total: 5}) {
				t.Errorf("page %d of %s is %+v; want %v", page, path, got, want)
			}
		}
		c.get(token, fmt.Sprint(path, "?per_page=", api.MaxPerPage)).is(200)
		c.get(token, fmt.Sprint(path, "?per_page=", api.MaxPerPage+1)).is(422, "per_page", fmt.Sprint(api.MaxPerPage))
		c.get(token, path+"?per_page=0").is(422, "per_page")
		c.get(token, path+"?page=0").is(422, "query.page")
		c.get(token, path+"?page=last").is(422, "query.page")
	}
	names := c.Open().Names()
	got := as[api.Challenges](c.get("", "/challenges?per_page=2&page=2").is(200))
	if got.Total != len(names) || len(got.Challenges) != 2 || got.Challenges[0].Name != names[2] {
		t.Errorf("the second page of the challenges is %+v", got)
	}
}

func TestAnEmptyListIsAnArrayOnOnePage(t *testing.T) {
	c := start(t)
	token := c.apiToken(contesttest.Identity("first"))
	for path, name := range map[string]string{
		"/challenges/matmul/standings": "standings", "/challenges/matmul/records": "records", "/standings": "totals",
		"/rounds": "rounds", "/submissions": "submissions",
	} {
		c.get(token, path).is(200, `"`+name+`":[]`, `"page":1,"pages":1,"total":0`)
	}
	c.get(token, "/users/1").is(200, `"bests":[],"wins":[]`)
}

func TestAMalformedRequestIsToldItsFault(t *testing.T) {
	c := start(t)
	c.get("", "/challenges/matmul/standings?rund=spring").is(422, "query.rund")
	c.get("", "/challenges/matmul/standings?round=100%").is(400, "percent-encode")
	c.get("", "/challenges/matmul/standings?page=1&page=2").is(400, "more than once")
	c.get("", "/challenges/matmul/standings?round=spring").is(404, "spring")
	c.get("", "/challenges/matmul/standings?board=7").is(404, "no board 7")
	c.get("", "/challenges/matmull").is(404, "matmul")
	c.get("", "/submissions/99999999999999999999").is(422, "path.id")
	c.get("", "/submissions/1?wait=21").is(422, "query.wait")
	c.call("", "PUT /me", "").is(404, "openapi.json")
	c.Stop()
	c.get("", "/rounds").is(500, "no fault of yours")
	c.AwaitLog("operation=list-rounds")
}
