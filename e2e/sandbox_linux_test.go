package e2e

import (
	"path/filepath"
	"testing"

	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/sandbox/sandboxtest"
)

func TestServeProvesItsSandbox(t *testing.T) {
	t.Parallel()
	sandboxtest.Need(t, sandbox.Sandbox{sandbox.Landlock, sandbox.Seccomp})
	s := setup{}.start(t)
	want(t, s.text(), "Sandbox: .*Landlock, seccomp and resource limits. The data folder and the network are shut")
	s.stop()
}

func TestASandboxThatLeaksStopsAServerThatStrangersCanReach(t *testing.T) {
	t.Parallel()
	sandboxtest.Need(t, sandbox.Sandbox{sandbox.Landlock, sandbox.Seccomp})
	// Children can read the loader's folders, and so a data folder inside one.
	folder := t.TempDir()
	leaky := func(discord *discordtest.Server, flags ...string) setup {
		flags = append(flags, "--device", "cpu", "--data", filepath.Join(folder, "data"))
		return setup{discord: discord, flags: flags, env: []string{"LD_LIBRARY_PATH=" + folder}}
	}
	const leak = "an entry could read the data folder"
	leaky(discordtest.New(t)).refuse(t, leak)

	private := leaky(nil).start(t)
	want(t, private.text(), "WARNING: .*"+leak)
	private.stop()

	overridden := leaky(discordtest.New(t), "--insecure-no-sandbox").start(t)
	want(t, overridden.text(), "WARNING: entries are not sandboxed")
	overridden.stop()
}
