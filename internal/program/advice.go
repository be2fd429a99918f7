package program

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/warpcup/warpcup/internal/plaintext"
)

// lacked matches a call or a header of those libraries that a compiler or the linker misses.
var lacked = regexp.MustCompile("(?:undefined reference to `|identifier \"|error: (?:'|‘)?)" +
	`(cu(?:da|blas|rand|fft|sparse|solver|dnn)?[A-Z]\w+|cu(?:blas|rand|fft|sparse|solver|dnn)\w*\.h)`)

// strayQuote matches what g++'s preprocessor says of a typographic quote, and the line that nvcc shows.
var strayQuote = regexp.MustCompile(`(?:extended character |unrecognized token\n.*)[` + plaintext.TypographicQuotes + `]`)

// adviceFor returns what to add to ErrBuild's message.
func (b *builder) adviceFor(log string) string {
	missing := lacked.FindStringSubmatch(log)
	switch says := func(text string) bool { return strings.Contains(log, text) }; {
	case says("undefined reference to `main'"):
		return "; it has no main(), so name the file that has, or use warpcup judge for a kernel alone"
	case says("null character(s) ignored"):
		return "; a header is saved as UTF-16, which only a source may be, so save it as UTF-8"
	case strayQuote.MatchString(log):
		return "; the code has typographic quotes, so replace each with a straight \" or '"
	case b.onCPU() && missing != nil && strings.HasSuffix(missing[1], ".h"):
		return "; the toolkit has no " + missing[1] + ", and the CPU device supports no library but cuBLAS (cublas_v2.h), CUB and Thrust"
	case b.onCPU() && missing != nil && (says("undefined reference") || strings.HasPrefix(missing[1], "cublas")):
		return "; the CPU device does not support " + strings.TrimSuffix(missing[1], "_v2") + ", so do without it, or use a GPU"
	case b.onCPU() && says("kernel launch from __device__"):
		return "; the CPU device does not support a launch from a kernel, so launch from the host, or use a GPU"
	case says("Unresolved extern function") && !b.Relocatable:
		return "; device code that calls into another file needs -rdc=true"
	case says("undefined reference to `cublas") && !b.onCPU():
		return "; add -lcublas"
	case says("cannot find -lcublas"):
		return "; the toolkit in " + filepath.Dir(b.Toolkit.Bin) + " has no cuBLAS, so install a whole one, or use --device cpu"
	case b.joined && (says("already been defined") || says("redefinition")):
		return "; for the CPU device, -rdc=true compiles the .cu files as one, so their static names must differ, headers need guards, " +
			"and a __device__ or __constant__ variable must be defined in a header, and not declared extern"
	}
	return ""
}
