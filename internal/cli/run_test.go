package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/toolkit"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

// The same scripts run natively on a GPU, which shows that what they expect is CUDA's.
func TestPrograms(t *testing.T) { onBothDevices(t, "testdata/programs") }

func TestWorkbench(t *testing.T) { onBothDevices(t, "testdata/workbench") }

// onBothDevices runs a folder's scripts, each beside a copy of the folder.
func onBothDevices(t *testing.T, folder string) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, device := range []string{"cpu", "gpu"} {
		t.Run(device, func(t *testing.T) {
			if _, _, err := runner.Choose(device); err != nil {
				t.Skip(err)
			}
			tools := toolkittest.Need(t)
			testscript.Run(t, testscript.Params{
				Dir: folder,
				Setup: func(env *testscript.Env) error {
					env.Vars = append(env.Vars, "DEVICE="+device, "CUDA_HOME="+filepath.Dir(tools.Bin), "WARPCUP_CACHE="+toolkit.System().Cache,
						"LD_LIBRARY_PATH="+os.Getenv("LD_LIBRARY_PATH"), "REPOSITORY="+repository)
					return os.CopyFS(env.WorkDir, os.DirFS(folder))
				},
				Condition: func(name string) (bool, error) {
					_, isTool := tools.Tool(name)
					return name == device || name == "full" && depthtest.Full() || name == "nvdisasm" && isTool, nil
				},
				Cmds:            map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace},
				ContinueOnError: true,
			})
		})
	}
}
