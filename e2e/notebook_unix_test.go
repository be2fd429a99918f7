//go:build unix

package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/toolkit"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

type cell struct {
	Type   string   `json:"cell_type"`
	ID     string   `json:"id"`
	Source []string `json:"source"`
}

// shown is what each cell between the first and the last must print.
var shown = map[string]string{
	"hello": `^(Hello from thread [01] of block 0\n){2}(Hello from thread [01] of block 1\n){2}$`,
	"add":   `(?s)times are modelled.*sums\[99999\] = 3, in [1-9]\d*\.\d us`,
	"stray": `^stdin.cu:3: error: thread \(232, 0, 0\) of block \(3, 0, 0\) writes data\[1000\], past the end of data`,
	"wrong": `(?s)Wrong answer.*:10: error: a race`,
	"right": `(?s)Accepted.*modelled`,
	"tuned": `(?s)TILE=4 .*Tried +4 configurations.*// warpcup: challenge=matmul .* flags=-DTILE=\d+\n`,
}

func codeCells(t *testing.T) []cell {
	text, err := os.ReadFile("../examples/colab.ipynb")
	var notebook struct{ Cells []cell }
	if err == nil {
		err = json.Unmarshal(text, &notebook)
	}
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(notebook.Cells, func(c cell) bool { return c.Type != "code" })
}

// machine is a notebook's host: a home folder and a working folder, with no Go, no warpcup and no GPU.
type machine struct {
	home        string
	environment []string
}

func newMachine(t *testing.T) machine {
	home := t.TempDir()
	tools, cache := "CUDA_HOME="+filepath.Dir(toolkittest.Need(t).Bin), "WARPCUP_CACHE="+toolkit.System().Cache
	return machine{home, []string{"HOME=" + home, "PATH=/usr/bin:/bin", "CUDA_VISIBLE_DEVICES=", tools, cache}}
}

func (m machine) run(input string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = m.home, m.environment, strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// followNotebook goes from a release's archive to a tuned kernel.
func followNotebook(t *testing.T, archive string) {
	python, err := exec.LookPath("python3")
	if err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the notebook is for Python on Linux and x86-64")
	}
	cells := codeCells(t)
	install := strings.Join(cells[0].Source, "")
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(archive))))
	defer server.Close()
	installs := func(m machine, address, want string) {
		t.Helper()
		typed := strings.Replace(install, `ARCHIVE = ""`, `ARCHIVE = "`+address+`"`, 1)
		if output, err := m.run(typed, python); !strings.Contains(output, want) {
			t.Fatalf("with the address %q, the first cell gave %v and not %q:\n%s", address, err, want, output)
		}
	}

	uploaded := newMachine(t)
	installs(uploaded, "", "put that file beside the notebook")
	installs(uploaded, server.URL, "not to a page about it")
	if err := os.Link(archive, filepath.Join(uploaded.home, "warpcup (1).tar.gz")); err != nil {
		t.Fatal(err)
	}
	installs(uploaded, "", "CPU (modelled H100)")

	m := newMachine(t)
	installs(m, server.URL+"/"+filepath.Base(archive), "CPU (modelled H100)")
	for _, c := range cells[1 : len(cells)-1] {
		command := strings.Fields(c.Source[0])
		mayFail := command[1] == "--no-raise-error"
		command = command[slices.Index(command, "warpcup"):]
		command[0] = filepath.Join(m.home, ".local/bin/warpcup")
		output, err := m.run(strings.Join(c.Source[1:], "")+"\n", command...)
		if want := shown[c.ID]; want == "" || mayFail != (err != nil) || !regexp.MustCompile(want).MatchString(output) {
			t.Errorf("cell %s gave %v, and should print %q:\n%s", c.ID, err, want, output)
		}
	}
	named := regexp.MustCompile(`Image\("(.*)"`).FindStringSubmatch(strings.Join(cells[len(cells)-1].Source, ""))
	if picture, err := os.ReadFile(filepath.Join(m.home, named[1])); !strings.HasPrefix(string(picture), "\x89PNG") {
		t.Errorf("the last cell has no picture to show: %v", err)
	}
}
