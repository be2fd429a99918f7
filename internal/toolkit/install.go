package toolkit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/warpcup/warpcup/internal/report"
)

// ErrUnavailable says that there is no toolkit and that none could be installed.
var ErrUnavailable = errors.New("compiling a .cu file needs the CUDA toolkit, 12 or 13, on Linux (a .ptx file needs none); " + Cure())

// Cure says what to do about ErrUnavailable.
func Cure() string {
	if runtime.GOOS != "linux" {
		return "run warpcup on Linux, as in WSL 2 or a container, or send the file to a server with warpcup submit --test"
	}
	return "install it and put nvcc on PATH, or put micromamba on PATH and try again"
}

// installTime ends an install that has stalled, since entries wait behind it. It allows for a line of 2 Mbit/s.
const installTime = 20 * time.Minute

// Ensure returns a toolkit that suits the need, installing one if need be.
// Any number of processes may call it at once: one installs and the rest wait.
func (s Sources) Ensure(ctx context.Context, need Need, progress func(report.Progress)) (Toolkit, error) {
	if t, ok := s.Find(need); ok {
		return t, nil
	} else if runtime.GOOS != "linux" {
		return Toolkit{}, ErrUnavailable
	}
	if err := s.install(ctx, need, progress); ctx.Err() != nil {
		return Toolkit{}, ctx.Err()
	} else if err != nil {
		return Toolkit{}, fmt.Errorf("%w\ninstalling one failed: %w", ErrUnavailable, err)
	}
	t, _ := s.Find(need)
	return t, nil
}

func (s Sources) install(ctx context.Context, need Need, progress func(report.Progress)) error {
	release, suits := s.releaseFor(need)
	switch {
	case !suits:
		return fmt.Errorf("no release suits sm_%d under a driver for CUDA %d; update the driver", need.Capability, need.DriverMajor)
	case s.Cache == "":
		return errors.New("there is no cache folder; name one in WARPCUP_CACHE")
	}
	home, err := filepath.Abs(s.home(release))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.Cache, 0o755); err != nil {
		return fmt.Errorf("making the cache folder (WARPCUP_CACHE): %w", err)
	}

	progress(report.Progress{Stage: report.Installing})
	ctx, cancel := context.WithTimeoutCause(ctx, installTime, fmt.Errorf("installing took over %s", installTime))
	defer cancel()
	lock := flock.New(home + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return fmt.Errorf("locking the cache folder (WARPCUP_CACHE): %w", err)
	}
	defer lock.Close()
	if _, ok := s.Find(need); ok {
		return nil
	}
	err = replaceFolder(home, func(folder string) error {
		if s.Conda != "" {
			return installWithConda(ctx, s.Conda, release, folder)
		}
		return installArchives(ctx, s.ArchiveURL, release, folder, progress)
	})
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (s Sources) releaseFor(need Need) (Release, bool) {
	for _, release := range s.Releases {
		if need.suitedBy(release.Major, release.Minor) {
			return release, true
		}
	}
	return Release{}, false
}

// replaceFolder fills a folder beside home and renames it, so that home is
// whole or absent at every moment. The caller holds the lock, so any partial
// folder was left by a process that died.
func replaceFolder(home string, fill func(folder string) error) error {
	parent, pattern := filepath.Dir(home), filepath.Base(home)+".partial-*"
	stale, _ := fs.Glob(os.DirFS(parent), pattern)
	for _, name := range append(stale, filepath.Base(home)) {
		if err := os.RemoveAll(filepath.Join(parent, name)); err != nil {
			return err
		}
	}
	partial, err := os.MkdirTemp(parent, pattern)
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)

	folder := filepath.Join(partial, "toolkit")
	if err := fill(folder); err != nil {
		return err
	}
	if _, ok := inspect(folder); !ok {
		return errors.New("what was installed lacks NVRTC, nvcc or their headers")
	}
	return os.Rename(folder, home)
}
