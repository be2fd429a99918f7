package entry

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

var catalog = challenge.Catalog{{Name: "matmul"}, {Name: "scan"}, {Name: "vector-add"}}

const clean = "// warpcup: block=(16,16) grid=(64,64)\n// C = A·B\n__global__ void product(float* A) {}\n"

func read(file, source string, given Options) (Entry, error) {
	e, _, err := Read(file, []byte(source), given, catalog, DefaultMaxBytes)
	return e, err
}

func wantRefusal(t *testing.T, err error, text string) {
	t.Helper()
	rejection, ok := errors.AsType[*report.Rejection](err)
	if !ok || rejection.Verdict != report.InvalidEntry || !strings.Contains(err.Error(), text) {
		t.Errorf("error %v, want an invalid entry with %q", err, text)
	}
}

func TestFilesReadAlikeHoweverTheyWereSaved(t *testing.T) {
	want, err := read("matmul.cu", clean, Options{})
	if err != nil || want.Source != clean || want.Options.Block != "(16,16)" {
		t.Fatalf("got %+v, %v", want, err)
	}
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for _, enc := range encodings {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			saved, _ := enc.NewEncoder().String(strings.ReplaceAll(clean, "\n", lineEnd))
			if got, err := read(`C:\Users\me\matmul.cu`, saved, Options{}); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%v with %q: got %+v, %v", enc, lineEnd, got, err)
			}
		}
	}
}

func TestBytesOfAnotherCodePageStayInTheirComment(t *testing.T) {
	got, err := read("matmul.cu", strings.Replace(clean, "·", "\xb7", 1), Options{})
	if err != nil || got.Source != strings.Replace(clean, "·", "\uFFFD", 1) {
		t.Errorf("got %q, %v", got.Source, err)
	}
}

func TestInvisibleCharactersAreDropped(t *testing.T) {
	got, err := read("matmul.cu", "\ufeff\ufeff\u200b"+strings.ReplaceAll(clean, " ", "\u00a0")+"\x1a", Options{})
	if err != nil || got.Source != clean {
		t.Errorf("got %q, %v", got.Source, err)
	}
}

func TestCommentsReadAsPeopleTypeThem(t *testing.T) {
	on := true
	want := Options{Challenge: "matmul", Name: "ns::fast", Block: "(16, 16)", TransposeB: &on}
	for _, source := range []string{
		"// warpcup: transpose_b block=(16, 16) name=ns::fast",
		"// warpcup: block: (16, 16), name: ns::fast, transpose_b",
		"#include <cstdio> // warpcup: name = ns::fast block=(16, 16) transpose_b flags=-O3 -std=c++17",
		"// warpcup: my entry, C = A*B\n// // warpcup: block=32\n// warpcup: name=ns::fast block=(16, 16) transpose_b = true",
	} {
		if got, err := read("matmul.cu", source, Options{}); err != nil || !reflect.DeepEqual(got.Options, want) {
			t.Errorf("%s: got %+v, %v", source, got.Options, err)
		}
	}
}

func TestTheColonMayBeForgottenBeforeAnOption(t *testing.T) {
	for comment, block := range map[string]string{"// warpcup block=8": "8", "// warpcup tune chose block=8": "", "// warpcup n=5": ""} {
		if got, err := read("a.cu", comment, Options{}); err != nil || got.Options.Block != block {
			t.Errorf("%q gives %+v, %v", comment, got.Options, err)
		}
	}
}

func TestUnusableFilesAreRefused(t *testing.T) {
	for _, c := range []struct{ file, source, want string }{
		{"matmul.cu", "", "the file is empty"},
		{"matmul.cu", "\ufeff \r\n", "the file is empty"},
		{"matmul.cu", "\x7fELF\x02\x01\x01\x00", "the file is binary"},
		{"matmul.cu", strings.Repeat(" ", DefaultMaxBytes) + "x", "limit of 1.0 MiB (WARPCUP_MAX_SOURCE_BYTES)"},
		{"matmul.py", clean, "matmul.py is not a .cu or .ptx file"},
	} {
		_, err := read(c.file, c.source, Options{})
		wantRefusal(t, err, c.want)
	}
}

