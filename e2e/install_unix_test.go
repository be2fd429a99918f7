//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
)

func mustRun(t *testing.T, dir string, command ...string) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", command, err, output)
	}
}

// It installs the last commit, and not what the working folder has since.
func TestAnInstalledProgramNeedsNoCheckout(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	kept, clone := t.TempDir(), t.TempDir()
	mustRun(t, ".", "git", "clone", "--quiet", "file://"+must(filepath.Abs("..")), clone)
	mustRun(t, clone, "env", "GOBIN="+kept, "go", "install", "-buildvcs=true", ".")
	mustRun(t, clone, "deploy/release.sh", runtime.GOOS+"/"+runtime.GOARCH)
	mustRun(t, clone, "mv", "dist", kept)
	must(0, os.RemoveAll(clone))

	archive := must(filepath.Glob(filepath.Join(kept, "dist", "*.tar.gz")))[0]
	sum := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, archive))), filepath.Base(archive))
	if sums := read(t, filepath.Join(kept, "dist", "SHA256SUMS")); sums != sum {
		t.Errorf("the checksums are %q, want %q", sums, sum)
	}
	unpacked := t.TempDir()
	mustRun(t, unpacked, "tar", "--strip-components=1", "-xzf", archive)
	want(t, read(t, filepath.Join(unpacked, "LICENSE"))+read(t, filepath.Join(unpacked, "NOTICES")), "^MIT", "==== Go: ", "==== .*/cobra@")

	for way, folder := range map[string]string{"go install": kept, "archive": unpacked} {
		t.Run(way, func(t *testing.T) {
			r := newReader(t, filepath.Join(folder, "warpcup"), t.TempDir())
			want(t, r.run(command{text: "warpcup version"}), `^warpcup v\d`)
			r.follow(commandsIn(read(t, filepath.Join(unpacked, "README.md"))))
			submit := "WARPCUP_TOKEN=$(warpcup admin token first) warpcup submit mine.cu --server " + exampleSite
			want(t, r.run(command{text: submit}), "(?m)^Accepted")
		})
	}
	t.Run("notebook", func(t *testing.T) { followNotebook(t, archive) })
}
