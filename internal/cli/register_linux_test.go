package cli

import (
	"bufio"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/register"
)

const firstID, mistypedID, secondID = "123456789012345671", "123456789012345617", "123456789012345672"

// The copy that a server makes of this binary is the program, and runs no tests.
func init() {
	if filepath.Base(os.Args[0]) == register.ProgramName {
		os.Exit(Main())
	}
}

// loginHost runs commands as the users of a shared machine would.
type loginHost struct {
	*testing.T
	// top is a folder that every user can reach.
	top string
}

func newLoginHost(t *testing.T) loginHost {
	top, err := os.MkdirTemp("", "host")
	h := loginHost{t, top}
	h.must(err)
	t.Cleanup(func() { h.must(os.RemoveAll(top)) })
	h.must(os.Chmod(top, 0o755))
	return h
}

func (h loginHost) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h loginHost) path(name string) string { return filepath.Join(h.top, name) }

// start runs warpcup until it prints a line with the label, and returns the rest of that line.
func (h loginHost) start(token, label string, args ...string) (rest string, stop func()) {
	h.Helper()
	cmd, log := exec.Command("warpcup", args...), new(bytes.Buffer)
	cmd.Env, cmd.Stderr = []string{"WARPCUP_TOKEN=" + token}, log
	output, err := cmd.StdoutPipe()
	h.must(errors.Join(err, cmd.Start()))
	stop = sync.OnceFunc(func() {
		err := errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait())
		if err != nil || token != "" && strings.Contains(log.String(), strings.TrimSpace(token)) {
			h.Errorf("%s ends with %v, and has logged %q", args[0], err, log)
		}
	})
	h.Cleanup(stop)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if rest, found := strings.CutPrefix(lines.Text(), label); found {
			return strings.TrimSpace(rest), stop
		}
	}
	h.Fatalf("%s never printed %s", args[0], label)
	return "", nil
}

// run checks a shell command's status and words. A uid of 0 is the test's own user.
func (h loginHost) run(uid uint32, command string, status int, words string) {
	h.Helper()
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Dir, cmd.Env = h.top, []string{"PATH=" + os.Getenv("PATH")}
	if uid != 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	}
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || !bytes.Contains(output, []byte(words)) {
		h.Errorf("%s: %v with %q, want the status %d with %q", command, err, output, status, words)
	}
}

// registerTwoUsers goes through the rules, as users with no entry in /etc/passwd.
func (h loginHost) registerTwoUsers(t *testing.T) {
	if h.T = t; os.Geteuid() != 0 {
		t.Skip("only root can act as other users")
	}
	h.run(54321, "cup/register "+mistypedID, exitOK, "Registered the Discord id "+mistypedID)
	h.run(54321, "cup/register "+secondID, exitOK, "takes the place of "+mistypedID)
	h.run(54322, "cup/register "+secondID, exitFault, "is registered to another account")
	h.run(54322, "cup/register "+mistypedID, exitOK, "You are verified")
}

func TestRegisterExplainsABadIDWithNoSocket(t *testing.T) {
	h := newLoginHost(t)
	for _, typed := range []string{"", "''", "first", "first#1234", "-1", "--id " + firstID, firstID + " " + secondID} {
		h.run(0, "warpcup register "+typed, exitFault, contest.DiscordIDSteps)
	}
	h.run(0, "warpcup register --help", exitOK, "warpcup register DISCORD_ID")
	h.run(0, "warpcup register "+firstID, exitFault, "there is no register.sock")
}

func TestRegisterFindsTheServerFromItsOwnPath(t *testing.T) {
	h := newLoginHost(t)
	_, stop := h.start("", "Site:", "serve", "--device=none", "--listen=127.0.0.1:0", "--data", t.TempDir(), "--register-dir", h.path("cup"))
	h.run(0, "cup/register '<@"+firstID+">'", exitOK, "Registered the Discord id "+firstID)
	h.run(0, "mkdir bin && ln -s ../cup/register bin/register", exitOK, "")
	for _, command := range []string{"cd cup; ./register", "PATH=$PWD/cup register", "bin/register"} {
		h.run(0, command+" "+firstID, exitOK, "already registered to your account")
	}
	t.Run("two users", h.registerTwoUsers)
	h.run(0, "ln -sf $(command -v warpcup) cup/register && cup/register "+firstID, exitOK, "already registered to your account")

	stop()
	if _, err := os.Lstat(h.path("cup/register.sock")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the socket outlives the server: %v", err)
	}
	h.run(0, "cup/register "+firstID, exitFault, "the competition is not running")
}
