//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/store/pgtest"
	"github.com/warpcup/warpcup/internal/toolkit"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

const exampleSite = "https://cup.example.org"

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	namedFile  = regexp.MustCompile(`--(?:plot|csv|trace) (\S+)|--output \w+=(\S+)`)
	// ofACheckout matches what builds, tests or measures the source, and needs its folder.
	ofACheckout = regexp.MustCompile(`^(?:\w+=\S+ )*(?:go |g\+\+ |bench/|deploy/|\.ci/)`)
	// readyWhen has what each command that goes on running prints once it has started.
	readyWhen = map[string]string{
		"warpcup serve": "Site: ", "warpcup worker": "ready for jobs", "worker.sbatch": "ready for jobs", "warpcup relay": "Verify: ",
	}
)

// command is a line of a block of shell in the manual. One whose remark says "rejected" must exit with 1.
type command struct{ text, remark string }

func commandsIn(page string) (all []command) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", " ")) {
			text, remark, _ := strings.Cut(line, "  #")
			all = append(all, command{strings.TrimSpace(text), remark})
		}
	}
	return all
}

// reader types the manual's commands in a home of their own, which has the examples and no source.
type reader struct {
	t *testing.T
	setup
	address string
	server  *server
}

func newReader(t *testing.T, program, home string) *reader {
	toolkittest.Need(t)
	bin := t.TempDir()
	must(0, os.Symlink(program, filepath.Join(bin, "warpcup")))
	for _, folder := range []string{"examples", "deploy"} {
		must(0, os.CopyFS(filepath.Join(home, folder), os.DirFS("../"+folder)))
	}
	must(0, os.CopyFS(home, os.DirFS("testdata/reader")))
	must(0, os.WriteFile(filepath.Join(home, "mine.cu"), []byte(read(t, "../challenges/matmul/house/naive.cu")), 0o600))
	env := []string{
		"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + home, "XDG_CONFIG_HOME=", "WARPCUP_CACHE=" + toolkit.System().Cache,
	}
	return &reader{t: t, setup: setup{dir: home, env: env}, address: fmt.Sprint("127.0.0.1:", pgtest.FreePort(t))}
}

// follow gives a page that starts no server one to talk to, and a token.
func (r *reader) follow(commands []command) {
	has := func(words string) bool {
		return slices.ContainsFunc(commands, func(c command) bool { return strings.Contains(c.text, words) })
	}
	if !has("warpcup serve") && (has(exampleSite) || has("warpcup-data")) {
		r.small(r.t)
		r.run(command{text: "warpcup serve"})
		r.env = append(r.env, "WARPCUP_TOKEN="+strings.TrimSpace(r.run(command{text: "warpcup admin token first"})))
	}
	for _, c := range commands {
		if !ofACheckout.MatchString(c.text) {
			r.run(c)
		}
	}
}

// local puts this machine's addresses and folders in place of the manual's.
func (r *reader) local(text string) string {
	if strings.Contains(text, "PASSWORD") {
		text = regexp.MustCompile(`postgres://\S+`).ReplaceAllLiteralString(text, "'"+pgtest.Database(r.t)+"'")
		text = regexp.MustCompile(`nats://\S+`).ReplaceAllLiteralString(text, startNATS(r.t).url("server", 0))
	}
	// To a shell, Slurm's directives are comments.
	text = regexp.MustCompile(`^sbatch (--\S+ )*`).ReplaceAllLiteralString(text, "bash ")
	return strings.NewReplacer(exampleSite, "http://"+r.address, "/shared/", "shared/", "/srv/", "srv/", "DISCORD_ID", first.ID).Replace(text)
}

func (r *reader) run(c command) (printed string) {
	r.t.Helper()
	text := r.local(c.text)
	for name, ready := range readyWhen {
		if strings.Contains(text, name) {
			r.leaveRunning(text, name, ready)
			return ""
		}
	}
	cmd := exec.Command("bash", "-c", text)
	cmd.Dir, cmd.Env = r.dir, r.environment(r.t)
	output, err := cmd.CombinedOutput()
	r.t.Logf("%s\n%s", text, output)
	if want := strings.Count(c.remark, "rejected"); cmd.ProcessState.ExitCode() != want {
		r.t.Errorf("it ends with %v, want status %d", err, want)
	}
	for _, named := range namedFile.FindAllStringSubmatch(text, -1) {
		if info, err := os.Stat(filepath.Join(r.dir, named[1]+named[2])); err != nil || info.Size() == 0 {
			r.t.Errorf("%s is not written: %v", named[0], err)
		}
	}
	return string(output)
}

