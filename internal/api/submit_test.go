package api_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/report"
)

const post, source, key = "POST /submissions", contesttest.Source, "Idempotency-Key"

func (c *cup) first() string { return c.apiToken(c.Verified(contesttest.Identity("first"))) }

func TestASubmissionCarriesItsOptionsToTheJudge(t *testing.T) {
	c := start(t)
	token := c.first()
	const query = "?file=dir/fast.cu&challenge=gemm&name=matmul&block=8x8&grid=(n%2B7)/8,128&shared=64&transpose_a=false&transpose_b=true"
	a := c.call(token, post+query, "// warpcup: transpose_a=true\n__global__ void matmul() {}\n").
		is(201, `"id":1,`, `"verdict":null`, `"time_us":null`, `"state":"waiting"`, `"status":"Place 1 in the queue."`)
	if got := a.header.Get("Location"); got != "/api/v1/submissions/1" {
		t.Errorf("it is at %q", got)
	}
	e := c.Take().Job().Entry
	o := e.Options
	if got := fmt.Sprintln(e.File, o.Challenge, o.Name, o.Block, o.Grid, o.Shared, *o.TransposeA, *o.TransposeB); got !=
		"fast.cu gemm matmul 8x8 (n+7)/8,128 64 false true\n" {
		t.Errorf("the job has %s", got)
	}
	c.call(token, post, "// warpcup: transpose_a=true\n__global__ void matmul() {}\n").
		is(201, `"options":{"challenge":"matmul","transpose_a":true}`)
	c.call(token, post+"?transpose_a=maybe", source).is(422, "query.transpose_a")
	c.call(token, post+"?blocks=16", source).is(422, "query.blocks")
}

func TestATestIsNeverRanked(t *testing.T) {
	c := start(t)
	token := c.first()
	c.call(token, post+"?test=true", source).is(201, `"test":true`)
	c.Judge(c.Take(), 100)
	c.get(token, "/submissions/1").is(200, `"time_us":100`)
	c.get(token, board).ranks()
	c.get("", "/submissions/1").is(404)
}

func TestASourceTravelsInTheEncodingThatItWasSavedIn(t *testing.T) {
	c := start(t)
	token := c.first()
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("// größe\r\n" + source)
	must(t, err)
	for i, file := range []struct{ sent, want string }{{wide, "// größe\n"}, {"// gr\xf6\xdfe\n" + source, "// gr\ufffd\ufffde\n"}} {
		c.call(token, post+"?file=gr%C3%B6%C3%9Fe.cu", file.sent, "Content-Type", "application/x-www-form-urlencoded").is(201)
		a := c.get(token, fmt.Sprintf("/submissions/%d/source", i+1)).is(200)
		if a.body != file.want+source || a.header.Get("Content-Disposition") != "attachment; filename*=utf-8''gr%C3%B6%C3%9Fe.cu" {
			t.Errorf("got %q with %v", a.body, a.header)
		}
	}
}

func TestARefusedEntryGetsAVerdictAndIsNotStored(t *testing.T) {
	c := start(t)
	token := c.first()
	const invalid = `"verdict":"invalid_entry"`
	c.call(token, post, "").is(422, invalid, "empty")
	c.call(token, post, "\x7fELF\x00\x01").is(422, invalid, "binary")
	c.call(token, post+"?file=notes.pdf", source).is(422, invalid, "not a .cu or .ptx")
	c.call(token, post+"?file=/home/scan.cu&block=sixteen", "__global__ void k() {}").
		is(422, invalid, `"kind":"launch"`, `"file":"scan.cu","challenge":"scan","device":{"kind":"gpu"`)
	c.call(token, post, `{"source": "x"}`, "Content-Type", "application/json; charset=utf-8").is(415, "--data-binary")
	c.call(token, post, "--x--", "Content-Type", "multipart/form-data; boundary=x").is(415, "--data-binary")
	const form = "application/x-www-form-urlencoded"
	c.call(token, post, "// One thread each.__global__ void k() {}", "Content-Type", form).is(415, "curl -d", "--data-binary")
	c.call(token, post, "#define T 16__global__ void k() {}", "Content-Type", form).is(415, "curl -d", "--data-binary")
	c.get(token, "/submissions").is(200, `"total":0`)
	c.call(token, post, "__global__ void k() {}", "Content-Type", form).is(201)
	c.call(token, post, "__global__ void k() {} // One line.", "Content-Type", "application/octet-stream").is(201)
}

func TestARepeatGivesTheSameSubmission(t *testing.T) {
	c := start(t, func(cfg *contest.Config) { cfg.Limits.Waiting = 1 })
	token := c.first()
	c.call(token, post, source, key, "one").is(201, `"id":1,`)
	c.call(token, post, source, key, "one").is(200, `"id":1,`)
	c.call(token, post, source+"// more", key, "one").is(422, "already made submission 1")
	c.call(token, post+"?block=8,8", source, key, "one").is(422, "already made submission 1")
	c.call(token, post+"?test=true", source, key, "one").is(422, "already made submission 1")
	c.call(token, post, source, key, strings.Repeat("k", contest.MaxKeyLength+1)).is(422, "at most 200 bytes")
	c.Judge(c.Take(), 100)

	c.Restart()
	c.serve()
	c.call(token, post, source, key, "one").is(200, `"id":1,`, `"verdict":"accepted"`)
	c.call(c.apiToken(contesttest.Identity("second")), post, source, key, "one").is(201, `"id":2,"user":"second"`)
	c.call(token, post, source).is(201, `"id":3,`)
}

