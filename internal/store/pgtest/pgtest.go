// Package pgtest gives tests a real PostgreSQL.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

// serverVariable holds the URL of a server on which tests may make databases.
const serverVariable = "WARPCUP_TEST_POSTGRES"

// shared is nil outside Main.
var shared func() (*Server, error)

// Main is the TestMain of a package that asks for many databases. They then share one server, which starts when it is first needed.
func Main(m *testing.M) {
	var s *Server
	shared = sync.OnceValues(func() (*Server, error) {
		s = &Server{}
		return s, s.create()
	})
	if m.Run(); s != nil {
		s.remove()
	}
}

// Database returns the URL of an empty database: on the server that WARPCUP_TEST_POSTGRES names, or Main's, or the test's own.
func Database(t testing.TB) string {
	t.Helper()
	server := os.Getenv(serverVariable)
	if server == "" && shared == nil {
		return Start(t).URL
	} else if server == "" {
		s, err := shared()
		check(t, err)
		server = s.URL
	}
	u, err := url.Parse(server)
	check(t, err)
	name := "warpcup_test_" + strings.ToLower(rand.Text())
	administer := func(statement string) {
		ctx := context.WithoutCancel(t.Context())
		conn, err := pgx.Connect(ctx, server)
		if err == nil {
			defer conn.Close(ctx)
			_, err = conn.Exec(ctx, statement)
		}
		check(t, err)
	}
	administer("CREATE DATABASE " + name)
	t.Cleanup(func() { administer("DROP DATABASE " + name + " WITH (FORCE)") })
	u.Path = "/" + name
	return u.String()
}

// check skips the test where PostgreSQL is not installed, except in CI.
func check(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, errNotInstalled) && os.Getenv("CI") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}
