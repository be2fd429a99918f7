package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/prometheus/procfs"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

// descendants returns the living processes that a process has started, and theirs.
func descendants(id int) (found []procfs.ProcStat) {
	for _, p := range must(procfs.AllProcs()) {
		if stat, err := p.Stat(); err == nil && stat.PPID == id {
			found = append(append(found, stat), descendants(stat.PID)...)
		}
	}
	return found
}

func lives(was procfs.ProcStat) bool {
	p, _ := procfs.NewProc(was.PID)
	now, err := p.Stat()
	return err == nil && now.Starttime == was.Starttime && now.State != "Z"
}

func TestCtrlCLeavesNoProcessAndNoFile(t *testing.T) {
	t.Parallel()
	toolkittest.Need(t)
	const endlessly = " endless.ptx --time-limit 1h"
	// Each is interrupted once it has a process of that name, or has printed that.
	for _, c := range []struct {
		command, during string
		slow            bool
	}{
		{"judge" + endlessly, "running", false},
		{"judge solve.cu", "cicc", false},
		// With no namespaces, the compiler's folder is on the disk.
		{"judge solve.cu --insecure-no-sandbox", "cicc", false},
		{"profile" + endlessly, "running", false},
		{"tune" + endlessly + " --try block=16x16,8x32", "...", false},
		{"sweep" + endlessly, "...", false},
		{"serve --listen 127.0.0.1:0 --insecure-no-sandbox", "Site: ", false},
		{"run spins.cu --time-limit 1h", "cicc", true},
		{"run spins.cu --time-limit 1h", "launched", true},
		{"sweep --run spins.cu --time-limit 1h --sizes 1 -- {n}", "spins", true},
		{"challenge check scan --insecure-no-sandbox", "cicc", true},
	} {
		t.Run(c.command+" at "+c.during, func(t *testing.T) {
			if t.Parallel(); c.slow {
				depthtest.NeedFull(t)
			}
			home, temporary := t.TempDir(), t.TempDir()
			for name, text := range map[string]string{
				"endless.ptx": endless(t), "solve.cu": read(t, "../examples/split-k.cu"), "spins.cu": read(t, "testdata/spins.cu"),
			} {
				must(0, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
			}
			own, args, _ := strings.Cut(c.command, " -- ")
			words := strings.Fields(own + " --device cpu" + map[bool]string{true: " -- " + args}[args != ""])
			// A terminal signals the whole group of its command.
			s := setup{dir: home, env: []string{"TMPDIR=" + temporary}, under: []string{"setsid"}}.spawn(t, words...)
			var started []procfs.ProcStat
			if !eventually(func() bool {
				started = descendants(s.cmd.Process.Pid)
				named := slices.ContainsFunc(started, func(p procfs.ProcStat) bool { return p.Comm == c.during })
				return !s.alive() || named || len(started) > 0 && strings.Contains(s.text(), c.during)
			}) || syscall.Kill(-s.cmd.Process.Pid, syscall.SIGINT) != nil {
				t.Fatalf("it never came to %s", c.during)
			}
			s.wait()
			if left := must(os.ReadDir(temporary)); len(left) > 0 {
				t.Errorf("it has left %v", left)
			}
			if !eventually(func() bool { return !slices.ContainsFunc(started, lives) }) {
				t.Errorf("of %d processes, some live on", len(started))
			}
		})
	}
}
