package register_test

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/register"
)

// leaveSocket does what a crash does.
func leaveSocket(t *testing.T, dir string) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(dir, register.SocketName)})
	must(t, err)
	listener.SetUnlinkOnClose(false)
	must(t, listener.Close())
}

func refusedIn(t *testing.T, dir, want string) {
	t.Helper()
	_, err := start(t, dir, echo)
	says(t, fmt.Sprint(err), want)
}

func TestOneServerAtATimeHasAFolder(t *testing.T) {
	short := openFolder(t)
	leaveSocket(t, short)
	for _, dir := range []string{short, filepath.Join(short, strings.Repeat("x", 200))} {
		first := serve(t, dir, echo)
		refusedIn(t, dir, "another warpcup serves register")
		says(t, call(t.Context(), dir, someID), someID)
		first.stop()
		says(t, call(t.Context(), dir, someID), "there is no register.sock")
		serve(t, dir, echo)
		says(t, call(t.Context(), dir, someID), someID)
	}
}

func TestAFolderThatOthersCanChangeIsRefused(t *testing.T) {
	dir := openFolder(t)
	for _, mode := range []fs.FileMode{0o777, 0o775} {
		must(t, os.Chmod(dir, mode))
		refusedIn(t, dir, "other users can write to")
	}
	must(t, os.Chmod(dir, 0o777|fs.ModeSticky))
	serve(t, dir, echo).stop()

	t.Run("of another user", func(t *testing.T) {
		needRoot(t)
		leaveSocket(t, dir)
		for _, name := range []string{register.SocketName, register.ProgramName, ""} {
			path := filepath.Join(dir, name)
			must(t, os.Chown(path, 54321, 54321))
			refusedIn(t, dir, path+" belongs to")
			must(t, os.Chown(path, 0, 0))
		}
	})
}

func TestAFileInTheWayIsKept(t *testing.T) {
	dir := openFolder(t)
	file := filepath.Join(dir, register.SocketName)
	must(t, os.WriteFile(file, []byte("notes"), 0o644))
	refusedIn(t, file, "is not a folder")
	refusedIn(t, dir, "is not a socket")
	must(t, os.Remove(file))
	serve(t, dir, echo)
}

func TestAParentThatOthersCannotEnterOrCanChangeGetsAWarning(t *testing.T) {
	for mode, cure := range map[fs.FileMode]string{0o750: "chmod o+x", 0o775: "chmod go-w"} {
		home := openFolder(t)
		must(t, os.Chmod(home, mode))
		log := serve(t, filepath.Join(home, "cup"), echo).log.String()
		says(t, log, "folder="+home+"\n")
		says(t, log, cure)
	}
}

func TestTheProgramIsReplacedOnlyWhenItDiffers(t *testing.T) {
	dir := openFolder(t)
	path := filepath.Join(dir, register.ProgramName)
	restart := func() fs.FileInfo {
		serve(t, dir, echo).stop()
		info, err := os.Stat(path)
		must(t, err)
		return info
	}
	must(t, os.WriteFile(path, []byte("an older version"), 0o700))
	own, err := os.Stat("/proc/self/exe")
	must(t, err)
	first := restart()
	if first.Size() != own.Size() || first.Mode() != 0o755 || !os.SameFile(first, restart()) {
		t.Errorf("the copy has %d of %d bytes and the mode %s, or was made twice", first.Size(), own.Size(), first.Mode())
	}
}
