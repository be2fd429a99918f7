package cli

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

var (
	commandBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	namedFile    = regexp.MustCompile(`--(?:plot|csv|trace) (\S+)`)
)

// On a GPU the commands run as they stand, and WARPCUP_TUTORIAL names a folder that then keeps their pictures.
func TestEachCommandOfTheTutorialDoesWhatItSays(t *testing.T) {
	text, err := os.ReadFile("../../docs/tutorial.md")
	parts := strings.Split(string(text), "\n## ")[1:]
	if err != nil || len(parts) < 5 {
		t.Fatalf("the tutorial has %d parts: %v", len(parts), err)
	}
	for _, device := range []string{"cpu", "gpu"} {
		t.Run(device, func(t *testing.T) {
			if _, _, err := runner.Choose(device); err != nil {
				t.Skip(err)
			}
			toolkittest.Need(t)
			for _, part := range parts {
				t.Run(part[:1], func(t *testing.T) { followPart(t, part, device) })
			}
		})
	}
}

func followPart(t *testing.T, part, device string) {
	examples := t.TempDir()
	if device == "cpu" {
		t.Parallel()
	} else {
		examples = filepath.Join(cmp.Or(os.Getenv("WARPCUP_TUTORIAL"), examples), part[:1])
	}
	if err := os.CopyFS(examples, os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	for _, block := range commandBlock.FindAllStringSubmatch(part, -1) {
		for line := range strings.Lines(block[1]) {
			command, remark, _ := strings.Cut(strings.TrimSpace(line), "  #")
			// To a shell, Slurm's directives are comments.
			cmd := exec.Command("sh", "-c", shrunk(strings.Replace(command, "sbatch ", "bash ", 1), device))
			cmd.Dir = filepath.Join(examples, "tutorial")
			printed, err := cmd.CombinedOutput()
			t.Logf("%s\n%s", cmd.Args[2], printed)
			if want := strings.Count(remark, "rejected"); cmd.ProcessState.ExitCode() != want {
				t.Errorf("it ends with %v, want status %d", err, want)
			}
			for _, named := range namedFile.FindAllStringSubmatch(command, -1) {
				if info, err := os.Stat(filepath.Join(cmd.Dir, named[1])); err != nil || info.Size() == 0 {
					t.Errorf("%s is not written: %v", named[1], err)
				}
			}
		}
	}
}

// shrunk gives a command sizes that the CPU device is quick at.
func shrunk(command, device string) string {
	own, args, hasArgs := strings.Cut(command, " -- ")
	switch {
	case device == "gpu" || strings.Contains(own, " devices"):
		return command
	case strings.Contains(own, "--sizes") || strings.HasPrefix(own, "bash"):
		own += " --sizes 32,64"
	case hasArgs:
		args += " 64"
	case !strings.Contains(own, " run ") && !strings.Contains(own, ".csv"):
		own += " --size 64"
	}
	if own += " --device cpu"; hasArgs {
		return own + " -- " + args
	}
	return own
}
