package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
)

// tables hold all of a competition. Each comes after those that it refers to.
var tables = []string{
	"settings", "users", "identities", "tokens", "challenges", "rounds", "spans", "finals", "acts", "notices",
	"submissions", "entries", "pending", "replies", "rejudges", "attempts", "boards", "kept_times", "steps",
}

// neverReused are the tables whose deleted rows keep their ids.
var neverReused = []string{"tokens", "rounds"}

// valuesPerInsert is about where a longer statement stops paying, since SQLite's driver seeks each value among all.
const valuesPerInsert = 200

var (
	// ErrNotEmpty keeps a copy from mixing two competitions.
	ErrNotEmpty = errors.New("the target holds a competition already")
	// ErrEmpty says that there is nothing to copy.
	ErrEmpty = errors.New("the database holds no competition")
)

// Copy writes a competition, as it stands at one moment, into a database that holds none. It copies all or nothing.
func Copy(ctx context.Context, from, to *Store) (submissions int, err error) {
	options := &sql.TxOptions{ReadOnly: true}
	if from.Shared() {
		options.Isolation = sql.LevelRepeatableRead
	}
	snapshot, err := from.reader.BeginTxx(ctx, options)
	if err != nil {
		return 0, err
	}
	defer snapshot.Rollback() //nolint:errcheck // It has only read.
	source := session{from.reader, snapshot}
	if used, err := get[bool](ctx, source, "used"); err != nil || !used {
		return 0, cmp.Or(err, ErrEmpty)
	}
	err = to.write(ctx, func(t tx) error {
		if used, err := get[bool](ctx, t.db, "used"); err != nil {
			return err
		} else if used {
			return ErrNotEmpty
		}
		if err := exec(ctx, t.db, "clearSettings"); err != nil {
			return err
		}
		for _, table := range tables {
			rows, err := copyTable(ctx, source, t.db, table)
			if err != nil {
				return fmt.Errorf("copying the table %s: %w", table, err)
			} else if table == "submissions" {
				submissions = rows
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	// This has SQLite's one file hold everything, and PostgreSQL plan for the rows that it now has.
	return submissions, exec(ctx, session{pool: to.writer}, "settle")
}

// copyTable builds its statements from the table's own columns, so that a migration need not touch it.
func copyTable(ctx context.Context, from, to session, table string) (count int, err error) {
	rows, err := from.tx.QueryxContext(ctx, "SELECT * FROM "+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return 0, err
	}
	in := inserter{tx: to.tx, table: table, columns: columns}
	for ; rows.Next(); count++ {
		row, err := rows.SliceScan()
		if err == nil {
			err = in.add(ctx, row)
		}
		if err != nil {
			return 0, err
		}
	}
	if err := errors.Join(rows.Err(), in.flush(ctx)); err != nil {
		return 0, err
	}
	return count, carryLastID(ctx, from, to, table, in.lastID)
}

// carryLastID has new rows numbered from where the source would have gone on.
func carryLastID(ctx context.Context, from, to session, table string, last int64) error {
	kept := slices.Contains(neverReused, table)
	if kept {
		given, err := list[int64](ctx, from, "lastID", table)
		if err != nil {
			return err
		}
		last = slices.Max(append(given, last))
	}
	if last == 0 || table == "settings" || !kept && !to.shared {
		return nil
	}
	return exec(ctx, to, "setLastID", table, last)
}

// inserter gathers rows into one statement.
type inserter struct {
	tx      *sqlx.Tx
	table   string
	columns []*sql.ColumnType
	values  []any
	lastID  int64
}

func (in *inserter) add(ctx context.Context, row []any) error {
	for i, value := range row {
		switch number, whole := value.(int64); {
		case whole && in.columns[i].DatabaseTypeName() == "BOOLEAN":
			value = number != 0
		case whole && in.columns[i].Name() == "id":
			in.lastID = max(in.lastID, number)
		}
		in.values = append(in.values, storable(value))
	}
	if len(in.values) < valuesPerInsert {
		return nil
	}
	return in.flush(ctx)
}

func (in *inserter) flush(ctx context.Context) error {
	if len(in.values) == 0 {
		return nil
	}
	var names []string
	for _, column := range in.columns {
		names = append(names, column.Name())
	}
	row := "(" + strings.Repeat("?, ", len(names)-1) + "?)"
	statement := fmt.Sprintf("INSERT INTO %s (%s) VALUES %s%s",
		in.table, strings.Join(names, ", "), strings.Repeat(row+", ", len(in.values)/len(names)-1), row)
	_, err := in.tx.ExecContext(ctx, in.tx.Rebind(statement), in.values...)
	in.values = in.values[:0]
	return err
}
