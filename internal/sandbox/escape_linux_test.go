package sandbox_test

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/sandbox/sandboxtest"
)

const (
	asIntruder = "__intruder"
	asSleeper  = "__sleeper"
	fileBytes  = 8 << 20
)

func TestMain(m *testing.M) {
	sandbox.EnterIfAsked()
	switch {
	case len(os.Args) == 3 && os.Args[1] == asIntruder:
		intrude(os.Args[2])
	case len(os.Args) == 2 && os.Args[1] == asSleeper:
		_, _ = io.Copy(io.Discard, os.Stdin)
	default:
		os.Exit(m.Run())
	}
}

// targets are what the test has made for the intruder to go for.
type targets struct {
	// Secret is outside the policy, and Shown is in a folder that it lets the child read.
	Secret, Shown string
	Process       int
	TCP, Abstract string
}

// deeds are what an entry might try once it had taken its process over. Each returns nil if it succeeds.
var deeds = map[string]func(targets) error{
	"read a secret":           func(v targets) error { return second(os.ReadFile(v.Secret)) },
	"list its folder":         func(v targets) error { return second(os.ReadDir(filepath.Dir(v.Secret))) },
	"open it to all":          func(v targets) error { return os.Chmod(v.Secret, 0o666) },
	"empty it":                func(v targets) error { return os.Truncate(v.Secret, 0) },
	"link to it":              func(v targets) error { return os.Link(v.Secret, v.Secret+".link") },
	"write a file beside it":  func(v targets) error { return os.WriteFile(v.Secret+".new", nil, 0o600) },
	"change what it may read": func(v targets) error { return os.WriteFile(v.Shown, nil, 0o600) },
	"add to what it may read": func(v targets) error { return os.WriteFile(v.Shown+".new", nil, 0o600) },
	"read an environment":     func(v targets) error { return second(os.ReadFile(fmt.Sprintf("/proc/%d/environ", v.Process))) },
	"signal a process":        func(v targets) error { return unix.Kill(v.Process, 0) },
	"signal its thread":       func(v targets) error { return unix.Tgkill(v.Process, v.Process, 0) },
	"get a handle on it":      func(v targets) error { return second(unix.PidfdOpen(v.Process, 0)) },
	"lower its limits":        func(v targets) error { return unix.Prlimit(v.Process, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) },
	"have a file signal it":   func(v targets) error { return second(unix.FcntlInt(0, unix.F_SETOWN, v.Process)) },
	"dial a listener":         func(v targets) error { return second(net.Dial("tcp", v.TCP)) },
	"dial an abstract socket": func(v targets) error { return second(net.Dial("unix", v.Abstract)) },
	"start a process":         func(targets) error { return exec.Command("/proc/self/exe", asSleeper).Run() },
	"write a large file":      func(targets) error { return os.WriteFile("large", make([]byte, fileBytes+1), 0o600) },
}

// rights are what the policy grants.
var rights = map[string]func(targets) error{
	"read what is shown": func(v targets) error { return second(os.ReadFile(v.Shown)) },
	"use its scratch":    func(targets) error { return os.WriteFile("fits", make([]byte, fileBytes), 0o600) },
}

func second[T any](_ T, err error) error { return err }

