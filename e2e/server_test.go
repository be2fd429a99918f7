package e2e

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/cli"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/sandbox"
)

const (
	asProgram = "WARPCUP_E2E_AS_PROGRAM"
	asNATS    = "WARPCUP_E2E_AS_NATS"
	// patience only keeps a broken test from hanging.
	patience = 2 * time.Minute
)

func TestMain(m *testing.M) {
	runner.ServeIfChild()
	if config := os.Getenv(asNATS); config != "" {
		runNATS(config)
	}
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// hostConfines is false where a server with a bot would refuse to start, as on macOS.
var hostConfines = sync.OnceValue(func() bool {
	breaches, err := sandbox.Of(sandbox.Survey()).Probe(sandbox.Policy{}, os.TempDir())
	return err == nil && len(breaches) == 0
})

// setup is how a server is started. Its folder is the working directory.
type setup struct {
	dir     string
	discord *discordtest.Server
	flags   []string
	env     []string
	// under is a command that executes the rest of its arguments.
	under []string
}

// server is a running warpcup serve, or another process that runs for long.
type server struct {
	t       *testing.T
	cmd     *exec.Cmd
	exited  chan struct{}
	printed chan struct{}
	site    string

	mu     sync.Mutex
	output bytes.Buffer
}

func (c setup) environment(t *testing.T) []string {
	suppressions, err := filepath.Abs("testdata/races.txt")
	if err != nil {
		t.Fatal(err)
	}
	// A developer's own settings, a real token above all, stay out.
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "WARPCUP_") && !strings.HasPrefix(variable, "WARPCUP_CACHE=")
	})
	env = append(env, asProgram+"=1", `GORACE=atexit_sleep_ms=0 suppressions="`+suppressions+`"`)
	if c.discord != nil {
		env = append(env,
			"WARPCUP_DISCORD_TOKEN="+discordtest.Token,
			"WARPCUP_DISCORD_API_URL="+c.discord.APIURL(),
			"WARPCUP_DISCORD_ATTACHMENT_HOSTS="+c.discord.AttachmentOrigin())
	}
	return append(env, c.env...)
}

func (c setup) launch(t *testing.T) *server {
	t.Helper()
	return c.spawn(t, confined("serve", "--listen", "127.0.0.1:0", "--no-house")...)
}

func confined(args ...string) []string {
	if !hostConfines() {
		return append(args, "--insecure-no-sandbox")
	}
	return args
}

func (c setup) spawn(t *testing.T, args ...string) *server {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	s := &server{t: t, exited: make(chan struct{}), printed: make(chan struct{}, 1)}
	args = slices.Concat(c.under, []string{program}, args, c.flags)
	s.cmd = exec.Command(args[0], args[1:]...)
	s.cmd.Dir, s.cmd.Env, s.cmd.Stdout, s.cmd.Stderr = c.dir, c.environment(t), s, s
	if c.dir == "" {
		s.cmd.Dir = t.TempDir()
	}
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = s.cmd.Wait()
		close(s.exited)
	}()
	t.Cleanup(func() {
		s.kill()
		if t.Failed() {
			text := s.text()
			t.Logf("%q printed:\n%s", args[1:], text[max(0, len(text)-8000):])
		}
	})
	return s
}

// start returns once the server is ready.
func (c setup) start(t *testing.T) *server {
	t.Helper()
	s := c.launch(t)
	s.site = s.await(`Site: +(http://\S+)\n`)[1]
	return s
}

// refuse checks that the server does not start, and says why.
func (c setup) refuse(t *testing.T, why string) string {
	t.Helper()
	s := c.launch(t)
	if status := s.wait(); status != 2 || !strings.Contains(s.text(), why) {
		t.Errorf("the exit status is %d; want 2 and the words %q", status, why)
	}
	return s.text()
}

func (s *server) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.printed <- struct{}{}:
	default:
	}
	return s.output.Write(p)
}

func (s *server) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.String()
}

// await waits for the server to print a match of pattern.
func (s *server) await(pattern string) []string {
	s.t.Helper()
	timeout := time.After(patience)
	for {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(s.text()); match != nil {
			return match
		}
		select {
		case <-s.printed:
		case <-s.exited:
			if !regexp.MustCompile(pattern).MatchString(s.text()) {
				s.t.Fatalf("the server ended while the test waited for %s", pattern)
			}
		case <-timeout:
			s.t.Fatalf("gave up waiting for %s", pattern)
		}
	}
}

func (s *server) wait() int {
	s.t.Helper()
	select {
	case <-s.exited:
	case <-time.After(patience):
		s.t.Fatal("the server does not end")
	}
	return s.cmd.ProcessState.ExitCode()
}

func (s *server) kill() {
	if err := s.cmd.Process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
		s.t.Log(err)
	}
	<-s.exited
}

// stop checks that the server ends cleanly on a signal, and that it printed no secret.
func (s *server) stop(interactions ...*discordtest.Interaction) {
	s.t.Helper()
	if runtime.GOOS == "windows" {
		s.kill()
	} else if err := s.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		s.t.Fatal(err)
	} else if status := s.wait(); status != 0 {
		s.t.Errorf("the exit status is %d", status)
	}
	secrets := []string{discordtest.Token}
	for _, i := range interactions {
		secrets = append(secrets, i.Token)
	}
	if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(s.text(), secret) }) {
		s.t.Error("the server printed a token")
	}
}

func (s *server) get(path string) string {
	s.t.Helper()
	return s.getWith(http.DefaultClient, path)
}

func (s *server) getWith(client *http.Client, path string) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.site+path, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	response, err := client.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: %s, %v", path, response.Status, err)
	}
	return string(body)
}

// eventually reports whether done came true before patience ran out.
func eventually(done func() bool) bool {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// wantMetrics waits for the patterns, since what happens is counted a moment after it is stored.
func (s *server) wantMetrics(patterns ...string) {
	s.t.Helper()
	var page string
	missing := func(pattern string) bool { return !regexp.MustCompile(pattern).MatchString(page) }
	eventually(func() bool {
		page = s.get("/metrics")
		return !slices.ContainsFunc(patterns, missing)
	})
	want(s.t, page, patterns...)
}

// status returns that of a path, or 0.
func (s *server) status(path string) int {
	response, err := http.Get(s.site + path)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}
