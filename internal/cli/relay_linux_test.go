package cli

import (
	"path/filepath"
	"testing"

	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

func TestARelayRegistersWithAServerElsewhere(t *testing.T) {
	h, c := newLoginHost(t), contesttest.Start(t)
	token, err := c.NewRelayToken(t.Context(), contesttest.Organiser, "lab")
	h.must(err)
	c.Stop()
	site, stopServer := h.start("", "Site:", "serve", "--device=none", "--listen=127.0.0.1:0", "--data", filepath.Dir(c.Database()))

	h.run(0, "warpcup relay --dir cup", exitFault, "give the site's whole address")
	h.run(0, "warpcup relay --server "+site, exitFault, "give --dir")
	h.run(0, "warpcup relay --dir cup --server "+site, exitFault, "set WARPCUP_TOKEN")
	h.run(0, "WARPCUP_TOKEN=wcup_wrong warpcup relay --dir cup --server "+site, exitFault, "does not take WARPCUP_TOKEN")

	h.start(token.Text+"\r\n", "Verify:", "relay", "--server", site, "--dir", h.path("cup"))
	h.run(0, "cup/register "+firstID, exitOK, "Registered the Discord id "+firstID)
	t.Run("two users", h.registerTwoUsers)
	stopServer()
	h.run(0, "cup/register "+firstID, exitFault, "the fault is ours")
}
