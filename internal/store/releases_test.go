package store

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/store/pgtest"
)

// releasedToken is that of the first user in every fixture.
const releasedToken = "wcup_m5vyauzzysxvgbxvpvlwkvdr7u"

// released opens a copy of a database that a release wrote: SQLite's file, or PostgreSQL's dump.
func released(t *testing.T, fixture string) *Store {
	t.Helper()
	data := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(fixture)))))))
	if strings.HasSuffix(fixture, ".db.gz") {
		file := filepath.Join(t.TempDir(), "db")
		must(0, os.WriteFile(file, data, 0o600))
		return open(t, file)
	}
	address := pgtest.Database(t)
	db := must(sql.Open("pgx", address))
	defer db.Close()
	must(db.Exec(string(data)))
	return open(t, address)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The fixtures, and the text beside each, are never changed. A release with a new schema adds its own.
func TestEveryReleasesDatabaseOpensWhole(t *testing.T) {
	for _, fixture := range must(filepath.Glob("testdata/releases/*.gz")) {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			s := released(t, fixture)
			name, _, _ := strings.Cut(fixture, ".")
			if got, want := contents(t, s), string(must(os.ReadFile(name+".txt"))); got != want {
				t.Errorf("it holds\n%s\nand held\n%s", got, want)
			}
			record(t, s, add(t, s), accepted(1))
		})
	}
}

// contents lists what users stored, in values and not in the words that a release puts round them.
func contents(t *testing.T, s *Store) string {
	var text strings.Builder
	say := func(values ...any) { fmt.Fprintln(&text, values...) }
	ctx, operator := t.Context(), contest.Operator("the test")
	c := must(contest.Open(ctx, contest.Config{Catalog: challenge.Catalog{{Name: "vector-add"}}}, s))
	say("token of", must(c.Authenticate(ctx, contest.APIToken, releasedToken)).Name)
	for _, token := range must(s.Tokens(ctx, 0)) {
		say("token", token.Kind, token.Label, token.Uses)
	}
	for _, a := range must(s.Accounts(ctx, "", 0, 100)) {
		say("user", a.ID, a.Name, a.DiscordID, a.Verified(), a.Organiser)
	}
	for _, added := range must(s.Challenges(ctx)) {
		say("challenge", added.Name, added.Version, added.Ranked, len(added.Statement), len(added.ReferencePTX), len(added.House))
	}
	for id := job.ID(1); ; id++ {
		e, err := s.Entry(ctx, id)
		if errors.Is(err, contest.ErrNotFound) {
			break
		}
		row := stored(t, s, must(id, err))
		say("submission", id, row.User, row.Challenge, row.File, row.Received.UnixMicro(), row.State, row.Test, row.Disqualified,
			e.Options.Block, fmt.Sprintf("%.6x", sha256.Sum256([]byte(e.Source))))
		for _, result := range row.Results {
			r := must(s.Report(ctx, result.Attempt))
			say("  attempt", result.Verdict, result.TimeUS, r.Device.Name, r.Size, len(r.Findings), len(r.PTX))
		}
	}
	for _, round := range []string{contest.AllTime, "spring"} {
		query := contest.StandingsQuery{Challenge: "vector-add", Round: round, Caller: operator, Unfiltered: true, Page: contest.Page{Size: 10}}
		for _, row := range must(c.Standings(ctx, query)).Rows {
			say("standing", round, row.Rank, row.UserName, row.ID)
		}
	}
	for _, r := range must(c.Rounds(ctx, operator)) {
		say("round", r.Name, r.Zone, r.Opens.UnixMicro(), r.Closes.UnixMicro(), r.ChallengeNames(), len(must(s.Finals(ctx, r.ID))))
		if r.Winners != nil {
			for _, w := range r.Winners.Rows {
				say("  winner", w.Place, w.Name, w.UserName, w.Submission, w.TimeUS)
			}
		}
	}
	for _, act := range must(s.Acts(ctx, 0, 100)) {
		say("act", act.Action, act.Reason)
	}
	say("owed", len(must(s.Replies(ctx, contest.Discord))), len(must(s.Rejudges(ctx, "vector-add"))), len(must(s.Notices(ctx, moment(0)))))
	settings := must(s.Settings(ctx))
	say("settings", settings.Device.Name, settings.SiteURL, len(settings.Yardsticks))
	return text.String()
}
