package e2e

import (
	"encoding/json"
	"html"
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestDiscordTheSiteAndTheCommandGiveTheSameAdvice(t *testing.T) {
	const naive = "../challenges/matmul/house/naive.cu"
	toolkittest.Need(t)
	onBothDevices(t, func(t *testing.T, device string, discord *discordtest.Server) {
		c := setup{dir: t.TempDir(), discord: discord, flags: []string{"--device", device}}.small(t)
		s := c.start(t)
		see(t, discord.Run(first, "profile").Reply(), "none of your latest submissions is accepted")
		asked := discord.Run(first, "profile", discord.Attach("kernel", "naive.cu", []byte(read(t, naive))))

		local := exec.Command(s.cmd.Path, "profile", naive, "--json", "--device", device, "--size", map[string]string{"cpu": "128"}[device])
		local.Env = c.environment(t)
		var r report.Report
		if printed, err := local.Output(); err != nil || json.Unmarshal(printed, &r) != nil || len(r.Profile.Advice) < 2 {
			t.Fatalf("%v: %s", err, printed)
		}
		want(t, r.Profile.Advice[0].Message, "^threadIdx.x walks rows of A on line 13: 16 sectors a request where 2 would do")

		fresh := outcome(asked)
		see(t, fresh, "^Profile", `13 +global load A +16 \(2 would do\)`)
		number := regexp.MustCompile(`Submission (\d+)`).FindStringSubmatch(fresh.String())[1]
		page := s.getAfter(discord.Run(first, "login").Reply(), "/submissions/"+number)
		for _, shown := range []string{fresh.String(), discord.Run(first, "profile").Reply().String(), html.UnescapeString(page)} {
			for _, a := range r.Profile.Advice {
				want(t, strings.ReplaceAll(shown, `\`, ""), regexp.QuoteMeta(a.Message))
			}
		}
		see(t, discord.Run(first, "submissions").Reply(), "Accepted.*test")
		s.stop(asked)
	})
}

// getAfter fetches a page in a browser that has followed the link in a reply to /login.
func (s *server) getAfter(login discordtest.Message, path string) string {
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar, Timeout: patience}
	signedIn, err := browser.PostForm(s.site+regexp.MustCompile(`/login/\w+`).FindString(login.String()), nil)
	if err != nil {
		s.t.Fatal(err)
	}
	defer signedIn.Body.Close()
	return s.getWith(browser, path)
}
