package entry_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
)

func readDefined(source string) (entry.Entry, error) {
	e, _, err := entry.Read("a.cu", []byte(source), entry.Options{}, challenge.Catalog{{Name: "matmul"}}, entry.DefaultMaxBytes)
	return e, err
}

func TestAFlagTakesThePlaceOfTheFilesOwnDefinition(t *testing.T) {
	const comment = "// warpcup: block=(T,T) flags=-DT=8\n"
	for source, want := range map[string]string{
		"#define T 32 // a side\n#define TT 1":                     "#define T 8 // a side\n#define TT 1",
		"#ifndef T\n# define T (4 * \\\n 8)\n#endif":               "#ifndef T\n# define T 8\n\n#endif",
		"constexpr int S = 2, T = S * 16;":                         "constexpr int S = 2, T =  8;",
		"void f() { const unsigned T{32}; }":                       "void f() { const unsigned T{ 8}; }",
		"#define T const int T = 1;\n#define T":                    "#define T 8\n#define T 8",
		"template <const int T = 1> void f() { g(); }":             "template <const int T = 1> void f() { g(); }",
		"template <const int U = 1> void f() { const int T = 2; }": "template <const int U = 1> void f() { const int T =  8; }",
		"// #define T 32\nint a[T];":                               "// #define T 32\nint a[T];",
	} {
		e, err := readDefined(comment + source)
		if err != nil {
			t.Fatal(err)
		}
		defined := e.Defined()
		if defined.Source != comment+want || (len(defined.CompilerFlags()) == 1) != (source == want) {
			t.Errorf("%q becomes %q, with the flags %q", source, defined.Source, defined.CompilerFlags())
		}
		if block, _, err := e.Block(nil); block != (plan.Dim3{8, 8, 1}) || err != nil {
			t.Errorf("%q has the block %s, %v", source, block, err)
		}
	}
}

func TestAFlagAlsoReachesTheCompilerWhereAnIfMayLeaveTheDefinitionOut(t *testing.T) {
	for source, want := range map[string]int{
		"#ifdef SMALL\n#define T 32\n#endif": 1, "#if 0\n#ifndef T\n#define T 32\n#endif\n#endif": 1, "#if A\n#endif\n#define T 32": 0,
	} {
		if e, err := readDefined("// warpcup: flags=-DT=8\n" + source); err != nil || len(e.Defined().CompilerFlags()) != want {
			t.Errorf("%q has the flags %q, %v", source, e.Defined().CompilerFlags(), err)
		}
	}
}

func TestOnlyAWholeNumberReachesTheCompilersCommandLine(t *testing.T) {
	for _, flag := range []string{"-DT=$(id)", "-DT=1;x", "-D__CUDA_ARCH__=1", "-DT", "-DT=010", "-DT=float"} {
		if e, err := readDefined("// warpcup: flags=" + flag + "\n"); err == nil || !strings.Contains(err.Error(), "-DNAME=N") {
			t.Errorf("%s gives the flags %q, %v", flag, e.Options.Flags, err)
		}
	}
}

func TestTheCommentOfSomeOptionsGivesThemBack(t *testing.T) {
	options := entry.Options{
		Challenge: "matmul", Name: "fast", Block: "(B, 4)", Grid: "cdiv(n, B), m", Shared: "4 * B", TransposeB: new(true),
		Flags: []string{"--use_fast_math", "-DB=64", "-DPAD=-1"},
	}
	if e, err := readDefined(options.Comment()); err != nil || !reflect.DeepEqual(e.Options, options) {
		t.Errorf("%s gives %+v, %v", options.Comment(), e.Options, err)
	}
}

func TestTheNumbersOfABlockAreThoseAtTheBottomOfItsDefinitions(t *testing.T) {
	e, err := readDefined("// warpcup: block=THREADS\n#define TILE 64\n#define EACH 4\n#define DEPTH 8\n#define THREADS (TILE / EACH)")
	if got, want := e.BlockNumbers(nil), []entry.Define{{Name: "EACH", Value: 4}, {Name: "TILE", Value: 64}}; !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
