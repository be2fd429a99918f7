package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

const vectorAdd = "testdata/vector-add.ptx"

func openClub(t *testing.T, device string, env ...string) clubNight {
	c := clubNight{setup: setup{dir: t.TempDir(), flags: []string{"--device", device}, env: env}.small(t)}
	c.server = c.setup.start(t)
	return c
}

// laptop runs the client commands, with a home of its own.
type laptop struct {
	t                          *testing.T
	home, server, token, stdin string
}

func (c clubNight) laptopOf(user string) laptop {
	return laptop{t: c.t, home: c.t.TempDir(), server: c.site, token: strings.TrimSpace(c.admin("token", user))}
}

func (l laptop) typing(stdin string) laptop {
	l.stdin = stdin
	return l
}

// client is a command under way. Its standard error is followed like a server's output.
type client struct {
	*server
	stdout bytes.Buffer
}

func (l laptop) begin(args ...string) *client {
	l.t.Helper()
	program, err := os.Executable()
	if err != nil {
		l.t.Fatal(err)
	}
	if l.server != "" {
		args = append(args, "--server", l.server)
	}
	c := &client{server: &server{t: l.t, cmd: exec.Command(program, args...), exited: make(chan struct{}), printed: make(chan struct{}, 1)}}
	env := []string{"WARPCUP_TOKEN=" + l.token, "HOME=" + l.home, "XDG_CONFIG_HOME=" + l.home, "AppData=" + l.home}
	c.cmd.Env, c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = setup{env: env}.environment(l.t), strings.NewReader(l.stdin), &c.stdout, c.server
	if err := c.cmd.Start(); err != nil {
		l.t.Fatal(err)
	}
	go func() {
		_ = c.cmd.Wait()
		close(c.exited)
	}()
	l.t.Cleanup(c.kill)
	return c
}

// printed is what a command has left on the terminal.
type printed struct {
	t              *testing.T
	stdout, stderr string
}

// ends checks the exit status, and that the command printed no token and nothing that steers a terminal.
func (c *client) ends(status int) printed {
	c.t.Helper()
	got := c.wait()
	p, both := printed{c.t, c.stdout.String(), c.text()}, c.stdout.String()+c.text()
	if got != status {
		c.t.Fatalf("warpcup %q exits with %d, and not %d, after:\n%s", c.cmd.Args[1:], got, status, both)
	}
	steers := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if strings.ContainsFunc(both, steers) || regexp.MustCompile(`wcup_\w`).MatchString(both) {
		c.t.Errorf("warpcup %q prints %q", c.cmd.Args[1:], both)
	}
	return p
}

func (l laptop) run(status int, args ...string) printed {
	l.t.Helper()
	return l.begin(args...).ends(status)
}

// fails checks that a command gives no result, and says why.
func (l laptop) fails(why string, args ...string) {
	l.t.Helper()
	l.run(2, args...).out("^$").notes("(?m)^warpcup: .*" + why)
}

func (p printed) out(patterns ...string) printed {
	p.t.Helper()
	want(p.t, p.stdout, patterns...)
	return p
}

func (p printed) notes(patterns ...string) printed {
	p.t.Helper()
	want(p.t, p.stderr, patterns...)
	return p
}

// has checks that the result is one JSON object with these values, each as "PATH=JSON". A * in a path stands for every element.
func (p printed) has(values ...string) {
	p.t.Helper()
	for _, value := range values {
		path, wanted, _ := strings.Cut(value, "=")
		if got := pick([]byte(p.stdout), strings.Split(path, ".")); !regexp.MustCompile("^" + wanted + "$").MatchString(got) {
			p.t.Errorf("%s is %s, and not %s, in:\n%s", path, got, wanted, p.stdout)
		}
	}
}

