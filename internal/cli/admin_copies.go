package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"
	"github.com/gofrs/flock"

	"github.com/warpcup/warpcup/internal/store"
)

var adminCopies = []adminAction{
	{"backup FILE", "Write the whole competition to a new file, even while it is served", "backup cup-monday.db", "", (*admin).backup},
	{"restore FILE", "Read a backup into a new data folder, or an empty PostgreSQL database", "restore cup-monday.db --data /srv/warpcup", "",
		(*admin).restore},
	{"copy-to URL", "Copy the competition into an empty PostgreSQL database", "copy-to postgres://warpcup@db.example.org/cup", "",
		(*admin).copyTo},
}

func submissionCount(n int) string { return english.Plural(n, "submission", "") }

// backup gives the file its name only once it is whole.
func (a *admin) backup(ctx context.Context, args []string) error {
	file := args[0]
	if info, err := os.Lstat(file); err == nil && info.IsDir() || file == "" || file == "-" || store.IsPostgres(file) {
		return errors.New("name a file for the backup, such as cup-monday.db")
	} else if err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return fmt.Errorf("%s exists; give the backup a new name", file)
	}
	folder, err := os.MkdirTemp(filepath.Dir(file), ".warpcup-backup")
	if err != nil {
		return fmt.Errorf("cannot write beside %s: %w", file, errors.Unwrap(err))
	}
	defer os.RemoveAll(folder)
	unfinished := filepath.Join(folder, databaseFile)
	count, err := copyInto(ctx, a.db, unfinished)
	if err == nil {
		err = os.Rename(unfinished, file)
	}
	return a.confirm(err, "%s holds the competition of %s, with %s.", file, store.Describe(a.database()), submissionCount(count))
}

func copyInto(ctx context.Context, from *store.Store, address string) (int, error) {
	to, err := store.Open(ctx, address)
	if err != nil {
		return 0, err
	}
	count, err := store.Copy(ctx, from, to)
	return count, errors.Join(err, to.Close())
}

// restore opens a copy of the backup, since opening brings a database up to this release.
func (a *admin) restore(ctx context.Context, args []string) error {
	if err := checkBackup(args[0]); err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "warpcup-restore")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	scratch := filepath.Join(folder, databaseFile)
	if err := copyFile(args[0], scratch); err != nil {
		return fmt.Errorf("reading the backup: %w", err)
	}
	// The database of a folder that was copied by hand has its last rows there.
	if err := copyFile(args[0]+"-wal", scratch+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("reading the backup: %w", err)
	}
	from, err := store.Open(ctx, scratch)
	if err != nil {
		return fmt.Errorf("%s is no backup that this release can read: %w", args[0], errors.Unwrap(err))
	}
	defer from.Close()
	count, err := store.Copy(ctx, from, a.db)
	switch {
	case errors.Is(err, store.ErrEmpty):
		return fmt.Errorf("%s holds no competition", args[0])
	case errors.Is(err, store.ErrNotEmpty):
		return fmt.Errorf("%s holds a competition already; restore into a new --data folder, or an empty database", store.Describe(a.database()))
	}
	return a.confirm(err, "The competition is restored to %s, with %s.", store.Describe(a.database()), submissionCount(count))
}

// checkBackup refuses a file of another kind before it is copied. To SQLite an empty one is a database.
func checkBackup(path string) error {
	const header = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("reading the backup: %w", err)
	}
	defer file.Close()
	if start, _ := io.ReadAll(io.LimitReader(file, int64(len(header)))); len(start) > 0 && string(start) != header {
		return fmt.Errorf("%s is no backup; give a file that warpcup admin backup wrote", path)
	}
	return nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// copyTo holds the folder's lock, since what a server took in meanwhile would be left behind.
func (a *admin) copyTo(ctx context.Context, args []string) error {
	if !store.IsPostgres(args[0]) {
		return errors.New("URL must be " + databaseForm + "; for a file, use warpcup admin backup")
	} else if a.postgres != "" {
		return errors.New("copy-to reads the SQLite of --data; leave out --database and WARPCUP_DATABASE")
	}
	lock := flock.New(filepath.Join(a.data, lockFile), flock.SetFlag(os.O_RDONLY))
	if free, err := lock.TryLock(); err == nil && !free {
		return fmt.Errorf("a server is using %s; stop it first, or what it takes in from now on would be left behind", a.data)
	}
	defer lock.Close()
	count, err := copyInto(ctx, a.db, args[0])
	if errors.Is(err, store.ErrNotEmpty) {
		return fmt.Errorf("%s holds a competition already; give an empty database", store.Describe(args[0]))
	}
	return a.confirm(err, "The competition is copied, with %s. Start the servers with --database.", submissionCount(count))
}
