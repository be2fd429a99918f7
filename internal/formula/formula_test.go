package formula_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/formula"
)

func names(name string) (int64, error) {
	if value, ok := map[string]int64{"n": 1000, "block.x": 16}[name]; ok {
		return value, nil
	}
	return 0, fmt.Errorf("no name %s", name)
}

func TestIntegersWorkAsInC(t *testing.T) {
	for text, want := range map[formula.Formula]int64{
		"n / 16": 62, "cdiv(n, block.x)": 63, "(n + 15) / 16": 63, "n % 16": 8, "-7 / 2": -3, "2 + 3 * 4": 14,
		"1 << 10": 1024, "(1 << 4) + 1": 17, "n >> 3": 125, "0x20": 32, "16u": 16, "1024ULL": 1024,
		"min(n, 64)": 64, "max(n, 64)": 1000, "16.0": 16, "16 + 1e-600000000": 16, "n * sizeof( float )": 4000,
		"sqrt(n + 24)": 32, "sqrt(2.25) * 2": 3,
	} {
		if got, err := text.Int(names); got != want || err != nil {
			t.Errorf("%s = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestFractionsSurviveInAFloat(t *testing.T) {
	if got, err := formula.Formula("n / 16.0 + 1e-1").Float(names); got != 62.6 || err != nil {
		t.Errorf("got %g, %v", got, err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "not a number",
		"16 +":                     "not a number",
		"n / 0":                    "divides by zero",
		"cdiv(n, 0)":               "divides by zero",
		"1.5":                      "not a whole number",
		"q":                        "no name q",
		"2 ^ 5":                    "the operators are",
		"1 << 4 + 1":               "parentheses",
		"1 << 9999999999":          "shifts by",
		"4294967296 * 4294967296":  "too large",
		"1e999999999999":           "too large",
		"sqrt(n)":                  "not a whole number",
		"sqrt(1 - n)":              "no square root",
		"ceil(n)":                  "not one of",
		`"16"`:                     "not arithmetic",
		strings.Repeat("(", 10000): "longer than",
	} {
		if _, err := formula.Formula(text).Int(names); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: error %v, want %q", text, err, want)
		}
	}
}
