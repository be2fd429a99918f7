package entry_test

import (
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/entry"
)

func TestPointersHaveTheirNamesAndWidths(t *testing.T) {
	const source = `
template <typename T> __global__ void scale(const T* __restrict__ in, T out[], int n, Node* list, float** rows) {}
extern "C" __global__ void plain(unsigned char *bytes, double const* x) {}`
	for symbol, want := range map[string][]entry.Pointer{
		"_Z5scaleIdEvPKT_PS0_iP4NodePPf": {{Name: "in", ElementBytes: 8}, {Name: "out", ElementBytes: 8}, {}, {Name: "list"}, {Name: "rows"}},
		"plain":                          {{Name: "bytes", ElementBytes: 1}, {Name: "x", ElementBytes: 8}},
		"_Z5otherv":                      nil,
	} {
		if got := entry.Pointers(source, symbol, len(want)); !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", symbol, got, want)
		}
	}
}
