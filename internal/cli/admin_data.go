package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/store"
)

// open holds the competition that --data names for as long as work runs.
func (a *admin) open(cmd *cobra.Command, work func() error) (err error) {
	data := cmd.Flag("data")
	a.caller, a.data, a.out, a.notes = contest.Operator(unixUser()), data.Value.String(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	restoring := cmd.Name() == "restore"
	if err := a.choosePostgres(cmd, restoring); err != nil {
		return err
	}
	if a.postgres == "" {
		// A script that sets a server up needs its tokens before the first start.
		started, failure := a.findDatabase(restoring || data.Changed && (cmd.Name() == "token" || cmd.Name() == "worker-token"))
		if failure != nil {
			return failure
		} else if started && !restoring {
			a.note("There was no competition in %s, so a new one is started there.", a.data)
		}
		defer func() {
			if err != nil && started && restoring {
				err = errors.Join(err, os.Remove(a.database()))
			}
		}()
	}
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		return err
	}
	if a.db, err = store.Open(cmd.Context(), a.database()); err != nil {
		return err
	}
	defer a.db.Close()
	cfg := contest.Config{Catalog: catalog, Log: slog.New(slog.NewTextHandler(a.notes, nil))}
	if a.Contest, err = contest.Open(cmd.Context(), cfg, a.db); err != nil {
		return err
	}
	return work()
}

// choosePostgres refuses to guess between a folder that was typed and a database that the environment names.
func (a *admin) choosePostgres(cmd *cobra.Command, restoring bool) (err error) {
	flag := cmd.Flag("database")
	a.postgres, err = postgresAddress(flag.Value.String(), a.data)
	if err != nil || a.postgres == "" || flag.Changed || !cmd.Flag("data").Changed {
		return err
	}
	if _, err := os.Stat(filepath.Join(a.data, databaseFile)); err == nil || restoring {
		return fmt.Errorf("--data names %s, and WARPCUP_DATABASE names %s; leave out the one that is not meant",
			a.data, store.Describe(a.postgres))
	}
	return nil
}

func (a *admin) database() string { return cmp.Or(a.postgres, filepath.Join(a.data, databaseFile)) }

// findDatabase keeps a mistyped folder from becoming a second, empty competition.
func (a *admin) findDatabase(mayStart bool) (started bool, _ error) {
	if a.data == "" {
		return false, errors.New("--data is empty; give it the folder that holds the competition")
	}
	file, err := os.OpenFile(a.database(), os.O_RDWR, 0)
	switch {
	case err == nil:
		return false, file.Close()
	case errors.Is(err, fs.ErrPermission):
		return false, fmt.Errorf("%w; run this as the user who runs the server", err)
	case !errors.Is(err, fs.ErrNotExist):
		return false, fmt.Errorf("%w; give --data the folder that holds the competition", err)
	case !mayStart:
		return false, fmt.Errorf("there is no competition in %s; give --data the folder of its warpcup.db, or run warpcup serve", a.data)
	}
	if err = a.startDatabase(); err != nil && !errors.Is(err, fs.ErrExist) {
		return false, fmt.Errorf("starting a competition: %w; give --data a folder that you can write to", err)
	}
	return err == nil, nil
}

// startDatabase makes the only file that needs an owner chosen: under root, SQLite gives its side files the database's.
func (a *admin) startDatabase() error {
	if err := os.MkdirAll(a.data, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(a.database(), os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(giveToOwnerOf(a.data, file), file.Close())
}

// serverMayRun never takes the server's lock, which would turn away a server that started at that moment.
func (a *admin) serverMayRun() bool {
	lock, err := os.Stat(filepath.Join(a.data, lockFile))
	return a.postgres != "" || err == nil && mayBeLocked(lock)
}

// unixUser names the caller for the audit log.
func unixUser() string {
	name := fmt.Sprint("uid ", os.Getuid())
	if u, err := user.Current(); err == nil {
		name = u.Username
	}
	if through := os.Getenv("SUDO_USER"); through != "" && through != name {
		return fmt.Sprintf("%s (sudo by %s)", name, through)
	}
	return name
}
