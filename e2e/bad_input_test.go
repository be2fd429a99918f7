package e2e

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestBadInputIsExplainedAndTheServerGoesOn(t *testing.T) {
	depthtest.NeedFull(t)
	toolkittest.Need(t)
	typical := read(t, typicalCU)
	with := func(old, replacement string) string { return strings.Replace(typical, old, replacement, 1) }
	named := append(shape("16x16", "64x64"), discordtest.Text("name", "@everyone `gemm`"))
	fromNotepad, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(typical, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}

	cases := []struct {
		name, file, content string
		options             []discordtest.Option
		want                []string
	}{
		{"compile error", "my kernel.cu", with("= sum;", "= total;"), typicalShape,
			[]string{"^Compile error", `my kernel\.cu:12: error: .*total`}},
		{"long log", "```@everyone.cu", typical + strings.Repeat("__device__ int ``` <@1>;\n", 40), typicalShape,
			[]string{"^Compile error", "attached: compiler-log.txt"}},
		{"no such kernel", "matmul.cu", typical, named,
			[]string{"^Invalid entry", "no kernel is named .*gemm.*has matmul"}},
		{"wrong signature", "matmul.cu", with("float* C)", "float* C, float alpha)"), typicalShape,
			[]string{"^Invalid entry", "declare it as"}},
		{"no shape", "matmul.cu", typical, nil,
			[]string{"^Invalid entry", "// warpcup: challenge=matmul block="}},
		{"malformed shape", "matmul.cu", typical, shape("(16, sixteen)", "(64, 64, 1)"),
			[]string{"^Not submitted", `local_size.*sixteen.*such as \(16, 16, 1\)`}},
		{"zero shape", "matmul.cu", typical, shape("(16, 16, 1)", "(64, 64, 0)"),
			[]string{"^Not submitted", "global_size.*at least 1"}},
		{"oversized shape", "matmul.cu", typical, shape("(64, 64, 1)", "(16, 16, 1)"),
			[]string{"^Invalid entry", "4096 threads and the limit is 1024"}},
		{"grid counted in threads", "matmul.cu", typical, shape("(16, 16, 1)", "(1024, 1024, 1)"),
			[]string{"count of threads"}},
		{"grid too small", "matmul.cu", typical, shape("(16, 16, 1)", "(8, 8, 1)"),
			[]string{"^Wrong answer", `covers 128×128 of 1024×1024.*\(64, 64, 1\)`, "attached: map.png"}},
		{"empty file", "matmul.cu", "", typicalShape,
			[]string{"^Not submitted", "is empty"}},
		{"binary file", "matmul.cu", "\x7fELF\x02\x01\x01\x00", typicalShape,
			[]string{"^Not submitted", "is binary"}},
		{"oversized file", "matmul.cu", typical + strings.Repeat(" ", 1<<20), typicalShape,
			[]string{"^Not submitted", `1\.0 MiB \(WARPCUP_MAX_SOURCE_BYTES\)`}},
		{"illegal access", "matmul.cu", with("A[row * K + p]", "A[(1LL << 40) + p]"), typicalShape,
			[]string{"^Runtime error"}},
		{"endless loop", "matmul.cu", with("float sum", "while (A[0] != 3.0f) *(volatile float*)C = 0;\nfloat sum"), typicalShape,
			[]string{"^Time limit", "WARPCUP_MAX_"}},
		{"saved on Windows", "Matmul (1).CU", fromNotepad, typicalShape,
			[]string{"^Accepted", "Rank 1 of 1"}},
	}

	onBothDevices(t, func(t *testing.T, device string, discord *discordtest.Server) {
		// The typical entry runs under 200 million warp instructions, and under 10 ms on a GPU.
		limits := []string{"WARPCUP_MAX_WARP_INSTRUCTIONS=300000000", "WARPCUP_MAX_LAUNCH_TIME=2s"}
		s := setup{discord: discord, flags: []string{"--device", device}, env: limits}.start(t)
		var sent []*discordtest.Interaction
		for _, c := range cases {
			t.Logf("%s:", c.name)
			i := submit(discord, first, c.file, c.content, c.options...)
			sent = append(sent, i)
			see(t, outcome(i), c.want...)
		}
		want(t, s.get("/healthz"), "^ok")
		s.stop(sent...)
	})
}