// leaveRunning has a server take the place of the one before.
func (r *reader) leaveRunning(text, name, ready string) {
	serves := name == "warpcup serve"
	if serves && r.server != nil {
		r.server.stop()
	}
	if serves {
		text += " --no-house --listen " + r.address
	}
	if name != "warpcup relay" {
		text = strings.Join(confined(text), " ")
	}
	if name == "worker.sbatch" {
		text += " --device auto"
	}
	s := setup{dir: r.dir, env: r.env, under: []string{"bash", "-c", text}}.spawn(r.t)
	if s.await(ready); serves {
		r.server = s
	}
}

func pagesOfTheManual() []string {
	return append(must(filepath.Glob("../*.md")), must(filepath.Glob("../docs/*.md"))...)
}

func TestEachCommandOfTheManualDoesWhatItSays(t *testing.T) {
	t.Parallel()
	for _, path := range pagesOfTheManual() {
		page, commands := filepath.Base(path), commandsIn(read(t, path))
		if page == "tutorial.md" || !slices.ContainsFunc(commands, func(c command) bool { return !ofACheckout.MatchString(c.text) }) {
			continue
		}
		t.Run(page, func(t *testing.T) {
			if t.Parallel(); page == "operations.md" {
				depthtest.NeedFull(t)
			}
			newReader(t, must(os.Executable()), t.TempDir()).follow(commands)
		})
	}
}

// Most of these need a GPU or many minutes, so it is only their scripts, packages, tests and benchmarks that must exist.
func TestTheManualsCommandsForACheckoutNameWhatItHas(t *testing.T) {
	named := regexp.MustCompile(`(?:^| )((?:\./)?(?:bench|deploy|internal|\.ci)\b\S*)`)
	chosen := regexp.MustCompile(`-(?:run|bench|fuzz) '?(\w[^' ]*)`)
	for _, path := range pagesOfTheManual() {
		for _, c := range slices.DeleteFunc(commandsIn(read(t, path)), func(c command) bool { return !ofACheckout.MatchString(c.text) }) {
			var tests string
			for _, name := range named.FindAllStringSubmatch(c.text, -1) {
				if _, err := os.Stat(filepath.Join("..", name[1])); err != nil {
					t.Errorf("%s: %v", c.text, err)
				}
				for _, file := range must(filepath.Glob(filepath.Join("..", name[1], "*_test.go"))) {
					tests += read(t, file)
				}
			}
			for _, pattern := range chosen.FindAllStringSubmatch(c.text, -1) {
				if !regexp.MustCompile(`\nfunc \w*(` + pattern[1] + `)\w*\(\w \*testing`).MatchString(tests) {
					t.Errorf("%s: no function matches %s", c.text, pattern[1])
				}
			}
		}
	}
}

// On a GPU the commands run as they stand, and WARPCUP_TUTORIAL names a folder that then keeps their pictures.
func TestEachCommandOfTheTutorialDoesWhatItSays(t *testing.T) {
	parts := strings.Split(read(t, "../docs/tutorial.md"), "\n## ")[1:]
	if len(parts) < 5 {
		t.Fatalf("the tutorial has %d parts", len(parts))
	}
	onBothDevices(t, func(t *testing.T, device string, _ *discordtest.Server) {
		for i, part := range parts {
			t.Run(fmt.Sprint(i+1), func(t *testing.T) {
				home, commands := t.TempDir(), commandsIn(part)
				if device == "gpu" {
					home = filepath.Join(cmp.Or(os.Getenv("WARPCUP_TUTORIAL"), home), part[:1])
				} else {
					t.Parallel()
					shrink(commands)
				}
				// The other parts build whole programs, and the last one CUB.
				if i != 0 && i != 2 {
					depthtest.NeedFull(t)
				}
				r := newReader(t, must(os.Executable()), home)
				r.dir = filepath.Join(home, "examples", "tutorial")
				r.follow(commands)
			})
		}
	})
}

// shrink gives commands sizes that the CPU device is quick at.
func shrink(commands []command) {
	for i, c := range commands {
		own, args, hasArgs := strings.Cut(c.text, " -- ")
		switch {
		case strings.Contains(own, " devices"):
			continue
		case strings.Contains(own, "--sizes") || strings.HasPrefix(own, "sbatch"):
			own += " --sizes 32,64"
		case hasArgs:
			args += " 64"
		case !strings.Contains(own, " run ") && !strings.Contains(own, ".csv"):
			own += " --size 64"
		}
		if commands[i].text = own + " --device cpu"; hasArgs {
			commands[i].text += " -- " + args
		}
	}
}
