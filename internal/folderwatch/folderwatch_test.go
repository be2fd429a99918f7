package folderwatch_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/folderwatch"
)

// scene is a watcher on a real competition. Compiling is left to the tests in e2e.
type scene struct {
	*contesttest.Competition
	*folderwatch.Watcher
	t *testing.T
	// unready is what compiling gives.
	unready error
}

func newScene(t *testing.T) *scene {
	s := &scene{Competition: contesttest.Start(t), t: t}
	s.watch(filepath.Join(t.TempDir(), "my challenges"))
	return s
}

func (s *scene) watch(dir string) {
	ready := func(_ context.Context, c *challenge.Challenge) (*challenge.Challenge, error) { return c, s.unready }
	s.Watcher = &folderwatch.Watcher{Dir: dir, Ledger: dir + " loaded", Contest: s.Competition.Contest, Ready: ready, Log: s.Config.Log}
	s.scan(1)
}

func (s *scene) restart() {
	s.Restart()
	s.watch(s.Dir)
}

func (s *scene) scan(times int) {
	for range times {
		s.Scan(s.t.Context())
	}
}

func (s *scene) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// drop copies the built-in matmul to a folder.
func (s *scene) drop(name string) {
	files, err := fs.Sub(challenges.Files, "matmul")
	s.check(errors.Join(err, os.CopyFS(filepath.Join(s.Dir, name), files)))
}

func (s *scene) prepend(file, text string) {
	old, err := os.ReadFile(filepath.Join(s.Dir, file))
	s.check(errors.Join(err, os.WriteFile(filepath.Join(s.Dir, file), append([]byte(text), old...), 0o600)))
}

func (s *scene) open(name string) *challenge.Challenge { return s.Open().Find(name) }

func (s *scene) wantLogged(times int, pattern string) {
	s.t.Helper()
	if log := s.Competition.Log.String(); len(regexp.MustCompile(pattern).FindAllString(log, -1)) != times {
		s.t.Errorf("%s should be %d times in the log:\n%s", pattern, times, log)
	}
}

func TestAFolderIsTakenOnceItIsStillAndClosedOnceItIsGone(t *testing.T) {
	s := newScene(t)
	for _, name := range []string{"own", ".hidden", "_draft"} {
		s.drop(name)
	}
	if s.scan(1); s.open("own") != nil {
		t.Fatal("a folder that may be half copied is open")
	}
	s.scan(1)
	version := s.open("own").Version

	s.prepend("own/statement.md", "Read this first.\n")
	if s.scan(2); s.open("own").Version != version || !strings.HasPrefix(s.open("own").Statement, "Read this first.") {
		t.Errorf("after a change of the statement it is %+v", s.open("own"))
	}
	s.prepend("own/reference.cu", "// Changed.\n")
	if s.scan(2); s.open("own").Version == version {
		t.Error("a change of the reference made no new version")
	}
	s.check(os.RemoveAll(s.Dir))
	if s.scan(2); s.open("own") != nil {
		t.Error("a folder that is gone is open")
	}
	s.wantLogged(0, "ERROR")
}

func TestABrokenFolderIsLoggedOnceAndItsLastGoodVersionGoesOn(t *testing.T) {
	s := newScene(t)
	s.drop("own")
	s.scan(2)
	good := s.open("own")
	s.prepend("own/challenge.toml", "\nsummary =\n")
	s.scan(70)
	s.wantLogged(1, `last good version.*challenge.toml:2`)
	s.restart()
	if got := s.open("own"); got == nil || got.Version != good.Version || got.Statement != good.Statement {
		t.Errorf("after a restart it is %+v", got)
	}
}

func TestAFaultOfTheMachineIsLoggedOnceAndTriedAgain(t *testing.T) {
	s := newScene(t)
	s.unready = errors.New("no toolkit")
	s.drop("own")
	s.scan(70)
	s.wantLogged(1, "no toolkit")
	s.unready = nil
	if s.scan(60); s.open("own") == nil {
		t.Error("it was not tried again")
	}
}

func TestAFolderTakesTheBuiltInChallengesPlaceWhileItIsThere(t *testing.T) {
	s := newScene(t)
	builtIn := s.open("matmul").Version
	s.drop("matmul")
	s.prepend("matmul/challenge.toml", "# Ours.\n")
	if s.scan(2); s.open("matmul").Version == builtIn {
		t.Error("the built-in challenge is still open")
	}
	s.check(os.RemoveAll(filepath.Join(s.Dir, "matmul")))
	if s.restart(); s.open("matmul").Version != builtIn {
		t.Error("the built-in challenge is not back")
	}
}

func TestAChallengeClosesOnlyWithTheLastServersFolder(t *testing.T) {
	s := newScene(t)
	s.drop("own")
	s.scan(2)
	home := s.Watcher
	s.watch(filepath.Join(t.TempDir(), "another server's"))
	if s.scan(2); s.open("own") == nil {
		t.Fatal("a server that never had the folder has closed it")
	}
	s.drop("own")
	s.scan(2)
	s.check(os.RemoveAll(s.Dir))
	s.scan(2)
	if home.Scan(t.Context()); s.open("own") == nil {
		t.Error("it stays closed, though a server has its folder")
	}
}
