package contesttest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/store"
	"github.com/warpcup/warpcup/internal/store/pgtest"
)

// onPostgres is the variable that moves every competition from SQLite to PostgreSQL.
const onPostgres = "WARPCUP_TEST_ON_POSTGRES"

// Migrating a database and reading the challenges take longer than most tests, so each is done once.
var (
	builtIn = sync.OnceValues(func() (challenge.Catalog, error) { return challenge.Load(challenges.Files) })

	emptySQLite = sync.OnceValues(func() ([]byte, error) {
		dir, err := os.MkdirTemp("", "warpcup-contest")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		file := filepath.Join(dir, "empty.db")
		db, err := store.Open(context.Background(), file)
		if err != nil {
			return nil, err
		}
		if err := db.Close(); err != nil {
			return nil, err
		}
		return os.ReadFile(file)
	})
)

// newCatalog returns challenges whose fields a test may replace. What their slices hold is shared.
func newCatalog(t testing.TB) (own challenge.Catalog) {
	t.Helper()
	shared, err := builtIn()
	if err != nil {
		t.Fatal(err)
	}
	for _, ch := range shared {
		own = append(own, new(*ch))
	}
	return own
}

func newDatabase(t testing.TB) string {
	t.Helper()
	if os.Getenv(onPostgres) != "" {
		return pgtest.Database(t)
	}
	file := filepath.Join(t.TempDir(), "warpcup.db")
	empty, err := emptySQLite()
	if err := errors.Join(err, os.WriteFile(file, empty, 0o600)); err != nil {
		t.Fatal(err)
	}
	return file
}
