package formula_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/formula"
)

func TestASeriesReadsAsPeopleTypeIt(t *testing.T) {
	for text, want := range map[string][]int64{
		"2^5..2^7":        {32, 64, 128},
		"2**5 .. 2**7":    {32, 64, 128},
		"32...128":        {32, 64, 128},
		"2^5…2^7":         {32, 64, 128},
		"1000..5000":      {1000, 2000, 4000, 5000},
		"16..50:16":       {16, 32, 48, 50},
		"[64, 16,64; 8 ]": {64, 16, 8},
		"0,-1,10^3,1..2":  {0, -1, 1000, 1, 2},
	} {
		if got, err := formula.Series(text, 10); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "no number", "64..32": "downwards", "0..8": "cannot double", "1..9:0": "step", "1,000": "thousands", "1.5": "whole number",
		"2^5..": "whole number", "2^999": "larger", "1..2^40:1": "limit of 10",
	} {
		if _, err := formula.Series(text, 10); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestAConditionCompares(t *testing.T) {
	names := func(name string) (int64, error) { return map[string]int64{"TILE": 32, "block.x": 8}[name], nil }
	for text, want := range map[formula.Formula]bool{
		"TILE % block.x == 0": true, "TILE < block.x || !(TILE != 32)": true, "TILE >= 32 && block.x * 2 > 16": false,
		"ZERO != 0 && TILE / ZERO > 1": false,
	} {
		if got, err := text.Holds(names); got != want || err != nil {
			t.Errorf("%s gives %v, %v", text, got, err)
		}
	}
	for _, text := range []formula.Formula{"TILE", "TILE = 32", "1 < TILE < 64"} {
		if _, err := text.Holds(names); err == nil {
			t.Errorf("%s passes for a condition", text)
		}
	}
}
