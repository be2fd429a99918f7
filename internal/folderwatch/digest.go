package folderwatch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// digest stands for a folder's content. The zero value is that of no folder that was ever looked at.
type digest string

const absent digest = "absent"

// maxReadBytes keeps a stray large file from being read at every scan. Its size and time stand for it.
const maxReadBytes = 256 << 10

// digestOf reads the files, since copies may keep both their size and their time.
func digestOf(dir string) digest {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return absent
	}
	fsys, sum := os.DirFS(dir), sha256.New()
	for _, pattern := range []string{"[^.]*", "house/[^.]*"} {
		// The patterns are valid, and Glob passes over what it cannot read.
		names, _ := fs.Glob(fsys, pattern)
		for _, name := range names {
			switch info, err := fs.Stat(fsys, name); {
			case err != nil || !info.Mode().IsRegular():
			case info.Size() > maxReadBytes:
				fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
			default:
				content, err := fs.ReadFile(fsys, name)
				fmt.Fprintf(sum, "%s %v %d %s", name, err, len(content), content)
			}
		}
	}
	return digest(sum.Sum(nil))
}
