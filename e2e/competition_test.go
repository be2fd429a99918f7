package e2e

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

const (
	timePattern  = `[\d.]+ [µm]s`
	ratePattern  = `[\d.]+ TFLOP/s`
	sharePattern = `([\d.]+) % of cuBLAS`
)

// figures match what every place that shows a result must hold.
func figures(device string) []string {
	if device == "gpu" {
		return []string{timePattern, ratePattern, sharePattern}
	}
	return []string{timePattern + ` \(modelled\)`, ratePattern + ` \(modelled\)`}
}

func TestFromSubmitToTheLeaderboard(t *testing.T) {
	onBothDevices(t, func(t *testing.T, device string, discord *discordtest.Server) {
		s := setup{discord: discord, flags: []string{"--device", device}}.start(t)
		t.Logf("the organiser sees:\n%s", s.text())
		want(t, s.text(), "Sandbox: |not sandboxed", `oauth2/authorize\?client_id=`+discordtest.ApplicationID)

		var sent []*discordtest.Interaction
		enter := func(u discordtest.User, file, path string, options ...discordtest.Option) {
			i := submit(discord, u, file, read(t, path), options...)
			sent = append(sent, i)
			verdict := outcome(i)
			versions := i.Versions()
			for _, m := range versions[:len(versions)-1] {
				see(t, m)
			}
			total := strconv.Itoa(len(sent))
			see(t, verdict, append(figures(device), "^Accepted", `Rank \d of `+total, `grid \(64, 64, 1\), block \(16, 16, 1\)`)...)
			if !verdict.Private || !versions[0].Thinking {
				t.Error("the reply was not deferred in private")
			}
			if device == "gpu" {
				checkShare(t, verdict)
			}
			if t.Failed() {
				t.FailNow()
			}
			see(t, discord.Posts(len(sent))[len(sent)-1], append(figures(device), "^Personal best", u.Name+`\*\* is rank \d of `+total)...)
		}

		enter(first, "matmul.ptx", examplePTX)
		toolkittest.Need(t)
		enter(second, "matmul.cu", typicalCU, typicalShape...)

		// The two kernels are alike, so they may tie.
		see(t, discord.Run(first, "show").Reply(),
			"`matmul`", "(leads with|share the lead; the fastest time is) "+timePattern, `You are rank \d of 2`)
		see(t, discord.Run(second, "show", matmul).Reply(),
			append(figures(device), "`[ =][12]` ..first", "`[ =][12]` ..second", `second\*\*, you are rank \d of 2`)...)
		see(t, discord.Run(second, "submissions").Reply(), append(figures(device), "`2` ..Accepted", "`matmul.cu`", "1 submission$")...)
		wantBoard(t, s.get("/challenges/matmul"))
		s.verify(first, second)
		want(t, s.get("/"), timePattern, ">first<", ">second<", "2 contestants")
		want(t, s.get("/challenges/matmul"), append(figures(device), ">first<", ">second<", "2 contestants")...)
		s.stop(sent...)
	})
}

func TestTheSameMachineCodeKeepsItsFirstTime(t *testing.T) {
	depthtest.NeedFull(t)
	toolkittest.Need(t)
	onBothDevices(t, func(t *testing.T, device string, discord *discordtest.Server) {
		s := setup{discord: discord, flags: []string{"--device", device}}.start(t)
		original := outcome(submit(discord, first, "matmul.cu", read(t, typicalCU), typicalShape...))
		firstTime := regexp.MustCompile(`Time: .*`).FindString(original.String())
		if firstTime == "" || strings.Contains(original.String(), "kept") {
			t.Fatalf("the first verdict is %s", original)
		}
		copied := outcome(submit(discord, second, "mine.cu", "// All my own.\n"+read(t, typicalCU), typicalShape...))
		see(t, copied, regexp.QuoteMeta(firstTime), "kept from an earlier submission", `Rank 1 of 2.*tied`)
		see(t, discord.Run(second, "show", matmul).Reply(), "(?s)`=1` ..first.*`=1` ..second")
		s.stop()
	})
}

// checkShare holds for every GPU: one thread for each element is slower than cuBLAS, and not by 200 times.
func checkShare(t *testing.T, verdict discordtest.Message) {
	t.Helper()
	match := regexp.MustCompile(sharePattern).FindStringSubmatch(verdict.String())
	if match == nil {
		t.Fatal("there is no share of cuBLAS; is it installed?")
	}
	if share, err := strconv.ParseFloat(match[1], 64); err != nil || share < 0.5 || share >= 100 {
		t.Errorf("a naive kernel reaches %s", match[0])
	}
}
