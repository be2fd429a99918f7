package ptx_test

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/ptx"
)

func TestAListingHasNoFolderAndNoDebugSection(t *testing.T) {
	code := ".global .b8 $str$1[4] = {47, 111, 112, 116};\n.global .b8 kept[1] = {47};\n" +
		".global .b8 table[2001] = {" + strings.Repeat("1, ", 2000) + "1};\n" +
		".section .debug_str\n{\n.b8 47,0\n}\n.section .debug_loc { }\n" +
		"\t.file\t1 \"/srv/scratch/entry.cu\"\n\t.file 2 \"/opt/cuda/mma.h\", 1700000000, 99\n\x00"
	want := ".global .b8 $str$1[4]; // The initial value is left out.\n.global .b8 kept[1] = {47};\n" +
		".global .b8 table[2001]; // The initial value is left out.\n" +
		"\t.file\t1 \"my \\\"best\\\".cu\"\n\t.file\t2 \"mma.h\"\n"
	if got := ptx.Listing(code, "entry.cu", `my "best".cu`, 1000); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestALongListingIsCutAtALineEnd(t *testing.T) {
	got := ptx.Listing(strings.Repeat("\tret;\n", 100), "", "", 200)
	if len(got) > 200 || !strings.HasSuffix(got, "\tret;\n// The rest is left out, since a listing holds at most 200 bytes.\n") {
		t.Errorf("got\n%s", got)
	}
}
