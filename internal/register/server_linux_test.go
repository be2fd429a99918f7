package register_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/register"
)

func connect(t *testing.T, dir string) net.Conn {
	conn, err := net.Dial("unix", filepath.Join(dir, register.SocketName))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func sendRaw(t *testing.T, dir, text string) string {
	conn := connect(t, dir)
	_, _ = io.WriteString(conn, text)
	answer, _ := io.ReadAll(conn)
	return string(answer)
}

func callAs(t *testing.T, uid uint32, dir string) string {
	cmd := exec.Command(filepath.Join(dir, register.ProgramName), someID)
	cmd.Env = []string{"USER=root", "LOGNAME=root", "SUDO_UID=0"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	output, err := cmd.CombinedOutput()
	must(t, err)
	return string(output)
}

func TestTheAccountIsTheKernelsWord(t *testing.T) {
	dir := openFolder(t)
	serve(t, dir, echo)
	me, err := user.Current()
	must(t, err)
	says(t, call(t.Context(), dir, someID), fmt.Sprintf("lab %s %q %s", me.Uid, me.Username, someID))
	says(t, sendRaw(t, dir, `{"uid": 4321, "account": "second", "discord_id": "`+someID+`"}`), "lab "+me.Uid+" ")
}

func TestOtherUsersAreKnownByTheirUIDsWhateverTheUmask(t *testing.T) {
	needRoot(t)
	dir := filepath.Join(openFolder(t), "new", strings.Repeat("long ", 30))
	defer syscall.Umask(syscall.Umask(0o077))
	serve(t, dir, echo)
	says(t, callAs(t, 54321, dir), `lab 54321 "" `+someID)
	says(t, callAs(t, 54322, dir), `lab 54322 "" `+someID)
}

func TestAnAccountFromADirectoryHasItsName(t *testing.T) {
	needRoot(t)
	dir, tools := openFolder(t), t.TempDir()
	const getent = "#!/bin/sh\n[ \"$*\" = 'passwd 54321' ] && echo 'first:*:54321:100::/home/first:/bin/sh'\n"
	must(t, os.WriteFile(filepath.Join(tools, "getent"), []byte(getent), 0o755))
	t.Setenv("PATH", tools)
	serve(t, dir, echo)
	says(t, callAs(t, 54321, dir), `lab 54321 "first" `)
	says(t, callAs(t, 54322, dir), `lab 54322 "" `)
}

func TestNobodyIsNoAccount(t *testing.T) {
	needRoot(t)
	dir := openFolder(t)
	serve(t, dir, echo)
	says(t, callAs(t, 65534, dir), "error: the competition sees you as nobody")
}

func TestOnlyARefusalReachesTheCaller(t *testing.T) {
	dir := openFolder(t)
	s := serve(t, dir, func(ctx context.Context, account contest.UnixAccount, id string) (string, error) {
		if id == someID {
			return "", errors.New("/srv/data is full")
		}
		return echo(ctx, account, id)
	})
	says(t, call(t.Context(), dir, "first"), "Developer Mode")
	if got := call(t.Context(), dir, someID); !strings.HasPrefix(got, "error: registering failed, and the fault is ours") {
		t.Errorf("got %q", got)
	}
	if log := s.log.String(); !strings.Contains(log, "/srv/data is full") || strings.Count(log, "\n") != 1 {
		t.Errorf("the log is %q", log)
	}
}

func TestABadRequestIsRefused(t *testing.T) {
	dir := openFolder(t)
	serve(t, dir, echo)
	says(t, sendRaw(t, dir, "hello\n"), "no request of at most 1024 bytes")
	says(t, call(t.Context(), dir, strings.Repeat("1", 1<<20)), "error: no request of at most 1024 bytes")
	says(t, call(t.Context(), dir, someID), someID)
}

func TestOneAccountsIdleCallsShutNobodyElseOut(t *testing.T) {
	dir := openFolder(t)
	s := serve(t, dir, echo)
	idle := connect(t, dir)
	for range 100 {
		connect(t, dir)
	}
	says(t, call(t.Context(), dir, someID), "error: your account has 4 calls to register open")
	t.Run("another user", func(t *testing.T) {
		needRoot(t)
		says(t, callAs(t, 54321, dir), "lab 54321")
	})
	s.stop()
	if _, err := io.ReadAll(idle); err != nil {
		t.Errorf("a stop leaves an idle call with %v", err)
	}
}

func TestOneAccountsFloodIsRefused(t *testing.T) {
	dir := openFolder(t)
	serve(t, dir, echo)
	for range 20 {
		says(t, call(t.Context(), dir, someID), someID)
	}
	for range 20 {
		if strings.Contains(call(t.Context(), dir, someID), "20 times a minute") {
			return
		}
	}
	t.Error("40 calls in a row were all taken")
}

func TestTheFirstFolderThatIsServedAnswers(t *testing.T) {
	empty, stale, live := openFolder(t), openFolder(t), openFolder(t)
	leaveSocket(t, stale)
	serve(t, live, echo)
	says(t, call(t.Context(), empty, someID), "error: there is no register.sock in "+empty)
	says(t, call(t.Context(), stale, someID), "error: nothing on this machine answers at "+stale)
	message, err := register.Call(t.Context(), []string{empty, stale, live}, someID)
	must(t, err)
	says(t, message, fmt.Sprint("lab ", os.Geteuid()))
}
