package cli

import "os"

// giveToOwnerOf has nothing to do where a new file takes its folder's permissions.
func giveToOwnerOf(string, *os.File) error { return nil }

// mayBeLocked always holds, since the system lists no locks.
func mayBeLocked(os.FileInfo) bool { return true }