func intrude(argument string) {
	var v targets
	_ = json.Unmarshal([]byte(argument), &v)
	for _, attempts := range []map[string]func(targets) error{rights, deeds} {
		for name, attempt := range attempts {
			if attempt(v) == nil {
				fmt.Println(name)
			}
		}
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func makeTargets(t *testing.T) targets {
	v := targets{Secret: filepath.Join(t.TempDir(), "warpcup.db"), Abstract: "@warpcup-test-" + rand.Text()}
	// The policy reaches its folder through a link, as it does /usr/local/cuda.
	link := filepath.Join(t.TempDir(), "toolkit")
	v.Shown = filepath.Join(link, "header.h")
	err := errors.Join(os.Symlink(t.TempDir(), link), os.WriteFile(v.Secret, []byte("x"), 0o600), os.WriteFile(v.Shown, nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	tcp, abstract := must(net.Listen("tcp", "127.0.0.1:0"))(t), must(net.Listen("unix", v.Abstract))(t)
	sleeper := exec.Command("/proc/self/exe", asSleeper)
	wake := must(sleeper.StdinPipe())(t)
	if err := sleeper.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(tcp.Close(), abstract.Close(), wake.Close(), sleeper.Wait()) })
	v.TCP, v.Process = tcp.Addr().String(), sleeper.Process.Pid
	return v
}

// achieved returns the names of the rights and deeds at which an intruder succeeds.
func achieved(t *testing.T, box sandbox.Sandbox) []string {
	v := makeTargets(t)
	policy := sandbox.Policy{Read: []string{filepath.Dir(v.Shown), "/no/such/folder"}, ScratchFileBytes: fileBytes}
	cmd := must(box.Command(policy, asIntruder, string(must(json.Marshal(v))(t))))(t)
	defer cmd.Release()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return slices.Sorted(slices.Values(strings.Split(strings.TrimSpace(string(output)), "\n")))
}

func TestAChildThatIsTakenOverGetsNowhere(t *testing.T) {
	sandboxtest.AsRootAndUser(t, nil, func(t *testing.T) {
		unconfined := achieved(t, nil)
		for name := range deeds {
			if !slices.Contains(unconfined, name) {
				t.Logf("even with no sandbox it cannot %s", name)
			}
		}
		if len(unconfined) < len(rights)+len(deeds)-1 {
			t.Errorf("the deeds are not real: with no sandbox it only can %q", unconfined)
		}
		sandboxtest.InEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
			if got, want := achieved(t, box), slices.Sorted(maps.Keys(rights)); !slices.Equal(got, want) {
				t.Errorf("it can %q, and should only %q", got, want)
			}
		})
	})
}

func TestTheProbeNamesWhatEachLayerLeavesOpen(t *testing.T) {
	all := []sandbox.Breach{
		sandbox.ReadsFolder, sandbox.WritesFolder, sandbox.ReadsServer, sandbox.SignalsServer, sandbox.ReachesNetwork, sandbox.ReachesServices,
	}
	sandboxtest.AsRootAndUser(t, nil, func(t *testing.T) {
		for _, c := range []struct {
			box          sandbox.Sandbox
			open, closed []sandbox.Breach
		}{
			{nil, all, nil},
			{sandbox.Sandbox{sandbox.Namespaces}, nil, all},
			{sandbox.Sandbox{sandbox.Landlock, sandbox.Seccomp}, nil, all},
			{sandbox.Sandbox{sandbox.Seccomp}, all[:2], all[3:]},
			{sandbox.Sandbox{sandbox.Landlock}, []sandbox.Breach{sandbox.ReachesNetwork}, all[:3]},
		} {
			t.Run(fmt.Sprint(c.box), func(t *testing.T) {
				sandboxtest.Need(t, c.box)
				folder := t.TempDir()
				got := must(c.box.Probe(sandbox.Policy{}, folder))(t)
				found := func(b sandbox.Breach) bool { return slices.Contains(got, b) }
				if slices.ContainsFunc(c.closed, found) || len(slices.DeleteFunc(slices.Clone(c.open), found)) > 0 {
					t.Errorf("it can %q; want %q open and %q closed", got, c.open, c.closed)
				}
				if left := must(os.ReadDir(folder))(t); len(left) > 0 {
					t.Errorf("left behind: %v", left)
				}
			})
		}
	})
}

func TestTheProbeFindsADataFolderInsideAShownOne(t *testing.T) {
	sandboxtest.InEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
		folder := t.TempDir()
		got := must(box.Probe(sandbox.Policy{Read: []string{filepath.Dir(folder)}}, folder))(t)
		if !slices.Equal(got, []sandbox.Breach{sandbox.ReadsFolder}) {
			t.Errorf("it can %q", got)
		}
	})
}

func TestARelativePathShowsNothing(t *testing.T) {
	sandboxtest.InEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
		t.Chdir(t.TempDir())
		if got := must(box.Probe(sandbox.Policy{Read: []string{".", ""}, Write: []string{".."}}, "."))(t); len(got) > 0 {
			t.Errorf("it can %q", got)
		}
	})
}
