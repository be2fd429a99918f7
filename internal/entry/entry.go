// Package entry reads what a contestant sends, a file and its options, and
// binds it to a challenge: which kernel, in what shape, with which arguments.
//
// Every error from this package is a *report.Rejection, worded for the contestant.
package entry

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plaintext"
	"github.com/warpcup/warpcup/internal/report"
)

// DefaultMaxBytes is the largest file unless WARPCUP_MAX_SOURCE_BYTES says otherwise.
const DefaultMaxBytes = 1 << 20

// CompiledName is what the compilers see in place of the contestant's name for
// the file, which so reaches neither a command line nor the machine code.
const CompiledName = "entry.cu"

// Language is what an entry is written in.
type Language string

// The languages.
const (
	CUDA Language = "cuda"
	PTX  Language = "ptx"
)

// Entry is one file, ready to be stored and judged. It is stored as JSON, so
// fields may be added but never changed.
type Entry struct {
	// File is the contestant's own name for it, with no folder.
	File     string   `json:"file"`
	Language Language `json:"language"`
	// Source is UTF-8 with LF line ends.
	Source string `json:"source"`
	// Options are those given, then those of the file's comment, and always name the challenge.
	Options Options `json:"options"`
}

// Read turns a file as it was saved into an entry, and finds its challenge.
// A caller need read no more than maxBytes+1 bytes of the file.
func Read(file string, data []byte, given Options, catalog challenge.Catalog, maxBytes int64) (Entry, *challenge.Challenge, error) {
	e := Entry{File: baseName(file)}
	if err := CheckSize(int64(len(data)), maxBytes); err != nil {
		return e, nil, err
	}
	var err error
	if e.Source, err = decode(data); err != nil {
		return e, nil, err
	}
	if e.Language, err = language(e.File, e.Source); err != nil {
		return e, nil, err
	}
	commented, err := parseComment(e.Source)
	if err != nil {
		return e, nil, err
	}
	e.Options = given.over(commented)
	c, err := e.findChallenge(catalog)
	if c == nil && err == nil {
		e.Options.ChallengeAssumed = true
		c, err = FindChallenge(catalog, challenge.Default)
	}
	if err != nil {
		return e, nil, err
	}
	e.Options.Challenge = c.Name
	return e, c, nil
}

// CheckSize refuses a file that is over the limit, before it is fetched.
func CheckSize(bytes, maxBytes int64) error {
	if bytes > maxBytes {
		return invalid(report.KindFile, 0, "the file is larger than the limit of %s (WARPCUP_MAX_SOURCE_BYTES); "+
			"send only the kernel's source", humanize.IBytes(uint64(maxBytes)))
	}
	return nil
}

func invalid(kind report.Kind, line int, format string, args ...any) error {
	return report.Rejectf(report.InvalidEntry, kind, line, format, args...)
}

// baseName keeps a name short and printable, since it is quoted in every message.
func baseName(file string) string {
	name := []rune(path.Base(strings.ReplaceAll(file, `\`, "/")))
	for i, r := range name {
		if !unicode.IsGraphic(r) {
			name[i] = '_'
		}
	}
	return string(name[max(0, len(name)-100):])
}

func decode(data []byte) (string, error) {
	source, isText := plaintext.Decode(data)
	if !isText {
		return "", invalid(report.KindFile, 0, "the file is binary, not text; send the .cu or .ptx source, saved as UTF-8, "+
			"and not a compiled program, a document or an archive")
	}
	if source = Unwrapped(source); strings.TrimSpace(source) == "" {
		return "", invalid(report.KindFile, 0, "the file is empty; save your kernel in it and send it again")
	}
	return source, nil
}

var ptxVersion = regexp.MustCompile(`(?m)^[ \t]*\.version[ \t]+\d`)

// language goes by content where the name does not say: standard input has no
// name, and Notepad and Discord both append ".txt".
func language(file, source string) (Language, error) {
	switch extension := strings.ToLower(path.Ext(file)); {
	case extension == ".ptx":
		return PTX, nil
	case extension != ".cu" && extension != ".txt" && extension != "":
		return "", invalid(report.KindFile, 0, "%s is not a .cu or .ptx file; send CUDA C++ as .cu, or PTX as .ptx", file)
	case strings.Contains(source, ".version") && ptxVersion.MatchString(codeOnly(source)):
		return PTX, nil
	}
	return CUDA, nil
}

// quote shows the start of a contestant's text in a message.
func quote(text string) string {
	if runes := []rune(text); len(runes) > 80 {
		text = string(runes[:80]) + "…"
	}
	return fmt.Sprintf("%q", text)
}
