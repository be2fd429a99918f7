//go:build unix

package cli

import (
	"os"
	"syscall"
)

// giveToOwnerOf hands a file that root has made to the folder's owner, whose server must write to it.
func giveToOwnerOf(folder string, file *os.File) error {
	info, err := os.Stat(folder)
	if err != nil || os.Geteuid() != 0 {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t)
	return file.Chown(int(owner.Uid), int(owner.Gid))
}
