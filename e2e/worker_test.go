package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestAWorkerJoinsJudgesAndIsRevoked(t *testing.T) {
	toolkittest.Need(t)
	onBothDevices(t, func(t *testing.T, device string, _ *discordtest.Server) {
		c := openClub(t, "none", "WARPCUP_LOG_FORMAT=json")
		token, user := strings.TrimSpace(c.admin("worker-token", "Lab H100")), c.laptopOf("first")
		submitting := user.begin("submit", vectorAdd, "--block", "256")
		submitting.await("no device to judge on")
		want(t, c.get("/status"), "1 submission waits", "None has joined")
		if status := c.status("/healthz/judging"); status != http.StatusServiceUnavailable {
			t.Errorf("with no worker the health of judging is %d", status)
		}

		w := setup{env: []string{"WARPCUP_TOKEN=" + token}}.spawn(t, confined("worker", "--server", c.site+"/", "--device", device)...)
		submitting.ends(0).out("^Accepted")
		// On a GPU this has the device proven again.
		stray := strings.Replace(read(t, vectorAdd), "ld.param.u64 c, [C];", "mov.u64 c, 8;", 1)
		user.typing(stray).run(1, "submit", "-", "--block", "256").out("^Runtime error")
		user.run(0, "submit", vectorAdd, "--block", "128")
		want(t, w.text(), "connected to .* as lab-h100", `ready for jobs.* proof="[\d.]+ µs`)
		want(t, c.get("/status"), "Submissions are being judged", "lab-h100")
		want(t, c.get("/healthz/judging"), "^ok")
		c.wantMetrics(`warpcup_verdicts_total\{verdict="accepted"\} 2\n`, `warpcup_workers\{device=".+",state="ready"\} 1`,
			`warpcup_queue_depth\{device=".+"\} 0`, `warpcup_queue_wait_seconds_count [3-9]`, `warpcup_stage_seconds_count\{stage="run"\} \d`)

		want(t, c.admin("tokens"), `2 +worker .* lab-h100`)
		c.admin("revoke-token", "2")
		if w.wait() != 2 || strings.Contains(w.text(), token) {
			t.Error("the worker does not end with a fault, or has printed its token")
		}
		want(t, w.text(), "warpcup: the token is no worker's, or is revoked")
		c.stop()
		for line := range strings.Lines(c.text()) {
			if strings.Contains(line, "level") && (!json.Valid([]byte(line)) || strings.Contains(line, "wcup_")) {
				t.Errorf("the log has %s", line)
			}
		}
	})
}

func TestAWorkerThatCannotJoinSaysWhy(t *testing.T) {
	t.Parallel()
	c := openClub(t, "none")
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	token := strings.TrimSpace(c.admin("worker-token", "lab"))
	home := t.TempDir()
	for why, l := range map[string]laptop{
		"set WARPCUP_TOKEN":  {t, home, c.site, "", ""},
		"is no worker's":     c.laptopOf("first"),
		"holds a space":      {t, home, c.site, "wcup_ a", ""},
		"no warpcup server":  {t, home, other.URL, token, ""},
		"the site's whole":   {t, home, "cup.example.org", token, ""},
		"no server is named": {t, home, "", token, ""},
	} {
		l.fails(why, "worker")
	}
	l := laptop{t, home, c.site, token, ""}
	l.fails(`no device "tpu"`, "worker", "--device", "cpu,tpu")
	l.fails("--idle: .* is not a time", "worker", "--idle", "soon")
	l.fails("and not both", "worker", "--nats", "nats://127.0.0.1:1")
	l.fails("token is unknown", "submit", vectorAdd)
	c.stop()
}

func TestTheSlurmScriptLeavesWhenIdle(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	c := newCrowd(t, "")
	s := c.site().start(t)
	c.send(1)()
	file := filepath.Join(t.TempDir(), "token")
	must(0, os.WriteFile(file, []byte(c.workerToken+"\r\n"), 0o600))
	// The script's own arguments go to the worker, and the last of a flag wins.
	script := setup{under: []string{"bash", "-c", `WARPCUP=$1 exec bash "$0" "${@:2}"`, must(filepath.Abs("../deploy/worker.sbatch"))}}
	script.env = []string{"WARPCUP_TOKEN_FILE=" + file}
	w := script.spawn(t, confined("--server", s.site, "--device", "cpu", "--idle", "3s")...)
	if want(t, w.await("leaving.*")[0], "no job has come"); w.wait() != 0 {
		t.Error("it did not leave cleanly")
	}
}
