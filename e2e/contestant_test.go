package e2e

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/runner"
)

var (
	first  = discordtest.UserNamed("first")
	second = discordtest.UserNamed("second")

	matmul       = discordtest.Text("challenge", "matmul")
	typicalShape = shape("(16, 16, 1)", "(64, 64, 1)")
)

const (
	typicalCU  = "testdata/matmul.cu"
	examplePTX = "../examples/matmul.ptx"
)

func shape(local, global string) []discordtest.Option {
	return []discordtest.Option{discordtest.Text("local_size", local), discordtest.Text("global_size", global)}
}

// onBothDevices gives each sub-test a stand-in of its own.
func onBothDevices(t *testing.T, test func(t *testing.T, device string, discord *discordtest.Server)) {
	for _, device := range []string{"cpu", "gpu"} {
		t.Run(device, func(t *testing.T) {
			if _, err := runner.Devices(); device == "gpu" && errors.Is(err, runner.ErrNoGPU) {
				t.Skip(err)
			}
			test(t, device, discordtest.New(t))
		})
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func submit(d *discordtest.Server, u discordtest.User, file, content string, options ...discordtest.Option) *discordtest.Interaction {
	return d.Run(u, "submit", append([]discordtest.Option{d.Attach("kernel", file, []byte(content))}, options...)...)
}

// outcome waits for a verdict, a refusal, or word of a failure of ours.
func outcome(i *discordtest.Interaction) discordtest.Message {
	return i.Await(func(m discordtest.Message) bool {
		return !m.Thinking && (!strings.HasPrefix(m.Title(), "Submission ") || strings.Contains(m.String(), "fault is ours"))
	})
}

// want checks that the text matches every pattern.
func want(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("nothing matches %s in:\n%s", pattern, text)
		}
	}
}

// see logs a message as a contestant gets it, and checks it.
func see(t *testing.T, m discordtest.Message, patterns ...string) {
	t.Helper()
	audience := "everyone sees"
	if m.Private {
		audience = "the contestant alone sees"
	}
	t.Logf("%s:\n%s", audience, m)
	want(t, m.String(), patterns...)
}
