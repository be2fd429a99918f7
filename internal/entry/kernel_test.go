package entry

import (
	"testing"

	"github.com/warpcup/warpcup/internal/ptx"
)

func TestKernelIsNamedOrLikeTheFileOrAlone(t *testing.T) {
	const (
		plain     = "matmul"
		other     = "_Z5otherPf"
		nested    = "_ZN2ns6matmulEPf"
		overload  = "_ZN2ns6matmulEPd"
		template2 = "_Z5tiledILi2EEvPf"
		template4 = "_Z5tiledILi4EEvPf"
	)
	for _, c := range []struct {
		file, name    string
		symbols       []string
		want, refusal string
	}{
		{file: "x.cu", symbols: []string{other}, want: other},
		{file: "Matmul.CU", symbols: []string{other, plain}, want: plain},
		{file: "matmul (1).cu", symbols: []string{other, nested}, want: nested},
		{file: "matmul.cu", name: "other", symbols: []string{other, plain}, want: other},
		{file: "x.cu", name: "MatMul()", symbols: []string{other, plain}, want: plain},
		{file: "x.cu", name: "ns::matmul", symbols: []string{plain, nested}, want: nested},
		{file: "x.cu", name: "ns::matmul(double *)", symbols: []string{nested, overload}, want: overload},
		{file: "x.cu", name: "tiled< 4 >", symbols: []string{template2, template4}, want: template4},
		{file: "x.cu", name: template2, symbols: []string{template2, template4}, want: template2},
		{file: "x.cu", name: "tiled", symbols: []string{template2, template4}, refusal: `2 kernels are named "tiled": tiled<2>, tiled<4>`},
		{file: "matmul.cu", symbols: []string{nested, overload}, refusal: "ns::matmul(float*), ns::matmul(double*)"},
		{file: "matmul.cu", name: "gemm", symbols: []string{plain, other}, refusal: `no kernel is named "gemm"; the file has matmul, other`},
	} {
		code := ".version 7.0\n.target sm_75\n.address_size 64\n"
		for _, symbol := range c.symbols {
			code += ".entry " + symbol + "() { ret; }\n"
		}
		module, err := ptx.Parse(code)
		if err != nil {
			t.Fatal(err)
		}
		got, err := Entry{File: c.file, Options: Options{Name: c.name}}.chooseKernel(module)
		if c.refusal != "" {
			wantRefusal(t, err, c.refusal)
		} else if err != nil || got.Name != c.want {
			t.Errorf("%+v: got %s, %v", c, got.full, err)
		}
	}
}
