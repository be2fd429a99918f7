package e2e

import (
	"context"
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/discord/discordtest"
)

// clubNight is a competition that is run, and entered, from the command line alone.
type clubNight struct {
	*server
	setup setup
}

// command ends the test unless the exit status is the wanted one.
func (c clubNight) command(status int, token, program string, args ...string) (stdout, both string) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.setup.dir, append(c.setup.environment(c.t), "WARPCUP_TOKEN="+token), &stderr
	out, err := cmd.Output()
	if both = string(out) + stderr.String(); cmd.ProcessState.ExitCode() != status {
		c.t.Fatalf("warpcup %v: %v, want the status %d, after:\n%s", args, err, status, both)
	}
	return string(out), both
}

func (c clubNight) admin(args ...string) string {
	c.t.Helper()
	out, _ := c.command(0, "", c.cmd.Path, append([]string{"admin"}, args...)...)
	return out
}

// verify puts Discord users on the site's boards.
func (s *server) verify(users ...discordtest.User) {
	s.t.Helper()
	for _, u := range users {
		clubNight{s, setup{dir: s.cmd.Dir}}.admin("verify", u.ID)
	}
}

// enter submits a kernel that is the faster, the larger its block, and gives its text a heading.
func (c clubNight) enter(status int, user, block, heading string) string {
	c.t.Helper()
	file := filepath.Join(c.t.TempDir(), "vector-add.ptx")
	if err := os.WriteFile(file, []byte(heading+"\n"+read(c.t, "testdata/vector-add.ptx")), 0o600); err != nil {
		c.t.Fatal(err)
	}
	_, both := c.command(status, strings.TrimSpace(c.admin("token", user)), c.cmd.Path, "submit", file, "--block", block, "--server", c.site)
	return both
}

// wantBoard checks whom a page of the board names, and in which order.
func wantBoard(t *testing.T, page string, users ...string) {
	t.Helper()
	_, table, _ := strings.Cut(page, "<tbody")
	table, _, _ = strings.Cut(table, "</tbody>")
	at := func(user string) int { return strings.Index(table, ">"+user+"<") }
	named := slices.DeleteFunc([]string{"first", "second", "third", "copier", "stranger"}, func(user string) bool { return at(user) < 0 })
	if slices.SortFunc(named, func(a, b string) int { return at(a) - at(b) }); !slices.Equal(named, users) {
		t.Errorf("the board has %v, want %v", named, users)
	}
}

func TestAWholeRoundFromTheCommandLine(t *testing.T) {
	t.Parallel()
	const board = "/challenges/vector-add?round=spring"
	c := clubNight{setup: setup{dir: t.TempDir(), flags: []string{"--device", "cpu"}}.small(t)}
	c.server = c.setup.start(t)
	c.enter(0, "third", "512", "// Practice.")
	want(t, c.admin("round", "create", "spring", "--challenges", "vector-add", "--closes", "1h", "--prizes", "each: =a GPU, a mug, a pen"),
		"spring: open")

	c.enter(0, "stranger", "256", "")
	c.enter(0, "first", "128", "// Found on a blog.")
	c.enter(0, "second", "64", "// The original.")
	c.enter(0, "copier", "64", "// All my own.")
	c.enter(0, "third", "32", "")
	wantBoard(t, c.get(board))
	for _, user := range []string{"first", "second", "third", "copier"} {
		c.admin("verify", user)
	}
	wantBoard(t, c.get(board), "first", "second", "copier", "third")
	want(t, c.admin("board", "vector-add"), `(?m)^1 +stranger`)

	c.admin("pause", "--reason", "a new driver")
	want(t, c.enter(2, "first", "48", ""), "a new driver")
	c.admin("resume")
	c.enter(0, "first", "48", "")

	want(t, c.admin("round", "close", "spring"), `1 +first .* 3 +=a GPU\n.* 2 +second .* 4 +a mug\n.* 3 +third .* 6 +a pen\n`)
	c.enter(0, "third", "1024", "// Too late.")
	review := c.admin("round", "review", "spring")
	want(t, review, `stranger .* not verified`, `copier .* earlier entry`, `entry 3 by first .*\| entry \d by `, "// Found on a blog.")

	// The next best entry of the leader was in no final, so the server holds another.
	c.admin("disqualify", "3", "--reason", "copied from a blog")
	want(t, c.admin("round", "review", "spring", "--no-sources"), `1 +second .* 4 +=a GPU\n.* 2 +first .* 7 +a mug\n.* 3 +third .* 6 +a pen\n`)
	c.admin("round", "publish", "spring")
	want(t, c.get("/rounds/spring"), `(?s)=a GPU.*>second<`)
	public := c.get("/rounds/spring/winners.csv")

	// The rest needs no server.
	c.stop()
	rows, err := csv.NewReader(strings.NewReader(c.admin("round", "winners", "spring", "--csv", "-"))).ReadAll()
	want(t, fmt.Sprint(rows, err),
		`\[spring vector-add 1 '=a GPU second \d+ 4 .* verified by an organiser\] \[spring vector-add 2 a mug first .*<nil>$`)
	want(t, c.admin("audit"), `(?s)publish winners.*measure again.*disqualify +copied from a blog +submission 3 .*measure again.*close round`+
		`.*resume.*pause +a new driver.*verify.*create round`)

	c.admin("export-site", "pages")
	pages := filepath.Join(c.setup.dir, "pages")
	wantBoard(t, read(t, filepath.Join(pages, "challenges/vector-add.html")), "third", "second", "copier", "first")
	if exported := read(t, filepath.Join(pages, "rounds/spring/winners.csv")); exported != public || strings.Contains(public, "organiser") {
		t.Errorf("the export's winners are %q, and the site's %q", exported, public)
	}
	err = filepath.WalkDir(pages, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".html" && strings.Contains(read(t, path), ">stranger<") {
			t.Errorf("%s names a user who is not verified", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestRegisterVerifiesBeforeAndAfterAFirstSubmission(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("register is Linux only")
	}
	const early, late, board = "175928847299117063", "275928847299117063", "/challenges/vector-add"
	c := clubNight{setup: setup{dir: t.TempDir(), flags: []string{"--device", "cpu", "--register-dir", "shared"}}.small(t)}
	c.server = c.setup.start(t)
	program := filepath.Join(c.setup.dir, "shared", "register")

	c.command(0, "", program, early)
	c.enter(0, early, "256", "")
	want(t, c.enter(0, late, "128", ""), "not verified", "shared/register "+late)
	if page := c.get(board); !strings.Contains(page, early) || strings.Contains(page, late) {
		t.Errorf("the board has not %s alone:\n%s", early, page)
	}

	// A crash leaves the socket behind.
	c.kill()
	c.command(2, "", program, late)
	c.server = c.setup.start(t)
	c.command(0, "", program, late)
	if page := c.get(board); strings.Contains(page, early) || !strings.Contains(page, late) {
		t.Errorf("the board has not %s alone:\n%s", late, page)
	}
	c.stop()
}
