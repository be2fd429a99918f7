// Package pgtest gives tests a real PostgreSQL.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// serverVariable holds the URL of a server on which tests may make databases.
const serverVariable = "WARPCUP_TEST_POSTGRES"

// Database returns the URL of an empty database: on the server that WARPCUP_TEST_POSTGRES names, or else on the test's own.
func Database(t testing.TB) string {
	t.Helper()
	server := os.Getenv(serverVariable)
	if server == "" {
		return Start(t).URL
	}
	u, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	name := "warpcup_test_" + strings.ToLower(rand.Text())
	administer := func(statement string) {
		ctx := context.WithoutCancel(t.Context())
		conn, err := pgx.Connect(ctx, server)
		if err == nil {
			defer conn.Close(ctx)
			_, err = conn.Exec(ctx, statement)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	administer("CREATE DATABASE " + name)
	t.Cleanup(func() { administer("DROP DATABASE " + name + " WITH (FORCE)") })
	u.Path = "/" + name
	return u.String()
}

// Password is that of a Server's user.
const Password = "kept-out-of-logs"

// Server is a PostgreSQL that belongs to one test.
type Server struct {
	URL string

	t              testing.TB
	bin, dir, port string
}

// Start skips the test where PostgreSQL is not installed, except in CI.
func Start(t testing.TB) *Server {
	t.Helper()
	// Debian keeps the programs off PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 && os.Getenv("CI") != "" {
		t.Fatal("PostgreSQL is not installed")
	} else if len(found) == 0 {
		t.Skip("PostgreSQL is not installed: initdb is not on PATH")
	}
	// The test's own folder is shut to the user whom root hands over to.
	dir, err := os.MkdirTemp("", "warpcup-postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	s := &Server{t: t, bin: filepath.Dir(found[len(found)-1]), dir: dir, port: fmt.Sprint(FreePort(t))}
	s.URL = "postgres://warpcup:" + Password + "@127.0.0.1:" + s.port + "/postgres?sslmode=disable"
	if os.Geteuid() == 0 {
		s.check(exec.Command("chown", "nobody", dir))
	}
	s.check(s.command("initdb", "--pgdata=data", "--username=warpcup", "--auth=trust", "--no-sync", "--encoding=UTF8", "--no-locale"))
	s.Restart()
	t.Cleanup(func() { _ = s.stop().Run() })
	return s
}

// ports starts at random, so that test processes seldom meet.
var ports = sync.OnceValue(func() *atomic.Uint32 {
	var next atomic.Uint32
	next.Store(uint32(time.Now().UnixMicro()))
	return &next
})

// FreePort returns a new one below those that the system hands out, so that it stays free while its server restarts.
func FreePort(t testing.TB) int {
	t.Helper()
	const lowest, count = 10000, 20000
	for range 100 {
		port := lowest + int(ports().Add(1)%count)
		if l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil && l.Close() == nil {
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}

// Crash stops the server with no checkpoint, and breaks off what its clients are doing.
func (s *Server) Crash() { s.check(s.stop()) }

func (s *Server) stop() *exec.Cmd {
	return s.command("pg_ctl", "stop", "--pgdata", "data", "--mode", "immediate")
}

// Restart returns once the server takes connections.
func (s *Server) Restart() {
	options := "-p " + s.port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories="
	s.check(s.command("pg_ctl", "start", "--pgdata", "data", "--log", "log", "--options", options))
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	args = append([]string{filepath.Join(s.bin, program)}, args...)
	if os.Geteuid() == 0 {
		args = append([]string{"runuser", "-u", "nobody", "--"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = s.dir
	return cmd
}

func (s *Server) check(cmd *exec.Cmd) {
	s.t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		s.t.Fatalf("%s: %v\n%s%s", cmd, err, output, log)
	}
}
