package challenge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
)

func TestAManifestThatCannotBeReadHasOneMistake(t *testing.T) {
	const tooMany = "challenge.toml: it has more keys and values than the limit of 1000"
	for manifest, want := range map[string]string{
		"# é\ntitle = “Sum”":                       "challenge.toml:2: this is not TOML: “ is a typographic quote",
		`skip_probes = ["é", ‘copy’]`:              "challenge.toml:1: this is not TOML: ‘ is a typographic quote",
		"title = [":                                "challenge.toml:",
		strings.Repeat("[[buffers]]\n", 20000):     tooMany,
		"x = [" + strings.Repeat("1,", 1000) + "]": tooMany,
	} {
		folder := savedAs(t, unchanged)
		folder["matmul/challenge.toml"].Data = []byte(manifest)
		_, err := challenge.LoadFolder(folder, "matmul")
		wantMistakes(t, err, want)
	}
}

func TestASizeHasAtMost32Extents(t *testing.T) {
	text := "n=1"
	for i := range 32 {
		text += fmt.Sprintf(",n%d=1", i)
	}
	if err := new(challenge.Size).UnmarshalText([]byte(text)); err == nil || err.Error() != "there are 33 sizes and the limit is 32" {
		t.Error(err)
	}
}
