package register_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/register"
	"github.com/warpcup/warpcup/internal/report"
)

const someID = "123456789012345678"

// TestMain is a client when it is started as the copy that a server puts in its folder.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != register.ProgramName {
		os.Exit(m.Run())
	}
	fmt.Print(call(context.Background(), filepath.Dir(os.Args[0]), os.Args[1]))
}

// call returns the message, or "error: " and the error.
func call(ctx context.Context, dir, id string) string {
	message, err := register.Call(ctx, []string{dir}, id)
	if err != nil {
		return "error: " + err.Error()
	}
	return message
}

func echo(_ context.Context, account contest.UnixAccount, id string) (string, error) {
	if _, err := contest.ParseDiscordID(id); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s %d %q %s", account.Realm, account.UID, account.Name, id), nil
}

// openFolder is one that every user can reach, unlike t.TempDir's.
func openFolder(t *testing.T) string {
	dir, err := os.MkdirTemp("", "register")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.Chmod(dir, 0o755))
	return dir
}

type served struct {
	log  *report.Capture
	stop func()
}

func start(t *testing.T, dir string, registrar register.Registrar) (served, error) {
	s := served{log: report.NewCapture(1 << 16)}
	cfg := register.Config{Dir: dir, Realm: "lab", Registrar: registrar, Log: slog.New(slog.NewTextHandler(s.log, nil))}
	server, err := register.Start(t.Context(), cfg)
	if err == nil {
		s.stop = sync.OnceFunc(func() { must(t, server.Close()) })
		t.Cleanup(s.stop)
	}
	return s, err
}

func serve(t *testing.T, dir string, registrar register.Registrar) served {
	t.Helper()
	s, err := start(t, dir, registrar)
	must(t, err)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func says(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}

func needRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as other users")
	}
}
