// Package store keeps a competition in SQLite or PostgreSQL. The schema is in
// migrations/, one folder for each dialect. The statements in queries/ keep to
// the SQL that both share, apart from those in a dialect's folder there.
package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"

	"github.com/warpcup/warpcup/internal/contest"
)

//go:embed migrations
var migrations embed.FS

// Store implements contest.Store.
type Store struct {
	reads
	reader, writer *pool
	batches        batches
}

// reads are the queries that run both inside a transaction and beside one.
type reads struct{ db session }

// tx implements contest.Tx.
type tx struct{ reads }

// dialect is a kind of database.
type dialect struct {
	// folder is its name under migrations/ and queries/.
	folder string
	goose  goose.Dialect
	// shared says that other servers write to it too.
	shared bool
}

// Open opens a SQLite file or a postgres:// URL, and makes the schema or brings it up to date as needed.
func Open(ctx context.Context, address string) (*Store, error) {
	connect := connectSQLite
	if IsPostgres(address) {
		connect = connectPostgres
	}
	reader, writer, err := connect(address)
	if err == nil {
		s := &Store{reads: reads{session{pool: reader}}, reader: reader, writer: writer}
		if err = s.prepare(ctx); err == nil {
			return s, nil
		}
		err = errors.Join(err, s.Close())
	}
	return nil, fmt.Errorf("opening the database %s: %w", Describe(address), err)
}

func (s *Store) prepare(ctx context.Context) error {
	if err := s.writer.migrate(ctx, s.writer.DB); err != nil {
		return err
	}
	if err := s.writer.prepare(ctx); err != nil {
		return err
	}
	return s.reader.prepare(ctx)
}

func (d dialect) migrate(ctx context.Context, db *sqlx.DB) error {
	files, err := fs.Sub(migrations, "migrations/"+d.folder)
	if err != nil {
		return err
	}
	var options []goose.ProviderOption
	if d.shared {
		if options, err = oneMigratorAtATime(); err != nil {
			return err
		}
	}
	provider, err := goose.NewProvider(d.goose, db.DB, files, options...)
	if err != nil {
		return err
	}
	// This has nothing to do in a newer database, and goes first since it alone holds the lock.
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		err = fmt.Errorf("its schema is version %d and this release knows only %d; use a newer warpcup", stored, known)
	}
	return err
}

// Check implements contest.Store. After a write has failed, as on a full disk, it tries one of its own.
func (s *Store) Check(ctx context.Context) error {
	if _, err := s.Revision(ctx); err != nil || !s.batches.failed.Load() {
		return err
	}
	// Two steps, since SQLite skips a write that changes nothing.
	return s.write(ctx, func(t tx) error { return errors.Join(exec(ctx, t.db, "touch", 1), exec(ctx, t.db, "touch", -1)) })
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// Transact implements contest.Store.
func (s *Store) Transact(ctx context.Context, work func(contest.Tx) error) error {
	return s.writeInBatch(ctx, true, func(t tx) error { return work(t) })
}

func moment(microseconds int64) time.Time { return time.UnixMicro(microseconds).UTC() }
