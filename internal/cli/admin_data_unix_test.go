//go:build unix

package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestANewDataFolderIsPrivate(t *testing.T) {
	o := organised{t: t, data: filepath.Join(t.TempDir(), "cup")}
	o.admin("token", "first")
	if info, err := os.Stat(o.data); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the folder is %v, %v", info, err)
	}
}

func TestRootsFilesBelongToTheFoldersOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root writes to another user's folder")
	}
	const owner = 4321
	data := t.TempDir()
	if err := os.Chown(data, owner, owner); err != nil {
		t.Fatal(err)
	}
	// The database's side files last only while it is open, as it is when the token is printed.
	look := func() {
		files, err := filepath.Glob(filepath.Join(data, "*"))
		if err != nil || len(files) < 3 {
			t.Errorf("the folder holds %v, %v", files, err)
		}
		for _, file := range files {
			if info, err := os.Stat(file); err != nil || info.Sys().(*syscall.Stat_t).Uid != owner {
				t.Errorf("%s is not its folder's owner's: %v", file, err)
			}
		}
	}
	for _, user := range []string{"first", "second"} {
		cmd := rootCommand()
		cmd.SetArgs([]string{"admin", "--data", data, "token", user})
		cmd.SetOut(onWrite(look))
		cmd.SetErr(io.Discard)
		if err := cmd.ExecuteContext(context.Background()); err != nil {
			t.Fatal(err)
		}
	}
}
