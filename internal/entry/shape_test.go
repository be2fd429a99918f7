package entry

import (
	"fmt"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plan"
)

var size = challenge.Size{{Name: "m", Value: 1000}, {Name: "n", Value: 512}, {Name: "k", Value: 64}}

const definitions = `
#define TILE 16 // threads along each side
#define WIDE (TILE * \
              4)
#  define K 32u
#define SQUARE(x) ((x) * (x))
#define LOOP (LOOP + 1)
#ifdef SMALL
#define EITHER 8
#else
#define EITHER 4
#endif
constexpr int BM = 128, BN = BM / 2;
namespace {
    inline constexpr std::size_t ROWS{5};
}
#if 0
#ifdef SMALL
#endif
#define COLUMNS 1
#else
#define COLUMNS (sizeof(float) + 2)
#endif
__global__ void matmul(const int n) {
    const int m = threadIdx.x;
}
// #define TILE 99
`

func gridOf(text string) (plan.Dim3, error) {
	shape, err := Entry{Source: definitions, Options: Options{Block: "8x4", Grid: text}}.shape(size)
	return shape.Grid, err
}

func TestShapesReadAsPeopleTypeThem(t *testing.T) {
	for want, texts := range map[plan.Dim3][]string{
		{16, 16, 1}: {
			"(16, 16, 1)", "16,16", "16x16", "16X16", "16 x 16", "16×16", "16 16", "[16,16]", "{16, 16}", "dim3(16,16)", "dim3 block(16, 16);",
			" ( 16 ,16, ) ", "(16 16 1)", "16x16x1", "'16,16'", "（１６，１６）", "16,\u00a016", "TILE,TILE", "TILE x TILE", "TILE TILE",
			"0x10,0x10", "0x10 0x10", "(8+8),(4*4)", "(8+8)x(4*4)", "2 * block.x, 4 * blockDim.y", "2 * block.x 4 * block.y",
		},
		{256, 1, 1}: {"256", "(256)", "(256,)", "16*16", "16 * 16", "(8+8)*(8+8)", "1<<8", "min (n, 256)"},
		{5, 6, 1}:   {"ROWS,COLUMNS"},
		{2, 3, 4}:   {"2 3 4", "2x3x4", "2 x 3 x 4"},
		{62, 32, 1}: {"(M/16, N/16)", "m/TILE,n/TILE"},
		{64, 63, 1}: {"(cdiv(n,block.x),cdiv(m,16))", "cdiv(n, 8) cdiv(m, 16)", "WIDE, (m + TILE - 1) / TILE"},
		// The file's K is a tile, and the challenge's k a size.
		{32, 64, 64}: {"K,k,BN"},
	} {
		for _, text := range texts {
			if got, err := gridOf(text); got != want || err != nil {
				t.Errorf("%s is %s, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestFaultyShapesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"(16, 0, 1)":             "its y is 0",
		"-4":                     "its x is -4",
		"0x0":                    "its x is 0",
		"16x0":                   "its y is 0",
		"n/1024":                 "its x is 0",
		"(16, 16":                "not a number or an expression",
		"16,,16":                 "not a number or an expression",
		"()":                     "not a number or an expression",
		"1,2,3,4":                "it has 4 extents",
		"16.5":                   "not a whole number",
		"sixteen":                "sixteen is neither a size (m, n, k) nor an integer #define",
		"99999999999999999999":   "too large",
		"LOOP":                   "LOOP is defined through itself",
		"EITHER":                 "defines EITHER as both 8 and 4",
		strings.Repeat("1", 6e3): "longer than 500",
		// A thousands separator would otherwise give (1, 24), or in octal (1, 20).
		"1,024": "starts with a zero",
	} {
		_, err := gridOf(text)
		wantRefusal(t, err, want)
		wantRefusal(t, err, "the grid (global_size)")
	}
}

func TestEachGivenOptionIsCheckedWithoutTheOthers(t *testing.T) {
	wantRefusal(t, Entry{Options: Options{Block: "0"}}.CheckShape(size), "the block (local_size)")
	wantRefusal(t, Entry{Options: Options{Grid: "0"}}.CheckShape(size), "the grid (global_size)")
	wantRefusal(t, Entry{Options: Options{Shared: "-1"}}.CheckShape(size), "the shared bytes")
	if err := (Entry{}).CheckShape(size); err != nil {
		t.Errorf("a missing shape is not malformed: %v", err)
	}
}

func TestConstantsThatDoubleEachStepAreWorkedOutOnce(t *testing.T) {
	source := "#define D0 1\n"
	for i := range 30 {
		source += fmt.Sprintf("#define D%d (D%d + D%[2]d)\n", i+1, i)
	}
	if got, err := newConstants(source, size).value("D30"); got != 1<<30 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func FuzzShape(f *testing.F) {
	for _, text := range []string{"(16, 16, 1)", "16x16", "dim3(cdiv(n,TILE), 1<<4)", "[", "WIDE % 0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := gridOf(text)
		if err != nil || text == "" {
			return
		}
		if again, err := gridOf(got.String()); again != got || err != nil {
			t.Errorf("%q is %s, which reads as %s, %v", text, got, again, err)
		}
	})
}
