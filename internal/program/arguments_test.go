package program_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/program"
)

func TestFlagsAreReadInEachOfTheirSpellings(t *testing.T) {
	want := program.Recipe{
		Files: []string{"a.cu", "b.cpp"}, Flags: []string{"-lineinfo", "-include", "c.cu", "-Xcompiler", "-o", "-DX=-l"}, Output: "out",
		Architectures: []string{"sm_75"}, Relocatable: true, Libraries: []string{"cublas", "m"}, HostCompiler: "g++-12",
	}
	const kept = " -lineinfo -include c.cu -Xcompiler -o -DX=-l "
	for _, line := range []string{
		"a.cu b.cpp a.cuh -o out -arch sm_75 -rdc true -l cublas -l m -ccbin g++-12" + kept,
		"-o=out -arch=sm_75 -rdc=true a.cu -lcublas" + kept + "-lm -ccbin=g++-12 b.cpp",
		kept + "--output-file out --gpu-architecture=sm_75 --relocatable-device-code=true --library cublas,m --compiler-bindir g++-12 a.cu b.cpp",
	} {
		if got, err := program.ReadRecipe(strings.Fields(line)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", line, got, err)
		}
	}
}
