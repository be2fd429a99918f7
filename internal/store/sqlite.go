package store

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver "sqlite"
)

const sqliteReaders = 4

var sqlite = dialect{folder: "sqlite", goose: goose.DialectSQLite3}

// connectSQLite gives writers a single connection, so that they queue in Go and never meet a busy database.
func connectSQLite(file string) (reader, writer *pool, err error) {
	// It holds private sources. SQLite would let everyone read it, and gives its side files the same mode.
	if created, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		created.Close()
	}
	// synchronous(FULL) makes a commit survive a power cut, which WAL's default does not.
	// Its cache of 16 MiB holds the ends of the indexes that each submission touches.
	writer, err1 := sqlitePool(file, 1,
		"journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)", "temp_store(MEMORY)", "cache_size(-16384)")
	reader, err2 := sqlitePool(file, sqliteReaders, "query_only(ON)")
	return reader, writer, errors.Join(err1, err2)
}

func sqlitePool(file string, connections int, pragmas ...string) (*pool, error) {
	settings := url.Values{"_pragma": append(pragmas, "busy_timeout(10000)"), "_txlock": {"immediate"}}
	path := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	db, err := sqlx.Open("sqlite", "file:"+path.EscapedPath()+"?"+settings.Encode())
	if err != nil {
		return nil, err
	}
	return newPool(db, sqlite, connections), nil
}
