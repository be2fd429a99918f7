package compiler

import _ "embed" // for the headers

var (
	//go:embed headers/empty.h
	emptyHeader string
	//go:embed headers/stdint.h
	stdintHeader string
)

type header struct{ name, text string }

// standIns returns the host headers that NVRTC is given in miniature. Most
// files include a few and use them only in main, and so stay on the fast path.
func standIns() []header {
	headers := []header{{"stdint.h", stdintHeader}, {"cstdint", stdintHeader}}
	for _, name := range []string{
		"assert.h", "math.h", "stddef.h", "stdio.h", "stdlib.h", "string.h", "time.h", "sys/time.h", "unistd.h",
		"cassert", "cmath", "cstddef", "cstdio", "cstdlib", "cstring", "ctime",
		"algorithm", "chrono", "fstream", "iomanip", "iostream", "random", "sstream", "string", "vector",
		"cuda.h", "cublas_v2.h",
	} {
		headers = append(headers, header{name, emptyHeader})
	}
	return headers
}
