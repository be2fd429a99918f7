package entry

import (
	"slices"
	"strings"
	"testing"
)

func TestMainIsBlankedAndNothingElse(t *testing.T) {
	const kernel = "__global__ void after(float* domain) { remain(domain); }\n"
	for name, c := range map[string]struct{ main, kept string }{
		"plain":              {"int main() {\n    if (x) { y(); }\n}\n", ""},
		"arguments":          {"int\nmain(int argc, char* argv[])\n{\n}\n", ""},
		"trailing return":    {"auto main() -> int {\n}\n", ""},
		"braces in literals": {"int main() {\n    puts(\"}\\\"}\"); putchar('}'); // }\n    /* } */ f(1'000, R\"(\n})\");\n}\n", ""},
		"brace missing":      {"int main() {\n    for (;;) {\n}\n", ""},
		"string unfinished":  {"int main() {\n    puts(\"oops);\n}\n", ""},
		"two under #if":      {"#if A\nint main() {}\n#else\nint main() {}\n#endif\n", "#if A #else #endif"},
		"directives inside":  {"int main() {\n#define LATE \\\n    4\n    f();\n}\n", `#define LATE \ 4`},
		"only in a comment":  {"// int main() {\n", "// int main() {"},
		"only declared":      {"int main();\n", "int main();"},
	} {
		source := "float before;\n" + c.main + kernel
		got := Entry{Source: source}.WithoutMain()
		if want := strings.Fields("float before; " + c.kept + " " + kernel); !slices.Equal(strings.Fields(got), want) {
			t.Errorf("%s: got\n%s", name, got)
		}
		if strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Errorf("%s: lines moved:\n%s", name, got)
		}
	}
}
