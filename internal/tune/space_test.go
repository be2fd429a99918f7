package tune_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/tune"
)

func jobOf(t *testing.T, source string) (job runner.Job) {
	t.Helper()
	catalog, err := challenge.Load(challenges.Files)
	if err == nil {
		job.Entry, job.Challenge, err = entry.Read("a.cu", []byte(source), entry.Options{}, catalog, entry.DefaultMaxBytes)
	}
	if err != nil {
		t.Fatal(err)
	}
	return job
}

// spaceOf takes the tries and the constraints with | between them, and words each configuration's block and flags.
func spaceOf(t *testing.T, comment, tries, constraints string) (*tune.Space, string) {
	t.Helper()
	list := func(text string) []string {
		if text == "" {
			return nil
		}
		return strings.Split(text, "|")
	}
	job := jobOf(t, "// warpcup: "+comment+"\n#define TILE 16\n__global__ void matmul(float* A) { A[TILE] = PAD; }")
	space, err := tune.NewSpace(job.Entry, job.Challenge.Ranked, cpu.Describe().Limits, list(tries), list(constraints))
	if err != nil {
		return nil, err.Error()
	}
	var words []string
	for _, o := range space.Options {
		words = append(words, o.Block+strings.Join(o.Flags, ""))
	}
	return space, fmt.Sprintf("%s; %d out", strings.Join(words, " "), space.Excluded)
}

func TestASpaceIsWhatWasAskedForLessWhatCannotBe(t *testing.T) {
	for _, c := range []struct{ comment, tries, constraints, want string }{
		{"block=8", "block=32x1,64x1", "", "32x1 64x1; 0 out"},
		{"block=8", "block=(16,16), (32,8) (64,32)", "", "(16,16) (32,8); 1 out"},
		{"block=8", "block=32x1 8x4 32,", "", "32x1 8x4 32"},
		{"block=8", "block=256..2048", "", "256 512 1024; 1 out"},
		{"block=(8,2)", "block.x=16,32|block.y=1,64", "", "(16,1) (16,64) (32,1); 1 out"},
		{"block=(TILE,TILE)", "TILE=8..64|-DPAD=0,1", "PAD * 32 <= TILE", "TILE)-DTILE=8-DPAD=0 (TILE,TILE)-DTILE=16-DPAD=0 " +
			"(TILE,TILE)-DTILE=32-DPAD=0 (TILE,TILE)-DTILE=32-DPAD=1; 4 out"},
		{"block=TILE/PAD", "PAD=1,32", "n % block.x == 0", "TILE/PAD-DPAD=1; 1 out"},
		{"block=100 grid=cdiv(n,block.x)", "", "", "100 32 64 128 256 512 1024; 0 out"},
		{"grid=(cdiv(n,block.x),cdiv(m,block.y))", "", "block.x == 32", "(32,2) (32,4) (32,8) (32,16) (32,32);"},
		{"block=(TILE,TILE)", "", "", "(TILE,TILE)-DTILE=8 (TILE,TILE)-DTILE=16 (TILE,TILE)-DTILE=32;"},

		{"block=8", "TILES=8", "", "does not use the name TILES; try values of its TILE"},
		{"block=8", "TILE", "", "give each name once"},
		{"block=8", "TILE=8|TILE=16", "", "give each name once"},
		{"block=8", "TILE=float", "", "not a whole number"},
		{"block=8", "block=32xY", "", "cannot be used"},
		{"block=8", "TILE=8", "TILE > 8", "no combination is left"},
		{"block=8", "TILE=8", "TALE > 8", "--where TALE > 8: TALE is neither"},
		{"block=8", "TILE=1..1000:1|PAD=1..1000:1", "", "limit of 100000"},
	} {
		if _, got := spaceOf(t, c.comment, c.tries, c.constraints); !strings.Contains(got, c.want) {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestAGridThatRepeatsTheBlocksNumbersFollowsTheBlock(t *testing.T) {
	for written, want := range map[string]string{
		"(cdiv(n, 16), M/8)":           "(cdiv(n,block.x),cdiv(M,block.y))",
		"((n+15)/16, (m + 8 - 1) / 8)": "(cdiv(n,block.x),cdiv(m,block.y))",
		"64x128":                       "(cdiv(1024,block.x),cdiv(1024,block.y))",
		"(n/TILE,m/TILE)":              "(n/TILE,m/TILE)",
		"(n/64,132)":                   "(n/64,132)",
	} {
		space, _ := spaceOf(t, "block=(16,8) grid="+written, "block=32x4", "")
		if got := space.Options[0].Grid; got != want || (len(space.Notes) == 1) != (written != want) {
			t.Errorf("%s becomes %s, with the notes %q", written, got, space.Notes)
		}
	}
}
