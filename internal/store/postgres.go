package store

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	postgresConnections = 8
	connectTimeout      = 10 * time.Second
)

var postgres = dialect{folder: "postgres", goose: goose.DialectPostgres, shared: true}

// IsPostgres tells a PostgreSQL address from a file's name.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// Describe names a database without its password.
func Describe(address string) string {
	if !IsPostgres(address) {
		return address
	}
	u, wellFormed := parseAddress(address)
	if !wellFormed {
		return "postgres://..."
	}
	return u.Scheme + "://" + u.Host + u.Path
}

// parseAddress does not let a password with a bare / or ? pass for a host and a database.
func parseAddress(address string) (_ *url.URL, wellFormed bool) {
	u, err := url.Parse(address)
	return u, err == nil && !strings.Contains(u.EscapedPath()+u.RawQuery+u.Fragment, "@")
}

func connectPostgres(address string) (reader, writer *pool, err error) {
	cfg, err := pgx.ParseConfig(address)
	if _, wellFormed := parseAddress(address); err != nil || !wellFormed {
		// pgx's words may repeat a part of the password.
		return nil, nil, errors.New("the address is malformed; give postgres://USER:PASSWORD@HOST/NAME, with the password percent-encoded")
	}
	cfg.ConnectTimeout = cmp.Or(cfg.ConnectTimeout, connectTimeout)
	// A server that hangs in a transaction must not keep the writers' lock, and compiling a query takes longer than any of ours.
	cfg.RuntimeParams["idle_in_transaction_session_timeout"], cfg.RuntimeParams["jit"] = "10s", "off"
	// A writer may read beside its transaction, and must not wait for a connection that waits for it.
	open := func() *pool { return newPool(sqlx.NewDb(stdlib.OpenDB(*cfg), "pgx"), postgres, postgresConnections) }
	return open(), open(), nil
}

func oneMigratorAtATime() ([]goose.ProviderOption, error) {
	const pollSeconds, polls = 1, 600
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(pollSeconds, polls))
	return []goose.ProviderOption{goose.WithSessionLocker(locker)}, err
}

// Shared reports whether several servers may use the database.
func (s *Store) Shared() bool { return s.writer.shared }
