package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestAHostFunctionNeedsNoShape(t *testing.T) {
	depthtest.NeedFull(t)
	toolkittest.Need(t)
	onBothDevices(t, func(t *testing.T, device string, discord *discordtest.Server) {
		c := setup{dir: t.TempDir(), discord: discord, flags: []string{"--device", device}}
		folder := c.addNegate(t)
		replaceIn(t, filepath.Join(folder, "challenge.toml"), "operations", "test_sizes = [\"n=257\"]\noperations")
		s := c.start(t)
		s.verify(first)

		source := read(t, "testdata/solve.cu")
		right := submit(discord, first, "negate.cu", source)
		roundsDown := submit(discord, second, "negate.cu", strings.Replace(source, "(n + 255)", "n", 1))
		see(t, outcome(right), "^Accepted", "Rank 1 of 1", "GB/s", "negate, n=4096", "solve", "1 copy")
		see(t, outcome(roundsDown), "^Wrong answer", "negate, n=257")
		see(t, discord.Run(first, "submissions").Reply(), "Accepted.*GB/s")
		want(t, s.get("/challenges/negate"), ">first<", "1 contestant", "GB/s")
		s.stop(right, roundsDown)
	})
}
