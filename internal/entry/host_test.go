package entry

import "testing"

func TestWhichHostFunctionIsCalled(t *testing.T) {
	const kernel, solve, solution = "__global__ void add(float* a) {}\n", "void solve(float* a) {}\n", "void solution(float* a) {}\n"
	for name, c := range map[string]struct {
		source  string
		options Options
		want    HostFunction
		warned  bool
	}{
		"LeetGPU's":               {source: kernel + `extern "C" ` + solve, want: HostFunction{"solve", 2}},
		"Tensara's":               {source: kernel + solution, want: HostFunction{"solution", 2}},
		"both":                    {source: solution + solve, want: HostFunction{"solve", 2}},
		"the one named":           {source: solution + solve, options: Options{Name: "solution"}, want: HostFunction{"solution", 1}},
		"over several lines":      {source: "void\nsolve(float* a,\n  int n)\n{\n}", want: HostFunction{"solve", 2}},
		"after its declaration":   {source: "void solve(float*);\n" + solve, want: HostFunction{"solve", 2}},
		"only declared":           {source: kernel + "void solve(float*);"},
		"in a comment":            {source: kernel + "// " + solve},
		"a longer name":           {source: "void resolve(float* a) {}"},
		"a kernel of that name":   {source: "__global__ void __launch_bounds__(64) solve(float* a) {}"},
		"a device function":       {source: "__device__ float solve(float a) { return a; }"},
		"a kernel is named":       {source: kernel + solve, options: Options{Name: "add"}},
		"a whole shape is given":  {source: kernel + solve, options: Options{Block: "32", Grid: "1"}, warned: true},
		"half a shape is given":   {source: kernel + solve, options: Options{Block: "32"}, want: HostFunction{"solve", 2}, warned: true},
		"named, and with a shape": {solve, Options{Name: "solve", Block: "1", Grid: "1"}, HostFunction{"solve", 1}, true},
	} {
		e := Entry{Language: CUDA, Source: c.source, Options: c.options}
		got, called := e.HostFunction()
		if called != (c.want.Name != "") || called && got != c.want || (e.FormAdvice() != nil) != c.warned {
			t.Errorf("%s: %+v is called: %t, with the advice %+v", name, got, called, e.FormAdvice())
		}
	}
}
