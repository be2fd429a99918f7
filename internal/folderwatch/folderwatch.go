// Package folderwatch keeps a competition's added challenges in step with the
// folders that an organiser puts in one place. It polls, which works alike on
// every file system and through links.
package folderwatch

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/wait"
)

const (
	interval = time.Second
	// retryScans spaces the tries at a folder whose fault is the machine's, such as a missing toolkit.
	retryScans = 60
)

// Contest is what a watcher needs of a competition.
type Contest interface {
	AddedChallenges() challenge.Catalog
	AddChallenge(context.Context, *challenge.Challenge) error
	RemoveChallenge(ctx context.Context, name string) error
}

// Watcher follows the folders in Dir. One goroutine at a time may use it.
type Watcher struct {
	Dir string
	// Ledger is a folder with an empty file for each challenge that came from Dir. Only those are removed
	// with their folder, and none that came from another server's, or from a backup.
	Ledger  string
	Contest Contest
	// Ready compiles a challenge's reference.
	Ready func(context.Context, *challenge.Challenge) (*challenge.Challenge, error)
	Log   *slog.Logger

	// folders is nil before the first scan.
	folders map[string]*folder
	// fault is the last one logged of Dir itself.
	fault string
}

type folder struct {
	// seen is the content at the last scan, and taken the content that was last acted on.
	seen, taken digest
	// fault is the last one logged of that content.
	fault string
	// retryIn counts the scans until that content is tried again; 0 or less is never.
	retryIn int
}

// Run scans until ctx ends.
func (w *Watcher) Run(ctx context.Context) {
	for wait.For(ctx, interval) {
		w.Scan(ctx)
	}
}

// Scan acts on each folder that has changed and is as it was at the scan before,
// since one that is being copied is not worth reading. The first scan acts on all.
func (w *Watcher) Scan(ctx context.Context) {
	names, err := w.names()
	if err != nil {
		if err.Error() != w.fault {
			w.Log.Error("the challenges cannot be listed, and stay as they are", "error", err)
		}
		w.fault = err.Error()
		return
	}
	first := w.folders == nil
	folders := map[string]*folder{}
	for _, name := range names {
		f := w.folders[name]
		if f == nil {
			f = &folder{}
		}
		folders[name] = f
		now := digestOf(filepath.Join(w.Dir, name))
		if ctx.Err() == nil && (first || now == f.seen) {
			w.take(ctx, name, f, now)
		}
		f.seen = now
	}
	w.folders, w.fault = folders, ""
}

// names returns the folders in Dir, and those that should be there.
func (w *Watcher) names() ([]string, error) {
	entries, err := os.ReadDir(w.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	loaded, err := os.ReadDir(w.Ledger)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names := map[string]bool{}
	for _, e := range loaded {
		names[e.Name()] = true
	}
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), ".") && !strings.HasPrefix(e.Name(), "_") && !e.Type().IsRegular() {
			names[e.Name()] = true
		}
	}
	return slices.Sorted(maps.Keys(names)), nil
}

func (w *Watcher) take(ctx context.Context, name string, f *folder, now digest) {
	// Another server has closed it, since that one's copy of the folder has gone.
	closed := now != absent && f.fault == "" && w.Contest.AddedChallenges().Find(name) == nil
	if now != f.taken || closed {
		*f = folder{taken: now}
	} else if f.retryIn--; f.retryIn != 0 {
		return
	}
	var err error
	if now == absent {
		err = w.remove(ctx, name)
	} else {
		err = w.load(ctx, name)
	}
	if err == nil || ctx.Err() != nil {
		return
	}
	if _, own := errors.AsType[challenge.Mistakes](err); !own {
		f.retryIn = retryScans
	}
	if err.Error() == f.fault {
		return
	}
	f.fault = err.Error()
	if last := w.Contest.AddedChallenges().Find(name); last != nil {
		w.Log.Error("a challenge's folder cannot be used; its last good version goes on", "folder", name, "version", last.Version, "error", err)
	} else {
		w.Log.Error("a challenge's folder cannot be used", "folder", name, "error", err)
	}
}

func (w *Watcher) remove(ctx context.Context, name string) error {
	if _, err := os.Stat(filepath.Join(w.Ledger, name)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if w.Contest.AddedChallenges().Find(name) != nil {
		if err := w.Contest.RemoveChallenge(ctx, name); err != nil {
			return err
		}
		w.Log.Info("challenge's folder removed", "challenge", name)
	}
	return os.Remove(filepath.Join(w.Ledger, name))
}

func (w *Watcher) load(ctx context.Context, name string) error {
	c, err := challenge.LoadFolder(os.DirFS(w.Dir), name)
	if err != nil {
		return err
	}
	if c, err = w.Ready(ctx, c); err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(w.Ledger, 0o700), os.WriteFile(filepath.Join(w.Ledger, name), nil, 0o600)); err != nil {
		return err
	}
	last := w.Contest.AddedChallenges().Find(name)
	if reflect.DeepEqual(c, last) {
		return nil
	}
	if err := w.Contest.AddChallenge(ctx, c); err != nil {
		return err
	}
	w.Log.Info("challenge loaded", "challenge", name, "version", c.Version, "new_version", last == nil || last.Version != c.Version)
	return nil
}
