// Package sandboxtest runs a test as each kind of user, and in each sandbox that a host may be left with.
package sandboxtest

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/warpcup/warpcup/internal/sandbox"
)

const nobody = 65534

var survey = sync.OnceValue(sandbox.Survey)

// InEachSandbox runs the test with all layers, as in a container (no namespaces), and as on an older kernel (no Landlock).
func InEachSandbox(t *testing.T, test func(*testing.T, sandbox.Sandbox)) {
	for name, box := range map[string]sandbox.Sandbox{
		"whole":         {sandbox.Namespaces, sandbox.Landlock, sandbox.Seccomp, sandbox.Limits},
		"no-namespaces": {sandbox.Landlock, sandbox.Seccomp, sandbox.Limits},
		"no-landlock":   {sandbox.Namespaces, sandbox.Seccomp, sandbox.Limits},
	} {
		t.Run(name, func(t *testing.T) {
			Need(t, box)
			test(t, box)
		})
	}
}

// Need skips the test on a host that lacks one of the layers.
func Need(t *testing.T, box sandbox.Sandbox) {
	t.Helper()
	for _, offer := range survey() {
		if box.Has(offer.Layer) && offer.Missing != nil {
			t.Skipf("the host has no %s: %v", offer.Layer, offer.Missing)
		}
	}
}

// AsRootAndUser runs a top-level test as both, where root runs it. The ordinary
// user gets a copy of the test binary in an empty folder, and the settings that
// furnish returns, if it is not nil.
func AsRootAndUser(t *testing.T, furnish func(t *testing.T, folder string) []string, test func(*testing.T)) {
	if os.Geteuid() != 0 {
		t.Run("root", func(t *testing.T) { t.Skip("only root can run a test as root") })
		t.Run("user", test)
		return
	}
	t.Run("root", test)
	name := t.Name()
	t.Run("user", func(t *testing.T) {
		// A test's own temporary folder is inside one that only its user can enter.
		folder, err := os.MkdirTemp("", "warpcup-test-")
		must(t, err)
		defer os.RemoveAll(folder)
		must(t, os.Chown(folder, nobody, nobody))
		program := filepath.Join(folder, "test")
		copyProgram(t, program)

		cmd := exec.Command(program, "-test.v", "-test.run=^"+name+"$/^user$")
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "HOME="+folder, "TMPDIR="+folder, "XDG_CACHE_HOME=", "WARPCUP_CACHE=")
		if furnish != nil {
			cmd.Env = append(cmd.Env, furnish(t, folder)...)
		}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		output, err := cmd.CombinedOutput()
		t.Logf("%s", output)
		if err != nil || !strings.Contains(string(output), "--- PASS: "+name+"/user") {
			t.Errorf("as an ordinary user: %v", err)
		}
	})
}

func copyProgram(t *testing.T, path string) {
	from, err := os.Open("/proc/self/exe")
	must(t, err)
	defer from.Close()
	to, err := os.Create(path)
	must(t, err)
	_, err = io.Copy(to, from)
	must(t, err)
	must(t, to.Chmod(0o755))
	must(t, to.Close())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
