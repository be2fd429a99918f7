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
		"brace too many":     {"int main() {\n    f(); }\n    return 0;\n}\nvoid kept() {}\n", "void kept() {}"},
		"linkage":            {"extern \"C\" [[nodiscard]] int main() {}\n", ""},
		"try block":          {"int main() try {\n} catch (int) {\n} catch (...) { {} }\nvoid kept() {}\n", "void kept() {}"},
		"only in a string":   {"auto s = R\"x(\" int main() { )x\";\n", `auto s = R"x(" int main() { )x";`},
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

func FuzzSource(f *testing.F) {
	f.Add("// warpcup: block=T grid=(2, 2) transpose_a\n" + definitions + "int main() try { puts(\"}\"); } catch (...) {}\n")
	f.Add("#if 0\ntemplate <int N> __global__ void k(int (*f)()) {}\n#endif\nint main() { {\n}\n__global__ void l() {}")
	f.Fuzz(func(t *testing.T, source string) {
		e, err := read("matmul.cu", source, Options{})
		if err != nil {
			return
		}
		_ = e.CheckShape(size)
		if got := e.WithoutMain(); len(got) != len(e.Source) || strings.Count(got, "\n") != strings.Count(e.Source, "\n") {
			t.Errorf("%q became %q", e.Source, got)
		}
	})
}
