package register

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// folder is a shared folder that this process alone serves.
type folder struct {
	path string
	lock *flock.Flock
}

func (f *folder) file(name string) string { return filepath.Join(f.path, name) }

func claim(dir string) (_ *folder, err error) {
	f := &folder{}
	if f.path, err = filepath.Abs(dir); err == nil {
		err = makeOpen(f.path)
	}
	if err != nil {
		return nil, fmt.Errorf("making the folder for register: %w; choose one that you can write to", err)
	}
	if err := f.checkSafe(); err != nil {
		return nil, err
	}
	// The lock is on a file that others cannot open, since anyone who can read a file can lock it.
	f.lock = flock.New(f.file(lockName), flock.SetPermissions(0o600), flock.SetFlag(os.O_CREATE|os.O_RDWR|noFollow))
	switch locked, err := f.lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("locking the folder for register: %w; choose one that you can write to", err)
	case !locked:
		return nil, fmt.Errorf("another warpcup serves register in %s; stop it, or choose another folder", f.path)
	}
	return f, nil
}

// makeOpen makes the folders that are missing, open to all whatever the umask.
func makeOpen(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is not a folder", path)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if err := makeOpen(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o755); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}

// checkSafe refuses a folder in which another user could replace the socket, or the program that everyone runs.
func (f *folder) checkSafe() error {
	const risk = "and so replace register with a program of their own"
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		return err
	case foreign(info):
		return fmt.Errorf("%s belongs to uid %d, who could write to it, %s; choose a folder of your own", f.path, ownerOf(info), risk)
	case othersWrite(info.Mode()):
		return fmt.Errorf("other users can write to %s, %s; run chmod go-w on it, or choose another folder", f.path, risk)
	}
	for _, name := range []string{SocketName, ProgramName, lockName} {
		if info, err := os.Lstat(f.file(name)); err == nil && foreign(info) {
			return fmt.Errorf("%s belongs to another user, uid %d; have it removed, or choose another folder", f.file(name), ownerOf(info))
		}
	}
	return nil
}

// foreign reports whether a file belongs to neither this user nor root.
func foreign(info fs.FileInfo) bool { return ownerOf(info) != 0 && ownerOf(info) != os.Geteuid() }

func othersWrite(folder fs.FileMode) bool { return folder&0o022 != 0 && folder&fs.ModeSticky == 0 }

func shutToOthers(folder fs.FileMode) bool { return folder&0o001 == 0 }

// onTheWay returns the nearest of the folder and its parents whose mode matches, or "".
func (f *folder) onTheWay(matches func(fs.FileMode) bool) string {
	for path := f.path; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && matches(info.Mode()) {
			return path
		}
	}
	return ""
}

// listen makes the socket. With the lock held, one that is already there was left by a crash.
func (f *folder) listen() (*net.UnixListener, error) {
	path := f.file(SocketName)
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() != fs.ModeSocket {
		return nil, fmt.Errorf("%s is not a socket; move it away, or choose another folder", path)
	} else if err == nil {
		if err := os.Remove(path); err != nil {
			return nil, fmt.Errorf("removing an old socket: %w", err)
		}
	}
	listener, err := atSocket(f.path, func(address *net.UnixAddr) (*net.UnixListener, error) { return net.ListenUnix("unix", address) })
	if err != nil {
		return nil, fmt.Errorf("making %s: %w; choose a folder on a disk that can hold a socket", path, err)
	}
	// Its address may hold a descriptor's number, which will have another use by then.
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(path, 0o666); err != nil {
		return nil, errors.Join(err, listener.Close(), os.Remove(path))
	}
	return listener, nil
}
