package challenge_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

func matmul(t *testing.T) *challenge.Challenge {
	t.Helper()
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		t.Fatal(err)
	}
	return catalog.Find("matmul")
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
