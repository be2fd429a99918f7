package challenge_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/warpcup/warpcup/internal/challenge"
)

func withManifest(text string) (*challenge.Challenge, error) {
	return challenge.LoadFolder(fstest.MapFS{"c/challenge.toml": {Data: []byte(text)}, "c/reference.cu": {Data: []byte("//")}}, "c")
}

func manifests(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("testdata/manifests/*.toml")
	texts := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(path)] = string(data)
	}
	return texts
}

// A line of a manifest has, after each "#!", the start of a mistake that is expected there.
func TestEachMistakeIsToldOnceAtItsLine(t *testing.T) {
	for name, text := range manifests(t) {
		t.Run(name, func(t *testing.T) {
			var want []string
			for i, line := range strings.Split(text, "\n") {
				for _, start := range strings.Split(line, "#!")[1:] {
					want = append(want, fmt.Sprintf("challenge.toml:%d: %s", i+1, strings.TrimSpace(start)))
				}
			}
			_, err := withManifest(text)
			wantMistakes(t, err, want...)
		})
	}
}

func TestInlineTablesAndBareNumbersAreRead(t *testing.T) {
	c, err := withManifest(manifests(t)["terse.toml"])
	if err != nil {
		t.Fatal(err)
	}
	p, err := c.At(c.Ranked)
	if err != nil || !c.Exact() || p.Reference.Block[0] != 256 || p.Shapes[1][0] != 1 || !c.Buffers[1].StartsAtZero || c.NarrowBits() != 8 {
		t.Errorf("got %+v, %+v, %v", c.Manifest, p, err)
	}
}

func TestAManifestThatLoadsCanBeWorkedOutAtEverySize(t *testing.T) {
	texts := manifests(t)
	sound := strings.Split(texts["terse.toml"], "\n")
	strays := strings.Split(texts["keys.toml"]+texts["types.toml"]+texts["values.toml"]+texts["formulas.toml"]+"\n", "\n")
	for i := range sound {
		for _, stray := range strays {
			text := strings.Join(slices.Concat(sound[:i], []string{stray}, sound[i+1:]), "\n")
			c, err := withManifest(text)
			if err != nil {
				continue
			}
			for _, size := range append(c.Tests, c.Ranked) {
				if _, err := c.At(size); err != nil {
					t.Fatalf("%v, from\n%s", err, text)
				}
			}
		}
	}
}
