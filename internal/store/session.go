package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/warpcup/warpcup/internal/contest"
)

// statementTimeout ends the wait for a database that has gone silent.
const statementTimeout = time.Minute

// session runs named statements, within a transaction unless that is nil.
type session struct {
	*pool
	tx *sqlx.Tx
}

// run hands use the statement, its context and its arguments.
func (s session) run(ctx context.Context, name string, args []any, use func(context.Context, *sqlx.Stmt) error) error {
	statement := s.prepared[name]
	if s.tx == nil && ctx.Err() != nil {
		return ctx.Err()
	}
	// An interrupted statement would take the others of its transaction with it, and SQLite starts a goroutine to watch each.
	if s.tx != nil || !s.shared {
		ctx = context.WithoutCancel(ctx)
	}
	if s.shared {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, statementTimeout)
		defer cancel()
	}
	if s.tx != nil {
		statement = s.tx.StmtxContext(ctx, statement)
	}
	for i, arg := range args {
		args[i] = storable(arg)
	}
	return named(name, use(ctx, statement))
}

// storable replaces what PostgreSQL takes in no text, so that both databases hold the same.
func storable(arg any) any {
	value, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if text, ok := value.(string); ok {
		return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	} else if err != nil {
		return arg
	}
	return value
}

// get returns the one row of the named query, or contest.ErrNotFound.
func get[Row any](ctx context.Context, db session, name string, args ...any) (row Row, err error) {
	err = db.run(ctx, name, args, func(ctx context.Context, s *sqlx.Stmt) error { return s.GetContext(ctx, &row, args...) })
	if errors.Is(err, sql.ErrNoRows) {
		err = named(name, contest.ErrNotFound)
	}
	return row, err
}

func list[Row any](ctx context.Context, db session, name string, args ...any) (rows []Row, err error) {
	err = db.run(ctx, name, args, func(ctx context.Context, s *sqlx.Stmt) error { return s.SelectContext(ctx, &rows, args...) })
	return rows, err
}

// listIn is list for a query whose one parameter is a JSON array of keys.
func listIn[Row any, Key ~int64](ctx context.Context, db session, name string, keys []Key) ([]Row, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	return list[Row](ctx, db, name, asJSON(keys))
}

// listOf is list for rows that stand for values of another type.
func listOf[Row interface{ value() V }, V any](ctx context.Context, db session, name string, args ...any) ([]V, error) {
	rows, err := list[Row](ctx, db, name, args...)
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = row.value()
	}
	return values, err
}

// change runs the named statement and returns how many rows it touched.
func change(ctx context.Context, db session, name string, args ...any) (int, error) {
	var rows int64
	err := db.run(ctx, name, args, func(ctx context.Context, s *sqlx.Stmt) error {
		result, err := s.ExecContext(ctx, args...)
		if err == nil {
			rows, err = result.RowsAffected()
		}
		return err
	})
	return int(rows), err
}

func exec(ctx context.Context, db session, name string, args ...any) error {
	_, err := change(ctx, db, name, args...)
	return err
}

func named(name string, err error) error {
	if err != nil {
		return fmt.Errorf("query %s: %w", name, err)
	}
	return nil
}
