package cli

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestColourIsForATerminalThatWantsIt(t *testing.T) {
	// The master of a pseudo-terminal is a terminal too.
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer terminal.Close()
	file, _ := os.Create(t.TempDir() + "/report")
	defer file.Close()
	for _, c := range []struct {
		to            *os.File
		term, noColor string
		want          bool
	}{{terminal, "xterm", "", true}, {terminal, "xterm", "1", false}, {terminal, "dumb", "", false}, {file, "xterm", "", false}} {
		t.Setenv("TERM", c.term)
		t.Setenv("NO_COLOR", c.noColor)
		if got := takesColour(c.to); got != c.want {
			t.Errorf("%s with TERM=%s NO_COLOR=%s: %v", c.to.Name(), c.term, c.noColor, got)
		}
	}
}