func TestLanguageFollowsNameThenContent(t *testing.T) {
	const ptx = "// built by hand\n.version 7.0\n"
	for _, c := range []struct {
		file, source string
		want         Language
	}{
		{"Matmul.CU", clean, CUDA}, {"Matmul.PTX", "broken", PTX}, {"stdin", clean, CUDA}, {"stdin", ptx, PTX},
		{"matmul.cu.txt", clean, CUDA}, {"message.txt", ptx, PTX}, {"matmul.cu", "/*\n.version 7.0\n*/" + clean, CUDA},
	} {
		if got, err := read(c.file, c.source, Options{}); err != nil || got.Language != c.want {
			t.Errorf("%s is %s, %v; want %s", c.file, got.Language, err, c.want)
		}
	}
}

func TestChallengeIsNamedOrLikeTheFileOrLikeTheKernel(t *testing.T) {
	for _, c := range []struct {
		file, source string
		given        Options
		want         string
	}{
		{"scan.cu", clean, Options{Challenge: " Vector_Add"}, "vector-add"},
		{"scan.cu", "// warpcup: challenge=vector-add\n" + clean, Options{}, "vector-add"},
		{"Scan.CU", clean, Options{}, "scan"},
		{"scan (1).cu", clean, Options{}, "scan"},
		{"scan_1.cu", clean, Options{}, "scan"},
		{"scan - Copy (2).cu", clean, Options{}, "scan"},
		{"mine.cu", "__global__ void __launch_bounds__(64) vector_add(float* a) {}", Options{}, "vector-add"},
		{"mine.ptx", ".visible .entry scan(.param .u64 a) {}", Options{}, "scan"},
		{"mine.cu", clean + "// __global__ void scan(float* a)", Options{}, "matmul"},
	} {
		if got, err := read(c.file, c.source, c.given); err != nil || got.Options.Challenge != c.want {
			t.Errorf("%s is for %q, %v; want %s", c.file, got.Options.Challenge, err, c.want)
		}
	}
	_, err := read("matmul.cu", clean, Options{Challenge: "sort"})
	wantRefusal(t, err, `no challenge "sort"; choose one of: matmul, scan, vector-add`)
}

func TestOptionsWinOverTheComment(t *testing.T) {
	on, off := true, false
	source := "/* Warpcup: kernel=fast local_size = (16, 16), global-size=(cdiv(n, 16), 4) */\n" +
		"  // warpcup: shared=64 transpose_a=true transpose-b=yes flags=-use_fast_math -maxrregcount=64 // tuned\n" +
		"// warpcup: prose is ignored\n"
	got, err := read("matmul.cu", source, Options{Block: "32x8", Shared: "0", TransposeA: &off})
	want := Options{
		Challenge: "matmul", Name: "fast", Block: "32x8", Grid: "(cdiv(n, 16), 4)", Shared: "0", TransposeA: &off, TransposeB: &on,
		Flags: []string{"--maxrregcount=64", "--use_fast_math"},
	}
	if err != nil || !reflect.DeepEqual(got.Options, want) {
		t.Errorf("got %+v, %v", got.Options, err)
	}
}

func TestFaultyCommentsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"blocks=16":               `no option "blocks"`,
		"block=16 local_size=32":  "gives block twice",
		"16x16 grid=64":           `starts with "16x16"`,
		"transpose_a=maybe":       "write true or false",
		"flags=-include /x":       `the flag "-include" is not allowed`,
		"flags=--maxrregcount=-1": "is not allowed",
	} {
		_, err := read("matmul.cu", "// warpcup: "+text, Options{})
		wantRefusal(t, err, want)
	}
}
