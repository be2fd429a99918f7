// Package store keeps a competition in SQLite. The schema is in migrations/,
// one folder for each dialect; the statements in queries/ keep to the SQL that
// SQLite and PostgreSQL share.
package store

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver "sqlite"

	"github.com/warpcup/warpcup/internal/contest"
)

//go:embed migrations
var migrations embed.FS

const readers = 4

// Store implements contest.Store.
type Store struct {
	// SQLite takes one writer at a time. With a single connection for them,
	// writers queue in Go and never meet a busy database; readers go beside them.
	writer *sqlx.DB
	reader *sqlx.DB
	reads
}

// reads are the queries that run both inside a transaction and beside one.
type reads struct{ db sqlx.ExtContext }

// tx implements contest.Tx.
type tx struct{ reads }

// Open opens the database in file, making it or bringing its schema up to date as needed.
func Open(ctx context.Context, file string) (*Store, error) {
	// It holds private sources. SQLite would let everyone read it, and gives its side files the same mode.
	if created, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		created.Close()
	}
	// synchronous(FULL) makes a commit survive a power cut, which WAL's default does not.
	writer, err1 := connect(file, 1, "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)")
	reader, err2 := connect(file, readers, "query_only(ON)")
	if err := errors.Join(err1, err2); err != nil {
		return nil, fmt.Errorf("opening the database %s: %w", file, err)
	}
	s := &Store{writer: writer, reader: reader, reads: reads{reader}}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database %s: %w", file, err), s.Close())
	}
	return s, nil
}

func connect(file string, connections int, pragmas ...string) (*sqlx.DB, error) {
	settings := url.Values{"_pragma": append(pragmas, "busy_timeout(10000)"), "_txlock": {"immediate"}}
	path := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	db, err := sqlx.Open("sqlite", "file:"+path.EscapedPath()+"?"+settings.Encode())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations/sqlite")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writer.DB, files)
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("its schema is version %d and this release knows only %d; use a newer warpcup", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// Check implements contest.Store.
func (s *Store) Check(ctx context.Context) error {
	_, err := s.Revision(ctx)
	return err
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// Transact implements contest.Store.
func (s *Store) Transact(ctx context.Context, work func(contest.Tx) error) error {
	return s.write(ctx, func(t tx) error { return work(t) })
}

// write runs work in a transaction, which an error rolls back.
func (s *Store) write(ctx context.Context, work func(tx) error) error {
	t, err := s.writer.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer t.Rollback() //nolint:errcheck // It fails only after a commit, or with a connection that is then dropped.
	if err := work(tx{reads{t}}); err != nil {
		return err
	}
	return t.Commit()
}

func moment(microseconds int64) time.Time { return time.UnixMicro(microseconds).UTC() }

// get returns the one row of the named query, or contest.ErrNotFound.
func get[Row any](ctx context.Context, db sqlx.QueryerContext, name string, args ...any) (Row, error) {
	var row Row
	err := sqlx.GetContext(ctx, db, &row, statements[name], args...)
	if errors.Is(err, sql.ErrNoRows) {
		err = contest.ErrNotFound
	}
	return row, named(name, err)
}

// getJSON is get for a row that is one JSON document.
func getJSON[Document any](ctx context.Context, db sqlx.QueryerContext, name string, args ...any) (Document, error) {
	var document Document
	text, err := get[[]byte](ctx, db, name, args...)
	if err == nil {
		err = json.Unmarshal(text, &document)
	}
	return document, err
}

func list[Row any](ctx context.Context, db sqlx.QueryerContext, name string, args ...any) ([]Row, error) {
	var rows []Row
	err := sqlx.SelectContext(ctx, db, &rows, statements[name], args...)
	return rows, named(name, err)
}

// listIn is list for a query whose one parameter is a set of keys.
func listIn[Row any, Key ~int64](ctx context.Context, db sqlx.ExtContext, name string, keys []Key) ([]Row, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	rows := make([]Row, 0, len(keys))
	query, args, err := sqlx.In(statements[name], keys)
	if err == nil {
		err = sqlx.SelectContext(ctx, db, &rows, db.Rebind(query), args...)
	}
	return rows, named(name, err)
}

// listOf is list for rows that stand for values of another type.
func listOf[Row interface{ value() V }, V any](ctx context.Context, db sqlx.QueryerContext, name string, args ...any) ([]V, error) {
	rows, err := list[Row](ctx, db, name, args...)
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = row.value()
	}
	return values, err
}

// change runs the named statement and returns how many rows it touched.
func change(ctx context.Context, db sqlx.ExecerContext, name string, args ...any) (int, error) {
	result, err := db.ExecContext(ctx, statements[name], args...)
	if err != nil {
		return 0, named(name, err)
	}
	rows, err := result.RowsAffected()
	return int(rows), named(name, err)
}

func exec(ctx context.Context, db sqlx.ExecerContext, name string, args ...any) error {
	_, err := change(ctx, db, name, args...)
	return err
}

func named(name string, err error) error {
	if err != nil {
		return fmt.Errorf("query %s: %w", name, err)
	}
	return nil
}