func pick(text json.RawMessage, path []string) string {
	var object map[string]json.RawMessage
	var array []json.RawMessage
	switch {
	case len(path) == 0:
		return string(text)
	case path[0] == "*" && json.Unmarshal(text, &array) == nil && array != nil:
		var picked []string
		for _, element := range array {
			picked = append(picked, pick(element, path[1:]))
		}
		return strings.Join(picked, " ")
	case json.Unmarshal(text, &object) == nil && object[path[0]] != nil:
		return pick(object[path[0]], path[1:])
	}
	return "missing"
}

func TestSubmitShowAndSubmissions(t *testing.T) {
	t.Parallel()
	const number = `[\d.]+`
	c := openClub(t, "cpu")
	first, second, reader := c.laptopOf("first"), c.laptopOf("second"), laptop{t: t, home: t.TempDir(), server: c.site}
	reader.run(0, "show", "--json").has("standings.*=")
	first.run(0, "submissions", "--json").has("submissions.*=")

	accepted := first.run(0, "submit", vectorAdd, "--block", "64").notes("^Submission 1 is stored", "not verified").
		out(append(figures("cpu")[:1], `^Accepted: vector-add.ptx\n`, `block \(64, 1, 1\)`, c.site+"/submissions/1\n$")...)
	if strings.Contains(accepted.stdout, "is stored") || strings.Contains(accepted.stderr, "Accepted") {
		t.Errorf("the result and the progress are mixed: %+v", accepted)
	}
	first.run(1, "submit", vectorAdd, "--local-size", "32", "--global-size", "1", "--json").has(
		"id=2", `verdict="wrong_answer"`, `challenge="vector-add"`, `device.kind="cpu"`, `device.name=".+"`, "time_us=null", "modelled=true",
		`findings.*.kind="unwritten"`, `findings.*.severity="error"`, `findings.*.message=".+"`)
	first.run(1, "submit", vectorAdd, "--block", "sixteen", "--json").has("id=null", `verdict="invalid_entry"`, `findings.*.kind="launch"`)
	c.admin("verify", "second")
	second.typing(read(t, vectorAdd)).run(0, "submit", "-", "--block", "256", "--json").
		has("id=3", `user="second"`, `verdict="accepted"`, "time_us="+number, "findings.*=", "best.rank=1")

	reader.run(0, "show", "vector-add", "--json").has("standings.*.id=3")
	first.run(0, "show", "vector-add").out(`\n1 +second `, `\n– +first .* 1 +you\n`).notes("not verified")
	c.admin("verify", "first")
	for _, args := range [][]string{{"show", "--json"}, {"show", "vector-add", "--json"}} {
		reader.run(0, args...).has(
			"standings.*.id=3 1", `standings.*.user="second" "first"`, `standings.*.verdict="accepted" "accepted"`,
			"standings.*.time_us="+number+" "+number, "standings.*.rank=1 2")
	}
	first.run(0, "show").out(`\nvector-add +2 +second +` + timePattern + ` \(modelled\) +2 `).notes("^$")
	first.run(0, "show", "vector-add", "--per-page", "1").out(`\n1 +second .*\n2 +first .* you\n$`).notes("^Page 1 of 2")
	reader.run(0, "show", "--overall").out(`SCORE \(MODELLED\)`, `\n1 +second +1.000 .*\n2 +first +0\.`)
	reader.run(0, "show", "scan", "--statement").out("^# Exclusive scan", "Tolerance +exact")
	reader.run(0, "show", "scan", "--starter").out("^" + regexp.QuoteMeta(read(t, "../challenges/scan/starter.cu")) + "$")

	first.run(0, "submissions").out(`\n2 .* vector-add.ptx +Wrong answer *\n1 .* Accepted +` + timePattern + ` \(modelled\) *\n$`)
	first.run(0, "submissions", "--json").has(
		"submissions.*.id=2 1", `submissions.*.user="first" "first"`, `submissions.*.verdict="wrong_answer" "accepted"`,
		"submissions.*.time_us=null "+number)
	first.run(0, "submissions", "--json", "--per-page", "1", "--page", "2").has("submissions.*.id=1", "pages=2")
	first.run(0, "submissions", "--challenge", "scan").out("^$").notes("no submissions")
	first.run(0, "submissions", "2").out("^Wrong answer", "never writes")
	first.run(0, "submissions", "2", "--source").out("^" + regexp.QuoteMeta(read(t, vectorAdd)) + "$")
	second.run(0, "submissions", "1").out("^Accepted", `\(modelled\)`, "private until")
	second.fails("private until", "submissions", "1", "--source")
	second.fails("no submission 2", "submissions", "2")

	first.run(0, "submit", vectorAdd, "--block", "512", "--test", "--no-wait", "--json").has("id=4", "test=true")
	first.run(0, "submissions", "4", "--wait").out("^Accepted", "never ranked")
	reader.run(0, "show", "vector-add", "--json").has("standings.*.id=3 1")
	c.stop()
}

