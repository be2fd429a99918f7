package api_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

// roles are the columns of expectations.
var roles = []string{"anonymous", "mistyped", "revoked", "session", "relay", "unverified", "verified", "banned", "organiser"}

const (
	toAnyone     = "200 401 401 401 401 200 200 200 200"
	toUsers      = "401 401 401 401 401 200 200 200 200"
	toRelays     = "401 401 401 401 200 401 401 401 401"
	toOrganisers = "404 401 401 401 401 404 404 404 200"
	toUnverified = "404 401 401 401 401 200 404 404 200"
	toVerified   = "404 401 401 401 401 404 200 404 200"
	toBanned     = "404 401 401 401 401 404 404 200 200"
	toNobody     = "404 401 401 401 401 404 404 404 404"
)

// expectations are on what season leaves behind.
var expectations = []struct{ operation, request, statuses string }{
	{"get-description", "GET /openapi.json", toAnyone},
	{"get-status", "GET /status", toAnyone},
	{"get-me", "GET /me", toUsers},
	{"list-challenges", "GET /challenges", toAnyone},
	{"get-challenge", "GET /challenges/matmul", toAnyone},
	{"get-challenge", "GET /challenges/scan", toOrganisers},
	{"get-challenge", "GET /challenges/nothing", toNobody},
	{"get-standings", "GET /challenges/matmul/standings", toAnyone},
	{"get-standings", "GET /challenges/matmul/standings?round=spring&unfiltered=true", toAnyone},
	{"get-standings", "GET /challenges/scan/standings", toOrganisers},
	{"list-records", "GET /challenges/matmul/records?round=all-time", toAnyone},
	{"list-records", "GET /challenges/scan/records", toOrganisers},
	{"get-overall", "GET /standings", toAnyone},
	{"get-overall", "GET /standings?round=all-time&unfiltered=true", toAnyone},
	{"get-overall", "GET /standings?round=autumn", toAnyone},
	{"get-overall", "GET /standings?page=1&page=2", "400 400 400 400 400 400 400 400 400"},
	{"list-rounds", "GET /rounds", toAnyone},
	{"get-round", "GET /rounds/autumn", toAnyone},
	{"get-winners", "GET /rounds/spring/winners", toAnyone},
	{"get-winners", "GET /rounds/summer/winners", toNobody},
	{"get-winners-csv", "GET /rounds/spring/winners.csv", toAnyone},
	{"get-winners-csv", "GET /rounds/summer/winners.csv", toNobody},
	{"get-user", "GET /users/1", toAnyone},
	{"get-user", "GET /users/2", toUnverified},
	{"get-user", "GET /users/3", toBanned},
	{"get-user", "GET /users/99", toNobody},
	{"list-submissions", "GET /submissions", toUsers},
	{"list-submissions", "GET /submissions?challenge=scan", "401 401 401 401 401 404 404 404 200"},
	{"list-user-submissions", "GET /users/1/submissions", "401 401 401 401 401 403 200 403 200"},
	{"get-submission", "GET /submissions/1", toAnyone},
	{"get-submission", "GET /submissions/2", toUnverified},
	{"get-submission", "GET /submissions/3", toBanned},
	{"get-submission", "GET /submissions/4", toVerified},
	{"get-submission", "GET /submissions/5?wait=20&seen=nothing", toVerified},
	{"get-submission", "GET /submissions/99?wait=20", toNobody},
	{"get-source", "GET /submissions/1/source", "403 401 401 401 401 403 200 403 200"},
	{"get-source", "GET /submissions/2/source", toUnverified},
	{"get-source", "GET /submissions/4/source", toVerified},
	{"submit", "POST /submissions", "401 401 401 401 401 201 201 403 201"},
	{"submit", "POST /submissions?challenge=scan", "401 401 401 401 401 422 422 422 201"},
	{"submit", "POST /submissions?challenge=nothing", "401 401 401 401 401 422 422 422 422"},
	{"get-relay", "GET /relay", toRelays},
	{"register", "POST /registrations", toRelays},
	{"revoke-token", "DELETE /me/token", "401 401 401 401 401 204 204 204 204"},
}

