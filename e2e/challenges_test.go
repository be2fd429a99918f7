package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

// addNegate puts an organiser's challenge in the data folder, and returns its folder.
func (c setup) addNegate(t *testing.T) string {
	t.Helper()
	folder := filepath.Join(c.dir, "warpcup-data", "challenges", "negate")
	if err := os.CopyFS(folder, os.DirFS("testdata/negate")); err != nil {
		t.Fatal(err)
	}
	return folder
}

func replaceIn(t *testing.T, file, old, replacement string) {
	t.Helper()
	if err := os.WriteFile(file, []byte(strings.Replace(read(t, file), old, replacement, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAnOrganisersFolderIsServedChangedAndRemoved(t *testing.T) {
	depthtest.NeedFull(t)
	toolkittest.Need(t)
	onBothDevices(t, func(t *testing.T, device string, discord *discordtest.Server) {
		c := setup{dir: t.TempDir(), discord: discord, flags: []string{"--device", device}}
		s := c.start(t)
		s.verify(first, second)
		folder := c.addNegate(t)
		s.await(`challenge loaded" challenge=negate`)
		if got := discord.Complete(first, "submit", "challenge", "neg"); len(got) != 1 {
			t.Errorf("the suggestions are %+v", got)
		}
		enter := func(u discordtest.User, grid string) *discordtest.Interaction {
			return submit(discord, u, "negate.cu", read(t, "testdata/negate/house/plain.cu"), shape("256", grid)...)
		}
		show := func() discordtest.Message {
			return discord.Run(first, "show", discordtest.Text("challenge", "negate")).Reply()
		}
		// The first grid covers only the first version's size.
		sent := []*discordtest.Interaction{enter(first, "16"), enter(second, "cdiv(n, 256)")}
		for _, i := range sent {
			see(t, outcome(i), "^Accepted", "GB/s")
		}
		discord.Posts(2)

		replaceIn(t, filepath.Join(folder, "statement.md"), "sign", "SIGN")
		s.await(`challenge=negate \S+ new_version=false`)
		want(t, s.get("/challenges/negate"), "SIGN", "2 contestants", "GB/s")

		// With no device the change stays half done, to be looked at.
		s.stop()
		c.flags = []string{"--device", "none"}
		s = c.start(t)
		replaceIn(t, filepath.Join(folder, "challenge.toml"), "n=4096", "n=8192")
		s.await(`challenge=negate \S+ new_version=true`)
		see(t, show(), "being judged again", "2 contestants")
		replaceIn(t, filepath.Join(folder, "reference.cu"), "-in[i]", "-inn[i]")
		s.await(`last good version.*reference.cu:4`)
		s.stop()

		c.flags = []string{"--device", device}
		s = c.start(t)
		s.await(`board replaced" challenge=negate`)
		see(t, show(), "` 1` ..second", "1 contestant ", "earlier rules", "you have no time")
		see(t, discord.Run(first, "submissions").Reply(), `Wrong answer.. · judged again`)
		see(t, outcome(sent[0]), "^Accepted")
		if posts := discord.Posts(2); len(posts) != 2 {
			t.Errorf("judging again was announced: %v", posts)
		}

		if err := os.RemoveAll(folder); err != nil {
			t.Fatal(err)
		}
		s.await(`folder removed" challenge=negate`)
		see(t, outcome(enter(first, "32")), "negate is closed")
		want(t, s.get("/challenges/negate"), "closed", ">second<")
		s.stop(sent...)
	})
}