func TestSubmitGivesWhatJudgeGives(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	toolkittest.Need(t)
	c := clubNight{setup: setup{dir: t.TempDir(), flags: []string{"--device", "cpu"}}}
	c.server = c.setup.start(t)
	first := c.laptopOf("first")
	product := read(t, "testdata/transposed.cu")
	options := []string{
		"-", "--challenge", "matmul", "--name", "product", "--block", "(16, 16, 1)", "--grid", "(N/16, M/16)", "--shared", "1024",
		"--transpose-a", "--transpose-b", "--json",
	}
	for source, status := range map[string]int{product: 0, strings.Replace(product, "float sum = 0", "float sum = zero", 1): 1} {
		submitted := first.typing(source).run(status, append([]string{"submit"}, options...)...)
		judge := exec.Command(c.cmd.Path, append([]string{"judge", "--device", "cpu"}, options...)...)
		judge.Env, judge.Stdin = c.setup.environment(t), strings.NewReader(source)
		judged, _ := judge.Output()
		for _, field := range []string{"verdict", "challenge", "device", "time_us", "modelled", "findings", "launch", "fingerprint"} {
			submitted.has(field + "=" + regexp.QuoteMeta(pick(judged, []string{field})))
		}
	}
}

func TestEachLimitNamesItself(t *testing.T) {
	t.Parallel()
	kernel := read(t, vectorAdd)
	for _, limits := range []struct {
		name          string
		env           []string
		bytes, number int
	}{
		{"WARPCUP_MAX_WAITING", nil, 1 << 20, 3},
		{"WARPCUP_MAX_WAITING", []string{"WARPCUP_MAX_WAITING=1", "WARPCUP_MAX_SOURCE_BYTES=2000000"}, 2_000_000, 1},
		{"WARPCUP_MAX_PER_MINUTE", []string{"WARPCUP_MAX_PER_MINUTE=2", "WARPCUP_MAX_SOURCE_BYTES=2000"}, 2000, 2},
	}[depthtest.Pick(2, 0):] {
		c := openClub(t, "none", limits.env...)
		longest := kernel + strings.Repeat(" ", limits.bytes-len(kernel))
		first, args := c.laptopOf("first").typing(longest), []string{"submit", "-", "--block", "64", "--no-wait", "--json"}
		first.typing(longest+" ").run(1, args...).has(`verdict="invalid_entry"`, "findings.*.message=.*WARPCUP_MAX_SOURCE_BYTES.*")
		for i := range limits.number {
			first.run(0, args...).has(fmt.Sprint("id=", i+1), "verdict=null", "time_us=null")
		}
		first.fails(fmt.Sprintf(`limit of %d .*\(%s\)`, limits.number, limits.name), args...)
		first.run(0, "submissions", "--json").has("submissions.*.verdict=" + strings.Join(slices.Repeat([]string{"null"}, limits.number), " "))
		c.laptopOf("second").run(0, "submit", vectorAdd, "--block", "64", "--no-wait").out("^Waiting", "Place [2-4] in the queue")
		c.stop()
	}
}