const winnersDiscordID = "100000000000000007"

// season returns each role's token. Users 1 to 3 are the verified, the unverified and the banned one, whose accepted entries
// have their numbers. The first also has 4, which is wrong, and 5, which waits. The round spring is published, summer is
// open, and autumn hides scan.
func season(c *cup) map[string]string {
	ctx := c.t.Context()
	verified := c.Verified(contest.Identity{Provider: contest.Discord, Subject: winnersDiscordID, Name: "winner"})
	unverified := c.User(contesttest.Identity("stranger")).Identity()
	banned := c.Verified(contesttest.Identity("outcast"))
	organiser, err := c.Appoint(ctx, contesttest.Organiser, c.User(contesttest.Identity("chair")).ID, "to run it")
	must(c.t, err)

	c.OpenRound(contest.RoundSpec{Prizes: "matmul: a mug; overall: a cup"})
	c.Score(verified, 300)
	c.Score(unverified, 200)
	c.Score(banned, 100)
	c.Enter(verified)
	c.Judge(c.Take(), 0)
	_, err = c.Ban(ctx, contesttest.Organiser, c.User(banned).ID, "for cheating")
	must(c.t, err)
	c.publish()
	c.Clock.Advance(time.Minute)
	c.OpenRound(contest.RoundSpec{Name: "summer"})
	c.OpenRound(contest.RoundSpec{Name: "autumn", Challenges: "reduce", Hidden: "scan", Opens: "2h", Freeze: "10m", Beat: "scan=1ms"})
	c.Enter(verified)

	tokens := map[string]string{
		"anonymous": "", "mistyped": "wcup_mistyped", "revoked": c.apiToken(verified), "session": c.Token(verified, contest.Session),
		"relay": c.relayToken(), "unverified": c.apiToken(unverified), "verified": c.apiToken(verified), "banned": c.apiToken(banned),
		"organiser": c.apiToken(organiser.Identity()),
	}
	must(c.t, c.SignOut(ctx, tokens["revoked"]))
	return tokens
}

// secrets are texts that only these roles, and organisers, are ever sent.
var secrets = map[string][]string{
	"stranger": {"unverified"}, "outcast": {"banned"}, winnersDiscordID: {"verified"}, "float* C) {}": {"verified", "unverified"},
	"scan": nil, "for cheating": nil, "reference_ptx": nil, "wcup_": nil,
}

type description struct {
	Paths map[string]map[string]struct {
		OperationID string `json:"operationId"`
		Responses   map[string]struct{ Content map[string]struct{} }
	}
}

func TestEveryOperationAgainstEveryRole(t *testing.T) {
	c := start(t)
	tokens := season(c)
	conforms := describedBy(c.get("", "/openapi.json").is(200))
	for _, e := range expectations {
		body := map[string]string{"submit": contesttest.Source, "register": registration}[e.operation]
		statuses := strings.Fields(e.statuses)
		for i, role := range roles {
			a := c.call(tokens[role], e.request, body)
			if strconv.Itoa(a.status) != statuses[i] {
				t.Errorf("%s gives %s the status %d; want %s: %.300s", e.request, role, a.status, statuses[i], a.body)
			}
			if err := conforms(e.operation, a); err != nil {
				t.Errorf("%s gives %s an answer that the description does not allow: %v", e.request, role, err)
			}
			for secret, trusted := range secrets {
				// A refusal may repeat what was asked for.
				if role != "organiser" && !slices.Contains(trusted, role) && !strings.Contains(e.request, secret) && strings.Contains(a.body, secret) {
					t.Errorf("%s tells %s of %s: %.600s", e.request, role, secret, a.body)
				}
			}
			if (a.status == 401) != (a.header.Get("WWW-Authenticate") == "Bearer") || a.header.Get("Cache-Control") != "no-store" {
				t.Errorf("%s gives %s the status %d with the headers %v", e.request, role, a.status, a.header)
			}
		}
	}
	c.get(tokens["verified"], "/me").is(401, "revoked")
}

