package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/store/pgtest"
)

func TestABackupTakenWhileServingIsRestoredAndMovedToPostgreSQL(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	c := newCrowd(t, "")
	club := clubNight{c.site().start(t), c.setup}
	w := c.worker("--server", club.site)
	sent := c.send(120)
	c.await(80)
	c.mu.Lock()
	before := maps.Clone(c.acknowledged)
	c.mu.Unlock()
	backup := filepath.Join(t.TempDir(), "the cup's backup.db")
	want(t, club.admin("backup", backup), `holds the competition of .*, with \d+ submissions`)
	sent()
	c.check(club.server)
	w.kill()
	if files := must(os.ReadDir(filepath.Dir(backup))); len(files) != 1 {
		t.Errorf("the backup is %v", files)
	}

	postgres, empty := pgtest.Database(t), filepath.Join(t.TempDir(), "empty")
	restored := filepath.Join(t.TempDir(), "restored")
	must(0, os.WriteFile(empty, nil, 0o600))
	for why, args := range map[string][]string{
		"exists; give the backup a new name":      {"backup", backup},
		"holds a competition already":             {"restore", backup},
		"is no backup":                            {"restore", must(filepath.Abs(vectorAdd)), "--data", t.TempDir()},
		"holds no competition":                    {"restore", empty, "--data", t.TempDir()},
		"give a database's address to --database": {"users", "--data", postgres},
		"no such file":                            {"restore", "mistyped.db", "--data", restored},
		"stop it first":                           {"copy-to", postgres},
	} {
		_, said := club.command(2, "", club.cmd.Path, append([]string{"admin"}, args...)...)
		want(t, said, why)
	}
	club.stop()

	// Each move is followed by more of the competition.
	goOn := func(database string, flags ...string) {
		c.database, c.sites = database, nil
		s := c.site(flags...).start(t)
		w := c.worker("--server", s.site)
		c.send(10)()
		c.check(s)
		w.stop()
		s.stop()
	}
	if files := must(os.ReadDir(restored)); len(files) > 0 {
		t.Errorf("a restore that failed has left %v", files)
	}
	want(t, club.admin("restore", backup, "--data", restored), "is restored")
	c.acknowledged = before
	goOn(filepath.Join(restored, "warpcup.db"), "--data", restored)
	want(t, club.admin("copy-to", postgres, "--data", restored), "is copied")
	goOn(postgres, "--database", postgres)

	c.database = filepath.Join(t.TempDir(), "from postgres.db")
	club.setup.env = append(club.setup.env, "WARPCUP_DATABASE="+postgres)
	_, said := club.command(2, "", club.cmd.Path, "admin", "backup", c.database, "--data", restored)
	want(t, said, "leave out the one that is not meant")
	club.admin("backup", c.database)
	if stored, _ := c.rows(); len(stored) < c.count() {
		t.Errorf("a backup of PostgreSQL has %d of %d submissions", len(stored), c.count())
	}
}
