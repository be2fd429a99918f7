package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit"
)

func TestServeNeedsNoSettings(t *testing.T) {
	t.Parallel()
	c := setup{dir: t.TempDir()}
	s := c.start(t)
	want(t, s.text(), "Device: ", "set WARPCUP_DISCORD_TOKEN")
	want(t, s.get("/healthz"), "^ok")
	want(t, s.get("/"), "Matrix multiplication", "No time is on this board yet")
	if _, err := os.Stat(filepath.Join(c.dir, "warpcup-data", "warpcup.db")); err != nil {
		t.Error(err)
	}

	c.refuse(t, "another warpcup serve is using warpcup-data")
	setup{flags: []string{"--listen", strings.TrimPrefix(s.site, "http://")}}.refuse(t, "give --listen another address")
	want(t, s.get("/healthz"), "^ok")
	s.stop()
}

func TestBadSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for why, c := range map[string]setup{
		"WARPCUP_MAX_WAITING must be":         {env: []string{"WARPCUP_MAX_WAITING=0"}},
		"WARPCUP_MAX_PER_MINUTE is malformed": {env: []string{"WARPCUP_MAX_PER_MINUTE=many"}},
		"WARPCUP_MAX_SOURCE_BYTES may be":     {env: []string{"WARPCUP_MAX_SOURCE_BYTES=1000000000"}},
		"the site's whole address":            {flags: []string{"--public-url", "cup.example.org"}},
		`no device "tpu"`:                     {flags: []string{"--device", "tpu"}},
		"which also need --database":          {flags: []string{"--nats", "nats://127.0.0.1:1"}},
		"--database takes postgres://":        {flags: []string{"--database", "cup.db"}},
		"choose text or json":                 {env: []string{"WARPCUP_LOG_FORMAT=xml"}},
		"WARPCUP_LEASE_TIME must be":          {env: []string{"WARPCUP_LEASE_TIME=0"}},
		"give --data a folder":                {flags: []string{"--data", os.DevNull}},
	} {
		c.refuse(t, why)
	}
}

func TestABadTokenIsExplainedAndNotPrinted(t *testing.T) {
	t.Parallel()
	c := setup{discord: discordtest.New(t), flags: []string{"--device", "none"}, env: []string{"WARPCUP_DISCORD_TOKEN=mistyped.token"}}
	if printed := c.refuse(t, "WARPCUP_DISCORD_TOKEN was refused"); strings.Contains(printed, "mistyped") {
		t.Error("the token was printed")
	}
}

func TestWithNoToolkitPTXIsStillJudged(t *testing.T) {
	t.Parallel()
	// No folder can be made under the null device, so no toolkit can be installed.
	cache := filepath.Join(os.DevNull, "cache")
	sources := toolkit.System()
	sources.Cache = cache
	if _, err := sources.Ensure(t.Context(), toolkit.Need{Capability: 90}, func(report.Progress) {}); err == nil {
		t.Skip("a CUDA toolkit is installed on this machine")
	}
	discord := discordtest.New(t)
	s := setup{discord: discord, flags: []string{"--device", "cpu"}, env: []string{"WARPCUP_CACHE=" + cache}}.start(t)
	s.await("there is no CUDA toolkit")
	see(t, outcome(submit(discord, first, "matmul.cu", read(t, typicalCU), typicalShape...)), "fault is ours", "tried again")
	see(t, outcome(submit(discord, first, "matmul.ptx", read(t, examplePTX), oneBlock...)), "^Wrong answer")
	s.stop()
}
