package challenge_test

import (
	"encoding/json"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// edited loads matmul with one text replaced in one of its files.
func edited(t *testing.T, file, old, replacement string) (*challenge.Challenge, error) {
	t.Helper()
	folder := fstest.MapFS{}
	for _, name := range []string{"challenge.toml", "reference.cu", "reference.ptx", "statement.md", "starter.cu"} {
		data, err := fs.ReadFile(challenges.Files, "matmul/"+name)
		if err != nil {
			t.Fatal(err)
		}
		if name == file {
			data = []byte(strings.Replace(string(data), old, replacement, 1))
		}
		folder["matmul/"+name] = &fstest.MapFile{Data: data}
	}
	catalog, err := challenge.Load(folder)
	return catalog.Find("matmul"), err
}

func matmul(t *testing.T) *challenge.Challenge {
	t.Helper()
	c, err := edited(t, "", "", "")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestMatmulIsRankedAt1024With128Units(t *testing.T) {
	c := matmul(t)
	got, err := c.At(c.Ranked)
	want := challenge.Problem{
		Size:      challenge.Size{{Name: "m", Value: 1024}, {Name: "n", Value: 1024}, {Name: "k", Value: 1024}},
		Shapes:    [][]int64{{1024, 1024}, {1024, 1024}, {1024, 1024}},
		Limits:    []int64{0, 0, 0},
		Tolerance: 128, Operations: 1 << 31, Bytes: 12 << 20,
		Reference: plan.Shape{Block: plan.Dim3{16, 16, 1}, Grid: plan.Dim3{16, 16, 1}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheCPUDeviceRanksAtASizeOfItsOwnWhereThereIsOne(t *testing.T) {
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string][2]string{
		"scan":      {"n=16777216", "n=1048576"},
		"transpose": {"rows=4096,cols=4096", "rows=4096,cols=4096"},
	} {
		c := catalog.Find(name)
		if got := [2]string{c.RankedOn(report.GPU).String(), c.RankedOn(report.CPU).String()}; got != want {
			t.Errorf("%s is ranked at %s, want %s", name, got, want)
		}
	}
}

func TestVersionFollowsManifestAndReferenceButNotStatement(t *testing.T) {
	for file, changes := range map[string]bool{"challenge.toml": true, "reference.cu": true, "statement.md": false} {
		c, err := edited(t, file, "\n", "\n\n")
		if err != nil || (c.Version != matmul(t).Version) != changes {
			t.Errorf("after editing %s: %+v, %v", file, c, err)
		}
	}
}

func TestChallengeSurvivesJSON(t *testing.T) {
	data, err := json.Marshal(matmul(t))
	got := challenge.Challenge{Texts: matmul(t).Texts}
	if strings.Contains(string(data), "warpcup: challenge=") {
		t.Error("the starter travels with each job")
	}
	if err != nil || json.Unmarshal(data, &got) != nil || !reflect.DeepEqual(&got, matmul(t)) {
		t.Errorf("got %+v, %v", got.Manifest, err)
	}
}

func TestFaultyManifestsAreRefused(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"title =", "titel =", "challenge.toml:1"},
		{`summary = "`, `summary = `, "challenge.toml:2"},
		{`"128"`, `"128 * q"`, "tolerance: there is no size q"},
		{`"f32"`, `"f31"`, `buffer A: the type is "f31"`},
		{`"output"`, `"input"`, "no buffer is an output"},
		{`"rows"`, `"diagonals"`, "the spread is"},
		{`["m", "k"]`, `["m", "k - k"]`, "the shape of A"},
		{`"uniform"`, `"normal"`, `must be "uniform" or "small_integers"`},
		{"operations =", "ranked_size_on_cpu = \"m=8,k=8\"\noperations =", "must name the sizes of ranked_size, in order: m, n and k"},
		{"n=1024,", "m=1024,", "given twice"},
	} {
		if _, err := edited(t, "challenge.toml", c.old, c.replacement); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error %v, want %q", c.replacement, err, c.want)
		}
	}
}

func TestSizesAreSetAllAtOnceOrByName(t *testing.T) {
	for text, want := range map[string]string{
		"256":           "m=256,n=256,k=256",
		"2^5":           "m=32,n=32,k=32",
		"k=7, M=3, n=5": "m=3,n=5,k=7",
		"k=7":           "m=1024,n=1024,k=7",
	} {
		if got, err := matmul(t).Ranked.With(text); err != nil || got.String() != want {
			t.Errorf("%s gives %s, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"0", "-1", "2^31", "2^64", "99999999999", "ten", "q=3", "m=3,5", "m="} {
		if got, err := matmul(t).Ranked.With(text); err == nil {
			t.Errorf("%s gives %s, want an error", text, got)
		}
	}
}