func TestWhatIsHiddenIsAnsweredLikeWhatIsNotThere(t *testing.T) {
	c := start(t)
	token := season(c)["verified"]
	for _, pair := range []struct{ request, hidden, absent string }{
		{"GET /challenges/%s", "scan", "nothing"},
		{"GET /challenges/%s/standings?round=autumn", "scan", "nothing"},
		{"GET /challenges/%s/records", "scan", "nothing"},
		{"GET /submissions?challenge=%s", "scan", "nothing"},
		{"POST /submissions?challenge=%s", "scan", "nothing"},
		{"GET /users/%s", "2", "99"},
		{"GET /users/%s/submissions", "2", "99"},
		{"GET /submissions/%s", "2", "99"},
		{"GET /submissions/%s/source", "2", "99"},
	} {
		hidden := c.call(token, fmt.Sprintf(pair.request, pair.hidden), contesttest.Source)
		absent := c.call(token, fmt.Sprintf(pair.request, pair.absent), contesttest.Source)
		if hidden.status < 400 || hidden.body != strings.ReplaceAll(absent.body, pair.absent, pair.hidden) {
			t.Errorf("%s answers\n%s and\n%s", pair.request, hidden.body, absent.body)
		}
	}
}

func TestEveryOperationHasAnExpectation(t *testing.T) {
	unexpected := map[string]bool{}
	for _, methods := range as[description](start(t).get("", "/openapi.json")).Paths {
		for _, op := range methods {
			unexpected[op.OperationID] = true
		}
	}
	if len(unexpected) == 0 {
		t.Fatal("the description has no operations")
	}
	for _, e := range expectations {
		delete(unexpected, e.operation)
	}
	if len(unexpected) > 0 {
		t.Errorf("add expectations for %v", slices.Sorted(maps.Keys(unexpected)))
	}
}

// describedBy returns a check that an operation's description has an answer's status and type, and that its JSON fits the schema.
func describedBy(text answer) func(operation string, a answer) error {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text.body))
	must(text.t, err)
	compiler := jsonschema.NewCompiler()
	must(text.t, compiler.AddResource("urn:api", document))
	d, escape := as[description](text), strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace
	return func(operation string, a answer) error {
		kind, _, _ := strings.Cut(a.header.Get("Content-Type"), ";")
		for path, methods := range d.Paths {
			for method, op := range methods {
				response, ok := op.Responses[strconv.Itoa(a.status)]
				if _, typed := response.Content[kind]; op.OperationID != operation || !ok || !typed && a.body != "" {
					continue
				} else if !strings.HasSuffix(kind, "json") {
					return nil
				}
				schema, err := compiler.Compile(fmt.Sprintf("urn:api#/paths/%s/%s/responses/%d/content/%s/schema",
					escape(path), method, a.status, escape(kind)))
				must(text.t, err)
				value, err := jsonschema.UnmarshalJSON(bytes.NewBufferString(a.body))
				must(text.t, err)
				return schema.Validate(value)
			}
		}
		return fmt.Errorf("%s has no answer %d of the type %s", operation, a.status, kind)
	}
}

func TestOnlyABearerTokenSaysWhoCalls(t *testing.T) {
	c := start(t)
	who := contesttest.Identity("first")
	token := c.apiToken(who)
	c.call("", "GET /me", "", "Authorization", "bearer "+token).is(200, `"name":"first"`)
	c.call("", "GET /me", "", "Authorization", token).is(401, "Bearer TOKEN")
	c.call("", "GET /me", "", "Cookie", "warpcup_session="+c.Token(who, contest.Session)).is(401)
	c.get(c.Token(who, contest.Link), "/me").is(401)
	c.get("", "/me?token="+token).is(401)
}
