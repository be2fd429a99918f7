package entry

import (
	"strings"
	"testing"
)

func TestAFenceOrANotebooksLineIsDroppedAndLinesKeepTheirNumbers(t *testing.T) {
	for source, want := range map[string]string{
		"```cuda\n" + clean + "```\n":                       "\n" + clean + "\n",
		"\r\n``` c++\r\n" + clean + "````":                  "\n\n" + clean,
		"~~~\n" + clean + "~~~\n\n":                         "\n" + clean + "\n\n",
		"```" + strings.TrimSpace(clean) + "```":            strings.TrimSpace(clean),
		clean + "```":                                       clean,
		"%%writefile matmul.cu\n" + clean:                   "\n" + clean,
		"```\n%%cuda -c \"-O3\"\n" + clean + "```":          "\n\n" + clean,
		"// warpcup: shared=0\n%%cu\n" + clean + "// ```\n": "// warpcup: shared=0\n\n" + clean + "// ```\n",
	} {
		if got, err := read("matmul.cu", source, Options{}); err != nil || got.Source != want || got.Options.Block != "(16,16)" {
			t.Errorf("%q gives %+v, %v", source, got, err)
		}
	}
	if got, err := read("message.txt", "```ptx\n.version 7.0\n```", Options{}); err != nil || got.Language != PTX {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err := read("matmul.cu", "```cuda\n```\n", Options{})
	wantRefusal(t, err, "the file is empty")
}

func TestWhatPastingLeftInTheCodeIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct {
		source, want string
		line         int
	}{
		{"Here's the kernel:\n```cuda\n" + clean + "```\n", "a Markdown fence", 2},
		{"```cuda\n" + clean + "```\nIt is fast.\n", "a Markdown fence", 5},
		{"!nvidia-smi\n%%cuda\n" + clean, "a notebook's %% line", 2},
		{clean + "extern “C” __global__ void other() {}", "the typographic quote “", 4},
		{"#include “cuda_fp16.h”\n" + clean, "the typographic quote “", 1},
		{clean + "\nconst char c = ‘c’;", "the typographic quote ‘", 5},
		{"#define LAST (N – 1)\n" + clean, "the typographic dash –", 1},
		{clean + "extern \x93C\x94 __global__ void other() {}", "not UTF-8", 4},
	} {
		e, err := read("matmul.cu", c.source, Options{})
		if got := e.PasteAdvice(); err != nil || len(got) != 1 || got[0].Line != c.line || !strings.Contains(got[0].Message, c.want) {
			t.Errorf("%q gives %+v, %v", c.source, got, err)
		}
	}
}

func TestTextThatIsNoCodeMayHoldAnything(t *testing.T) {
	for _, text := range []string{
		"/* “Use” it – so:\n```\n%%cuda\n```\n*/", `const char* s = "“100 %%”";`, "#pragma region Zoë’s", "#if 0\n“old”\n```\n#endif",
		"int main() { puts(“done”); }",
	} {
		if got, err := read("matmul.cu", clean+text, Options{}); err != nil || got.Source != clean+text || got.PasteAdvice() != nil {
			t.Errorf("%q gives %q, %v", text, got.Source, err)
		}
	}
}

func TestAnOptionMayStandInTypographicQuotes(t *testing.T) {
	got, err := read("a.cu", "// warpcup: challenge=“scan” name=‘fast’", Options{Block: "“16, 8”"})
	block, _, _ := got.Block(nil)
	if err != nil || got.Options.Challenge != "scan" || got.Options.Name != "fast" || block.Count() != 128 {
		t.Errorf("got %+v and the block %v, %v", got.Options, block, err)
	}
}
