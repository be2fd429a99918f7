package store

import (
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

//go:embed testdata/schema1_rows.sql
var schema1Rows string

//go:embed testdata/schema2_rows.sql
var schema2Rows string

//go:embed testdata/schema3_rows.sql
var schema3Rows string

var member = contest.Identity{Member: true}

// upgraded fills a database with the rows of schema 1 and of each later one that is given, and opens it.
func upgraded(t *testing.T, later ...string) *Store {
	t.Helper()
	file := filepath.Join(t.TempDir(), "db")
	db, err := sqlitePool(file, 1, "foreign_keys(ON)")
	if err != nil {
		t.Fatal(err)
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db.DB.DB, os.DirFS("migrations/sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	var errs []error
	for i, rows := range append([]string{schema1Rows}, later...) {
		_, err1 := provider.UpTo(t.Context(), int64(i+1))
		_, err2 := db.Exec(rows)
		errs = append(errs, err1, err2)
	}
	if err := errors.Join(append(errs, db.Close())...); err != nil {
		t.Fatal(err)
	}
	return open(t, file)
}

func TestADatabaseOfSchema1OpensWhole(t *testing.T) {
	s := upgraded(t)
	for id := job.ID(1); id <= 10; id++ {
		row := stored(t, s, id)
		if e, err := s.Entry(t.Context(), id); err != nil || e.Source != fmt.Sprint("source ", id) || (row.State == contest.Judged) != (id < 10) {
			t.Errorf("submission %d is %+v with %+v, %v", id, row, e, err)
		}
	}
	if replies, err := s.Replies(t.Context(), "test"); err != nil || !slices.Equal(replies, []contest.Reply{{Submission: 10, To: "there"}}) {
		t.Errorf("the replies are %+v, %v", replies, err)
	}
	var broken int
	if err := s.writer.Get(&broken, probes["brokenReferences"]); err != nil || broken != 0 {
		t.Errorf("%d references are broken, %v", broken, err)
	}
}

func TestADatabaseOfSchema1IsRankedFromAllItsAttempts(t *testing.T) {
	s := upgraded(t)
	wantSteps(t, s, 1, 2, 3, 5, 6, 7)
	cfg := contest.Config{Catalog: challenge.Catalog{{Name: "matmul"}}, Log: slog.New(slog.DiscardHandler)}
	c, err := contest.Open(t.Context(), cfg, s)
	if err != nil {
		t.Fatal(err)
	}
	for board, want := range map[contest.BoardID][]string{1: {"=1 first #7", "=1 second #3", "3 third #6"}, 2: {"1 third #9"}} {
		q := contest.StandingsQuery{Challenge: "matmul", Board: board, Page: contest.Page{Size: 10}, Caller: member}
		standings, err := c.Standings(t.Context(), q)
		var got []string
		for _, row := range standings.Rows {
			got = append(got, fmt.Sprintf("%s %s #%d", row.RankText(), row.UserName, row.ID))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("board %d is %q, %v; want %q", board, got, err, want)
		}
	}
}

func TestADatabaseOfSchema1KeepsItsFirstQuietTimes(t *testing.T) {
	s := upgraded(t)
	r := accepted(150)
	r.Fingerprint = "twice"
	record(t, s, 10, r)
	if got, err := s.Report(t.Context(), stored(t, s, 10).Result.Attempt); err != nil || *got.TimeUS != 200 || !got.TimeKept {
		t.Errorf("got %+v, %v; want the time of submission 6", got, err)
	}
}

func TestADatabaseOfSchema2ShowsItsLastBoardUntilThatIsJudgedAgain(t *testing.T) {
	s := upgraded(t, schema2Rows)
	cfg := contest.Config{Catalog: challenge.Catalog{{Name: "matmul", Version: "v3"}}, Device: board.Device}
	c, err := contest.Open(t.Context(), cfg, s)
	if err != nil {
		t.Fatal(err)
	}
	got, err := c.Standings(t.Context(), contest.StandingsQuery{Challenge: "matmul", Caller: member})
	if err != nil || got.Board.ID != 3 || len(got.Boards) != 3 || !strings.Contains(got.Note, "being judged again") {
		t.Fatalf("the standings are %+v, %v", got, err)
	}
	if rate := got.Rows[0].Result.Rate(); rate != "2400 GB/s" {
		t.Errorf("the rate is %q", rate)
	}
	if attempts, err := s.Attempts(t.Context(), "matmul", board.Device, contest.Always); err != nil || len(attempts) != 9 {
		t.Errorf("the attempts are %+v, %v", attempts, err)
	}
}

func TestADatabaseOfSchema3KeepsItsIntervalsAndMarksItsCopies(t *testing.T) {
	s := upgraded(t, schema2Rows, schema3Rows)
	if got := stored(t, s, 11).Result; got.Spread() != "± 0.50 %" || got.Match == nil {
		t.Errorf("the later entry's result is %+v", got)
	}
	if got := stored(t, s, 6).Result; got.Match != nil {
		t.Errorf("an entry matches its own author's: %+v", got)
	}
}

func TestTheUsersOfSchema3CanBeFoundAndAreNotVerified(t *testing.T) {
	c, err := contest.Open(t.Context(), contest.Config{}, upgraded(t, schema2Rows, schema3Rows))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"fourth", "#4", "100000000000000004"} {
		if got, err := c.FindUser(t.Context(), contest.Operator("test"), text, false); err != nil || got.ID != 4 || got.Verified() {
			t.Errorf("%s is %+v, %v", text, got, err)
		}
	}
}
