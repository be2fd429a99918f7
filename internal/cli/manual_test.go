package cli

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// Package e2e runs the manual's blocks of commands. These tests hold its prose to the program.

var checkout = os.DirFS("../..")

// filesOf returns the text of each file of the checkout that a pattern matches.
func filesOf(t *testing.T, patterns ...string) map[string]string {
	files := map[string]string{}
	for _, pattern := range patterns {
		names, _ := fs.Glob(checkout, pattern)
		for _, name := range names {
			text, err := fs.ReadFile(checkout, name)
			if files[name] = string(text); err != nil {
				t.Fatal(err)
			}
		}
	}
	return files
}

func manual(t *testing.T) map[string]string { return filesOf(t, "*.md", "docs/*.md") }

func TestTheManualNamesOnlyCommandsAndFlagsThatExist(t *testing.T) {
	for name, page := range manual(t) {
		for _, mention := range regexp.MustCompile("`warpcup ([^`]+)`").FindAllStringSubmatch(page, -1) {
			words := strings.Fields(mention[1])
			cmd, rest, err := rootCommand().Find(words)
			if err != nil || cmd.HasSubCommands() && len(rest) > 0 {
				t.Errorf("%s: %s is no command", name, mention[0])
			}
			for _, word := range rest {
				if flag, isFlag := strings.CutPrefix(word, "--"); isFlag && flag != "" && cmd.Flag(flag) == nil {
					t.Errorf("%s: %s has no flag %s", name, mention[0], word)
				}
			}
		}
	}
}

func TestTheReferenceHasEveryCommandAndFlag(t *testing.T) {
	pages := manual(t)
	reference := pages["docs/reference.md"] + pages["docs/contestants.md"]
	for _, cmd := range allCommands(rootCommand()) {
		if !regexp.MustCompile("`(\\w+ )*" + cmd.Name() + `\b`).MatchString(reference) {
			t.Errorf("it lacks %s", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !regexp.MustCompile("--"+flag.Name+`\b`).MatchString(reference) && !strings.Contains(cmd.CommandPath(), "completion") {
				t.Errorf("it lacks %s --%s", cmd.CommandPath(), flag.Name)
			}
		})
	}
}

func TestTheManualAndTheProgramHaveTheSameSettings(t *testing.T) {
	var code strings.Builder
	reference := manual(t)["docs/reference.md"]
	for name, text := range filesOf(t, "internal/*/*.go", "internal/*/*/*.go", "e2e/*.go", "deploy/*") {
		if code.WriteString(text); strings.Contains(name, "test") || !strings.Contains(text, "WARPCUP_") {
			continue
		}
		for _, read := range regexp.MustCompile(`(?:env:|Getenv\(|takeSecret\()"(WARPCUP_\w+)`).FindAllStringSubmatch(text, -1) {
			if !strings.Contains(reference, "`"+read[1]+"`") {
				t.Errorf("the reference lacks %s, which %s reads", read[1], name)
			}
		}
	}
	for name, page := range manual(t) {
		for _, setting := range regexp.MustCompile(`WARPCUP_\w+`).FindAllString(page, -1) {
			if !strings.Contains(code.String(), setting) {
				t.Errorf("%s names %s, which nothing reads", name, setting)
			}
		}
	}
}

func anchorsOf(page string) (anchors []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		plain := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(plain, " ", "-"))
	}
	return anchors
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	pages := manual(t)
	for name, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			if _, err := fs.Stat(checkout, target); err != nil || link[2] != "" && !slices.Contains(anchorsOf(pages[target]), link[2]) {
				t.Errorf("%s: %s leads nowhere", name, link[0])
			}
		}
	}
	for name, text := range filesOf(t, "internal/*/*.go", "internal/*/*/*/*.go", "internal/author/template/*.toml", "bench/*.*") {
		for _, page := range regexp.MustCompile(`docs/[\w-]+\.md`).FindAllString(text, -1) {
			if pages[page] == "" {
				t.Errorf("%s names %s", name, page)
			}
		}
	}
}
