//go:build unix

package cli

import (
	"fmt"
	"os"
	"regexp"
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

// mayBeLocked holds where the system lists no locks. It goes by the inode alone, since btrfs lists another device than stat gives.
func mayBeLocked(file os.FileInfo) bool {
	locks, err := os.ReadFile("/proc/locks")
	return err != nil || regexp.MustCompile(fmt.Sprintf(`FLOCK .*:%d `, file.Sys().(*syscall.Stat_t).Ino)).Match(locks)
}