func TestSubmitOutlastsARestart(t *testing.T) {
	t.Parallel()
	c := openClub(t, "none")
	first := c.laptopOf("first")
	submit := first.begin("submit", vectorAdd, "--block", "64", "--json")
	submit.await("Place 1 in the queue")
	c.setup.flags = append(c.setup.flags, "--listen", strings.TrimPrefix(c.site, "http://"))

	c.stop()
	submit.await("Lost the server")
	c.server = c.setup.start(t)
	c.kill()
	c.setup.flags[1] = "cpu"
	c.server = c.setup.start(t)
	submit.ends(0).has("id=1", `verdict="accepted"`)
	first.run(0, "submissions", "--json").has("submissions.*.id=1")
}

func TestAnInterruptedSubmitLeavesItsEntry(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows sends a process no interrupt")
	}
	first := openClub(t, "none").laptopOf("first")
	submit := first.begin("submit", vectorAdd, "--block", "64")
	submit.await("Place 1 in the queue")
	if err := submit.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	submit.ends(2).out("^$").notes("Submission 1 is stored", "interrupted")
	first.run(0, "submissions").out(`\n1 .* Waiting`)
}

func TestAWrongCallSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	c := openClub(t, "none")
	first := c.laptopOf("first")
	first.fails("missing.cu", "submit", "missing.cu")
	first.fails("one file", "submit")
	first.fails("unknown flag: --size", "submit", vectorAdd, "--size", "64")
	first.fails(`no challenge "matmull"; choose one of: .*matmul`, "show", "matmull")
	first.fails("--page counts from 1", "submissions", "--page", "0")
	first.fails("give --challenge", "submissions", "matmul")

	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, wrong := range []struct{ server, token, why string }{
		{"", first.token, "no server is named"},
		{strings.TrimPrefix(c.site, "http://"), first.token, "such as https://"},
		{c.site + "/challenges/matmul", first.token, "the address of the competition's front page"},
		{other.URL, first.token, "404 Not Found, and not as warpcup does"},
		{gone.URL, first.token, "cannot reach " + gone.URL},
		{c.site, first.token + "x", "refuses the token from WARPCUP_TOKEN: the token is unknown or revoked"},
		{c.site, c.site + "/join/wcup_", "a link for a browser"},
		{c.site, "Bearer " + first.token, "the token holds a space"},
	} {
		l := laptop{t: t, home: first.home, server: wrong.server, token: wrong.token}
		l.fails(wrong.why, "submit", vectorAdd, "--block", "64", "--json")
		l.fails(wrong.why, "show")
	}
	first.run(0, "submissions", "--json").has("submissions.*=")
	first.token = ""
	first.fails("there is no token for .*WARPCUP_TOKEN", "submit", vectorAdd)
	first.fails("there is no token for .*WARPCUP_TOKEN", "submissions")
}

func TestLoginKeepsATokenForItsServerAlone(t *testing.T) {
	t.Parallel()
	c := openClub(t, "none")
	first := c.laptopOf("first")
	kept := laptop{t: t, home: first.home}
	login := []string{"login", "--server", c.site + "/"}
	kept.fails("no token was given", login...)
	kept.typing("wcup_mistyped\n").fails("unknown or revoked", login...)
	kept.fails("takes no argument", "login", first.token)
	kept.run(0, "logout").out("^No login")

	note := kept.typing("\ufeff"+first.token+"\r\n").run(0, login...).out("^Logged in to " + c.site + ` as first.\n$`).stderr
	file := regexp.MustCompile(`kept in (.*)\.\n`).FindStringSubmatch(note)[1]
	if info, err := os.Stat(file); err != nil || !strings.HasPrefix(file, first.home) || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the token is kept in %s: %v, %v", file, info, err)
	}
	kept.run(0, "submit", vectorAdd, "--block", "64", "--no-wait").out("by first")
	kept.run(0, "submissions", "--json").has(`submissions.*.user="first"`)
	second := laptop{t: t, home: first.home, token: c.laptopOf("second").token}
	second.run(0, "submit", vectorAdd, "--block", "64", "--no-wait").out("by second")

	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("another server was sent the token")
		}
	}))
	defer other.Close()
	kept.fails("not as warpcup does", "show", "--server", other.URL)
	kept.fails("there is no token for "+other.URL, "submissions", "--server", other.URL)

	kept.run(0, "logout").out("^Logged out")
	kept.fails("no server is named", "submissions")
	first.run(0, "login", "--json").has(`name="first"`)
	kept.run(0, "logout", "--revoke").out("is revoked")
	first.fails("unknown or revoked", "submissions")

	if err := os.WriteFile(file, []byte(`{"server": "ht`), 0o600); err != nil {
		t.Fatal(err)
	}
	kept.fails("is damaged; run warpcup login", "show")
	second.run(0, login...).out("as second")
	kept.run(0, "submissions", "--json").has(`submissions.*.user="second"`)
}

