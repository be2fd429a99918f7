package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"warpcup": func() { os.Exit(Main()) }})
}

func runScripts(t *testing.T, folder string, variables ...string) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: folder,
		Setup: func(env *testscript.Env) error {
			// With no GPU in sight, the scripts say the same on every machine.
			env.Vars = append(env.Vars, "REPOSITORY="+repository, "CUDA_VISIBLE_DEVICES=", "WARPCUP_CACHE="+filepath.Join(env.WorkDir, "cache"))
			env.Vars = append(env.Vars, variables...)
			return nil
		},
		Condition: func(name string) (bool, error) { return name == "full" && depthtest.Full(), nil },
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace},
	})
}

// exits runs "exits STATUS ARGS..." as warpcup, and checks the exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec("warpcup", args[1:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("%s, want %s", got, args[0])
	}
}

// replace runs "replace FILE OLD NEW" on the first such text.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o644))
}

func TestCommandsWithNoToolkit(t *testing.T) { runScripts(t, "testdata/script") }

func TestCommandsWithAToolkit(t *testing.T) {
	runScripts(t, "testdata/toolkit", "CUDA_HOME="+filepath.Dir(toolkittest.Need(t).Bin))
}
