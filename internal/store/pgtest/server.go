package pgtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Password is that of a Server's user.
const Password = "kept-out-of-logs"

var errNotInstalled = errors.New("PostgreSQL is not installed: initdb is not on PATH")

// Server is a PostgreSQL with a folder and a port of its own.
type Server struct {
	URL string

	t              testing.TB
	bin, dir, port string
}

// Start returns one that belongs to the test. It skips the test where PostgreSQL is not installed, except in CI.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t}
	t.Cleanup(s.remove)
	check(t, s.create())
	return s
}

func (s *Server) create() error {
	// Debian keeps the programs off PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return errNotInstalled
	}
	port, err := freePort()
	if err != nil {
		return err
	}
	s.bin, s.port = filepath.Dir(found[len(found)-1]), fmt.Sprint(port)
	s.URL = "postgres://warpcup:" + Password + "@127.0.0.1:" + s.port + "/postgres?sslmode=disable"
	// A test's own folder is shut to the user whom root hands over to.
	if s.dir, err = os.MkdirTemp("", "warpcup-postgres"); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		if err := exec.Command("chown", "nobody", s.dir).Run(); err != nil {
			return fmt.Errorf("handing %s to nobody: %w", s.dir, err)
		}
	}
	err = s.run("initdb", "--pgdata=data", "--username=warpcup", "--auth=trust", "--no-sync", "--encoding=UTF8", "--no-locale")
	if err != nil {
		return err
	}
	return s.start()
}

// remove undoes as much of create as was done.
func (s *Server) remove() {
	if s.dir != "" {
		// It fails for a server that does not run.
		_ = s.stop()
		_ = os.RemoveAll(s.dir)
	}
}

// Crash stops the server with no checkpoint, and breaks off what its clients are doing.
func (s *Server) Crash() { check(s.t, s.stop()) }

// Restart returns once the server takes connections.
func (s *Server) Restart() { check(s.t, s.start()) }

func (s *Server) stop() error {
	return s.run("pg_ctl", "stop", "--pgdata", "data", "--mode", "immediate")
}

func (s *Server) start() error {
	options := "-p " + s.port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories="
	return s.run("pg_ctl", "start", "--pgdata", "data", "--log", "log", "--options", options)
}

func (s *Server) run(program string, args ...string) error {
	args = append([]string{filepath.Join(s.bin, program)}, args...)
	if os.Geteuid() == 0 {
		args = append([]string{"runuser", "-u", "nobody", "--"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = s.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%s: %w\n%s%s", cmd, err, output, log)
	}
	return nil
}