// together sends one request many times at once, and returns the answers by status.
func (c *cup) together(times int, token string, headers ...string) map[int][]answer {
	answers := make([]answer, times)
	var senders sync.WaitGroup
	for i := range answers {
		senders.Go(func() { answers[i] = c.call(token, post, source, headers...) })
	}
	senders.Wait()
	byStatus := map[int][]answer{}
	for _, a := range answers {
		byStatus[a.status] = append(byStatus[a.status], a)
	}
	return byStatus
}

func TestRepeatsAtOneTimeMakeOneSubmission(t *testing.T) {
	c := start(t)
	token := c.first()
	got := c.together(16, token, key, "one")
	if len(got[201]) != 1 || len(got[200]) != 15 || slices.ContainsFunc(got[200], func(a answer) bool { return as[api.Details](a).ID != 1 }) {
		t.Errorf("the answers are %v", got)
	}
	c.get(token, "/submissions").is(200, `"total":1`)
}

func TestAUsersLimitsSayWhenToComeBack(t *testing.T) {
	c := start(t, func(cfg *contest.Config) { cfg.Limits.Waiting, cfg.Limits.PerMinute = 2, 3 })
	token := c.first()
	got := c.together(8, token)
	if len(got[201]) != 2 || len(got[429]) != 6 || got[429][0].is(429, "WARPCUP_MAX_WAITING").header.Get("Retry-After") != "2" {
		t.Fatalf("the answers are %v", got)
	}
	must(t, describedBy(c.get("", "/openapi.json").is(200, `"Retry-After":{`))("submit", got[429][0]))
	c.Judge(c.Take(), 100)
	c.Judge(c.Take(), 100)
	c.call(token, post, source).is(201)
	a := c.call(token, post, source, key, "later").is(429, "WARPCUP_MAX_PER_MINUTE")
	seconds := as[api.Problem](a).RetryAfter
	if seconds < 1 || seconds > 60 || a.header.Get("Retry-After") != strconv.Itoa(seconds) {
		t.Errorf("it says %s with %v", a.body, a.header)
	}
	c.call(c.apiToken(contesttest.Identity("second")), post, source).is(201)
	c.Clock.Advance(time.Duration(seconds) * time.Second)
	c.call(token, post, source, key, "later").is(201)

	must(t, c.Pause(t.Context(), contesttest.Organiser, "lunch"))
	if a := c.call(token, post, source).is(503, "lunch"); a.header.Get("Retry-After") != "" {
		t.Error("a pause has no end that is known")
	}
}

// begin sends the start of a request, and returns the answer that comes without the rest.
func (c *cup) begin(token, headerAndBody string, hangUp bool) answer {
	c.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.url, "http://"))
	must(c.t, err)
	defer conn.Close()
	_, err = fmt.Fprintf(conn, "POST /api/v1/submissions HTTP/1.1\r\nHost: cup\r\nAuthorization: Bearer %s\r\n%s", token, headerAndBody)
	if must(c.t, err); hangUp {
		must(c.t, conn.(*net.TCPConn).CloseWrite())
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(c.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(c.t, err)
	return answer{c.t, response.StatusCode, response.Header, string(text)}
}

func TestALongFileIsRefusedBeforeItHasArrived(t *testing.T) {
	const limit = 1000
	c := start(t, func(cfg *contest.Config) { cfg.Limits.SourceBytes = limit })
	token, longest := c.first(), source+strings.Repeat(" ", limit-len(source))
	c.call(token, post, longest+" ").is(413, "WARPCUP_MAX_SOURCE_BYTES", `"verdict":"invalid_entry"`)
	c.begin(token, "Content-Length: 1000000000\r\n\r\n", false).is(413, "WARPCUP_MAX_SOURCE_BYTES")
	c.begin(token, "Transfer-Encoding: chunked\r\n\r\nfffffff\r\n"+longest+" ", true).is(413, "WARPCUP_MAX_SOURCE_BYTES")
	c.begin("wcup_mistyped", "Content-Length: 1000000000\r\n\r\n", false).is(401)
	c.begin(token, "Content-Length: 1000\r\n\r\n"+source, true).is(400, "did not arrive whole")
	c.call(token, post, longest).is(201, `"id":1,`)
}

func TestWaitingFollowsASubmissionToItsVerdict(t *testing.T) {
	c := start(t)
	client := &api.Client{Server: c.url, Token: c.first()}
	queued := as[api.Details](c.call(client.Token, post, source).is(201))
	lease := c.Take()
	verdict := make(chan answer, 1)
	go func() { verdict <- c.get(client.Token, "/submissions/1?wait=20") }()

	lease.Progress(report.Progress{Stage: report.Running, Done: 1, Total: 4})
	running, err := client.Next(t.Context(), queued)
	if must(t, err); running.Status != "Being judged: running, 25 %." || running.Progress.Total != 4 || running.Verdict != nil {
		t.Errorf("got %+v", running)
	}
	c.get(client.Token, "/submissions/1?wait=1").is(200, `"state":"waiting"`)
	c.Judge(lease, 100)
	(<-verdict).is(200, `"report":{"verdict":"accepted"`, `"best":{"rank":1,`, `"contestants":1`)
}
