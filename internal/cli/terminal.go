package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const boldGreen, boldRed, green, red, yellow, plain = "\x1b[1;32m", "\x1b[1;31m", "\x1b[32m", "\x1b[31m", "\x1b[33m", "\x1b[0m"

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func printNotes(w io.Writer, notes []string) {
	if len(notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range notes {
		fmt.Fprintln(w, printableLine(note))
	}
}

func takesColour(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }

func steersTerminal(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }

// printable keeps a contestant's text from steering the terminal.
func printable(text string) string { return printableBut("\n\t", text) }

// printableLine is printable for a text that must also keep to its own line and column.
func printableLine(text string) string { return printableBut("", text) }

func printableBut(kept, text string) string {
	return strings.Map(func(r rune) rune {
		if steersTerminal(r) && !strings.ContainsRune(kept, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// notef prints a line that is no part of the result. It prints no empty one.
func notef(cmd *cobra.Command, format string, args ...any) {
	if line := fmt.Sprintf(format, args...); line != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), printableLine(line))
	}
}

// printFile leaves a text as it is only on its way into a file, since a pipe may end at a terminal.
func printFile(w io.Writer, text string) error {
	if !isRegularFile(w) {
		text = printable(text)
	}
	_, err := io.WriteString(w, text)
	return err
}

func isRegularFile(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}