// Every command of a laptop is checked for what steers a terminal. These see to it that the text got there.
func TestUsersTextStaysTextInTheTerminal(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows allows no such name for a file")
	}
	const hostile, shown = "\x1b]0;title\a\u009b2J", `.\]0;title..2J`
	c := openClub(t, "cpu")
	first := c.laptopOf("first")
	file := filepath.Join(t.TempDir(), hostile+"\n\t.ptx")
	if err := os.WriteFile(file, []byte("// "+hostile+"\n"+read(t, vectorAdd)), 0o600); err != nil {
		t.Fatal(err)
	}
	first.run(0, "submit", file, "--block", "64").out("^Accepted: " + shown + `__\.ptx\n`)
	first.run(0, "submissions").out(`^ID.*\n1 .* ` + shown + `.*\n$`)
	first.run(0, "submissions", "1", "--source").out("^// " + shown + "\n")
	first.run(1, "submit", vectorAdd, "--block", "64", "--name", hostile).out("title")
	first.run(1, "submit", vectorAdd, "--block", "64", "--name", hostile, "--json").has(`options.name="\\u001b]0;title\\u0007\\u009b2J"`)
	first.run(1, "submit", vectorAdd, "--block", hostile).out("title")
	first.run(1, "submit", vectorAdd, "--challenge", hostile).out("title")
	first.fails("title", "show", hostile)
	first.fails("title", "submit", hostile)

	toolkittest.Need(t)
	first.typing("#error "+hostile+"\n").run(1, "submit", "-").out("^Compile error", "title")
	const printing = `__global__ void k(const float* a, const float* b, float* c, int n) { printf("\033]0;title\a\302\2332J\n"); }`
	first.typing(printing).run(1, "submit", "-", "--challenge", "vector-add", "--block", "1", "--grid", "1").out("output:\n" + shown)
}

func TestAFloodDelaysAnotherUserByAFewJobs(t *testing.T) {
	t.Parallel()
	// Two are being judged, two are queued, and the other of the worker's hands may end two more meanwhile.
	const flood, few = 24, 6
	c := openClub(t, "cpu", fmt.Sprint("WARPCUP_MAX_WAITING=", flood))
	flooder, other, kernel := c.laptopOf("first"), c.laptopOf("second"), read(t, vectorAdd)
	var senders sync.WaitGroup
	for range flood {
		senders.Go(func() {
			sender := api.Client{Server: c.site, Token: flooder.token}
			if _, err := sender.Submit(t.Context(), "flood.ptx", []byte(kernel), entry.Options{Block: "64"}, false); err != nil {
				t.Error(err)
			}
		})
	}
	senders.Wait()
	other.run(0, "submit", vectorAdd, "--block", "64", "--json").has(fmt.Sprint("id=", flood+1))

	const verdict = `msg="verdict recorded"`
	log := c.await(fmt.Sprintf(`(?s)^(.*)msg="submission received" submission=%[1]d (.*)%s submission=%[1]d `, flood+1, verdict))
	waiting, passed := flood-strings.Count(log[1], verdict), strings.Count(log[2], verdict)
	t.Logf("of %d jobs that were there before it, %d were judged first", waiting, passed)
	if waiting <= few || passed > few {
		t.Errorf("want more than %d there, and at most as many judged first", few)
	}
}
