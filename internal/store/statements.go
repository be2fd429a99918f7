package store

import (
	"context"
	"embed"
	"io/fs"
	"strings"

	"github.com/jmoiron/sqlx"
)

//go:embed queries
var queries embed.FS

// pool is a database's connections, with every statement prepared.
type pool struct {
	*sqlx.DB
	dialect
	prepared map[string]*sqlx.Stmt
}

func newPool(db *sqlx.DB, d dialect, connections int) *pool {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &pool{DB: db, dialect: d, prepared: map[string]*sqlx.Stmt{}}
}

func (p *pool) prepare(ctx context.Context) (err error) {
	for name, statement := range p.statements() {
		if p.prepared[name], err = p.PreparexContext(ctx, statement); err != nil { //nolint:sqlclosecheck // It is closed with the pool.
			return named(name, err)
		}
	}
	return nil
}

// statements returns each statement under the name of the "-- name:" line above it.
func (d dialect) statements() map[string]string {
	var all []byte
	// Reading what is embedded cannot fail.
	for _, pattern := range []string{"queries/*.sql", "queries/" + d.folder + "/*.sql"} {
		files, _ := fs.Glob(queries, pattern)
		for _, file := range files {
			text, _ := queries.ReadFile(file)
			all = append(all, text...)
		}
	}
	return byName(string(all))
}

func byName(text string) map[string]string {
	found := map[string]string{}
	for _, section := range strings.Split(text, "-- name:")[1:] {
		name, statement, _ := strings.Cut(section, "\n")
		found[strings.TrimSpace(name)] = strings.TrimSpace(statement)
	}
	return found
}
