package store

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/store/pgtest"
)

//go:embed testdata/probes.sql
var probesSQL string

var probes = byName(probesSQL)

func TestMain(m *testing.M) { pgtest.Main(m) }

func open(t *testing.T, file string) *Store {
	t.Helper()
	s, err := Open(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// onEachAddress runs a test on an empty database of each kind.
func onEachAddress(t *testing.T, test func(t *testing.T, address string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "db")) })
	t.Run("postgres", func(t *testing.T) { test(t, pgtest.Database(t)) })
}

func onEach(t *testing.T, test func(*testing.T, *Store)) {
	onEachAddress(t, func(t *testing.T, address string) { test(t, open(t, address)) })
}

func admitAll(contest.Usage) error { return nil }

var submission = contest.NewSubmission{
	From:    contest.Identity{Provider: "test", Subject: "1", Name: "first'); DROP TABLE users; --"},
	Key:     "key",
	ReplyTo: "there",
	Entry:   entry.Entry{File: "matmul.cu", Source: "// µ\a\n", Options: entry.Options{Challenge: "matmul", TransposeA: new(false)}},
}

func TestRowsOutliveTheProcessInAFileOfAnyName(t *testing.T) {
	file := filepath.Join(t.TempDir(), "100% #1 & µ.db")
	s := open(t, file)
	receipt, err := s.Add(t.Context(), submission, admitAll)
	if err = errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(file); err != nil || info.Size() == 0 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Fatalf("the file is %+v, %v; want it filled and private", info, err)
	}

	s = open(t, file)
	e, err1 := s.Entry(t.Context(), receipt.ID)
	row := stored(t, s, receipt.ID)
	replies, err2 := s.Replies(t.Context(), "test")
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	if e.Source != submission.Entry.Source || e.Options.TransposeA == nil || row.UserName != submission.From.Name {
		t.Errorf("read back %+v and %+v", e, row)
	}
	if want := []contest.Reply{{Submission: receipt.ID, To: "there"}}; !slices.Equal(replies, want) {
		t.Errorf("the replies are %+v, want %+v", replies, want)
	}
}

func TestARefusalLeavesNothingBehind(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		refusal := contest.Refusal("no")
		if _, err := s.Add(t.Context(), submission, func(contest.Usage) error { return refusal }); !errors.Is(err, refusal) {
			t.Fatalf("got %v", err)
		}
		if user, err := s.Account(t.Context(), submission.From); !errors.Is(err, contest.ErrNotFound) {
			t.Errorf("found user %v, %v", user, err)
		}
	})
}

func TestAttemptsAreAppendOnly(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		receipt, err := s.Add(t.Context(), submission, admitAll)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []bool{true, false} {
			if recorded, err := s.Record(t.Context(), receipt.ID, report.Report{Verdict: report.TimeLimit}, time.Now()); recorded.New != want {
				t.Fatalf("recorded is %t, %v; want %t", recorded.New, err, want)
			}
		}
		for _, name := range []string{"changeAttempts", "deleteAttempts"} {
			if _, err := s.writer.Exec(probes[name]); err == nil || !strings.Contains(err.Error(), "append-only") {
				t.Errorf("%s gave %v", name, err)
			}
		}
	})
}

func TestCommitsAreDurable(t *testing.T) {
	const full = 2
	var level int
	if err := open(t, filepath.Join(t.TempDir(), "db")).writer.Get(&level, probes["synchronous"]); err != nil || level != full {
		t.Errorf("synchronous is %d, %v", level, err)
	}
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	onEachAddress(t, func(t *testing.T, address string) {
		open(t, address).writer.MustExec(probes["migrateAhead"])
		if _, err := Open(t.Context(), address); err == nil || !strings.Contains(err.Error(), "use a newer warpcup") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAFileThatIsNoDatabaseIsNamedAndKept(t *testing.T) {
	file := filepath.Join(t.TempDir(), "notes.txt")
	text := strings.Repeat("not a database\n", 100)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Open(t.Context(), file)
	if kept, _ := os.ReadFile(file); err == nil || !strings.Contains(err.Error(), file) || string(kept) != text {
		t.Errorf("got %v, and the file holds %d bytes", err, len(kept))
	}
}

func TestNoQueryScansATableThatGrows(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "db"))
	scan := regexp.MustCompile(`^SCAN |AUTOMATIC`)
	// These hold only what waits, or what organisers make one by one; and a partial index holds only what is asked for.
	bounded := regexp.MustCompile(`^SCAN (pending|p|rejudges|owed|json_each|sqlite_sequence|` +
		`challenges|rounds|boards|acts|users USING .*INDEX (verified|banned)_users)\b`)
	for name, statement := range sqlite.statements() {
		var steps []struct {
			ID, Parent, Notused int
			Detail              string
		}
		if err := s.writer.Select(&steps, probes["explain"]+" "+statement, make([]any, 20)...); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for _, step := range steps {
			if scan.MatchString(step.Detail) && !bounded.MatchString(step.Detail) {
				t.Errorf("%s: %s", name, step.Detail)
			}
		}
	}
}
