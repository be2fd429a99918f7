package program

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stdin is the file name that stands for standard input.
const Stdin = "-"

// Recipe is what to build, as nvcc's command line says it.
type Recipe struct {
	Files []string
	// Flags are for nvcc as they are, each followed by its value if that is a word of its own.
	Flags []string
	// Output, unless empty, is where the executable is kept.
	Output string
	// Architectures are those that were asked for. The device's own takes their place.
	Architectures []string
	// Relocatable says that device code in one file may use that of another.
	Relocatable bool
	Libraries   []string
	// These are the values of -ccbin and -default-stream.
	HostCompiler, DefaultStream string
}

var (
	sourceExtensions = []string{".cu", ".cpp", ".cc", ".cxx", ".c"}
	builtExtensions  = []string{".o", ".a", ".so"}
	headerExtensions = []string{".h", ".hpp", ".cuh"}
)

func isBuilt(name string) bool { return slices.Contains(builtExtensions, filepath.Ext(name)) }

// valued are nvcc's options that take a value, which may be the next word, with their long names.
var valued = map[string]string{
	"-o": "--output-file", "-l": "--library", "-L": "--library-path", "-I": "--include-path", "-D": "--define-macro",
	"-U": "--undefine-macro", "-O": "--optimize", "-include": "--pre-include", "-isystem": "--system-include",
	"-ccbin": "--compiler-bindir", "-x": "--x", "-std": "--std", "-m": "--machine", "-t": "--threads",
	"-Xcompiler": "--compiler-options", "-Xlinker": "--linker-options", "-Xptxas": "--ptxas-options", "-Xnvlink": "--nvlink-options",
	"-Xcudafe": "", "-Xfatbin": "", "-Xcicc": "",
	"-arch": "--gpu-architecture", "-code": "--gpu-code", "-gencode": "--generate-code", "-rdc": "--relocatable-device-code",
	"-cudart": "--cudart", "-cudadevrt": "--cudadevrt", "-default-stream": "--default-stream", "-maxrregcount": "--maxrregcount",
	"-ftz": "--ftz", "-prec-div": "--prec-div", "-prec-sqrt": "--prec-sqrt", "-fmad": "--fmad", "-dopt": "--dopt", "-Ofc": "--Ofast-compile",
	"-Werror": "--Werror", "-diag-error": "--diag-error", "-diag-suppress": "--diag-suppress", "-diag-warn": "--diag-warn",
	"-ftemplate-depth": "--ftemplate-depth", "-keep-dir": "--keep-dir", "-optf": "--options-file", "-split-compile": "--split-compile",
}

// stopsEarly are nvcc's options that make something other than a program, or run it.
var stopsEarly = strings.Fields(`-c --compile -dc --device-c -dw --device-w -dlink --device-link -lib --lib -shared --shared -ptx --ptx
	-cubin --cubin -fatbin --fatbin -cuda --cuda -E --preprocess -M -MM -dryrun --dryrun -V --version -run-args --run-args`)

// ReadRecipe reads files and nvcc's flags in any order.
func ReadRecipe(words []string) (Recipe, error) {
	var r Recipe
	for i := 0; i < len(words); i++ {
		word := words[i]
		if word == Stdin || !strings.HasPrefix(word, "-") {
			if err := r.addFile(word); err != nil {
				return r, err
			}
			continue
		}
		typed := []string{word}
		name, value, attached := splitFlag(word)
		if _, takesValue := valued[name]; takesValue && !attached {
			if i++; i == len(words) {
				return r, fmt.Errorf("%s needs a value", word)
			}
			value, typed = words[i], append(typed, words[i])
		}
		if err := r.addFlag(name, value, typed); err != nil {
			return r, err
		}
	}
	if len(r.Files) == 0 {
		return r, errors.New("run needs a source file, as in warpcup run hello.cu, or - for standard input")
	}
	return r, nil
}

// splitFlag returns an option's short name, and the value that the same word holds.
func splitFlag(word string) (name, value string, attached bool) {
	name, value, attached = strings.Cut(word, "=")
	for short, long := range valued {
		if name == long {
			return short, value, attached
		}
	}
	if library, ok := strings.CutPrefix(word, "-l"); ok && name != "-l" && !slices.Contains([]string{"ineinfo", "ib", "ink", "to"}, library) {
		return "-l", library, true
	}
	return name, value, attached
}

func (r *Recipe) addFile(name string) error {
	switch extension := filepath.Ext(name); {
	case slices.Contains(r.Files, name):
		return fmt.Errorf("%s is named twice", name)
	case slices.Contains(headerExtensions, extension):
		// As from a pattern such as *.cu*. The sources include what they need.
	case name == Stdin, slices.Contains(sourceExtensions, extension), isBuilt(name):
		r.Files = append(r.Files, name)
	default:
		return fmt.Errorf("%q is not a source file (%s); the program's own arguments go after --, as in warpcup run scan.cu -- 1024",
			name, strings.Join(sourceExtensions, ", "))
	}
	return nil
}

func (r *Recipe) addFlag(name, value string, typed []string) error {
	switch name {
	case "-o":
		r.Output = value
	case "-arch", "-code", "-gencode":
		r.Architectures = append(r.Architectures, value)
	case "-rdc":
		if r.Relocatable = value == "true"; !r.Relocatable && value != "false" {
			return fmt.Errorf("-rdc is true or false, not %q", value)
		}
	case "-l":
		r.Libraries = append(r.Libraries, strings.Split(value, ",")...)
	case "-ccbin":
		r.HostCompiler = value
	case "-default-stream":
		r.DefaultStream = value
	case "-run", "--run", "-cudart":
		// The program is run anyway, with the runtime that suits the device.
	default:
		if slices.Contains(stopsEarly, name) {
			return fmt.Errorf("%s is not for run, which builds a whole program and runs it; name all of its files in one command", name)
		}
		r.Flags = append(r.Flags, typed...)
	}
	return nil
}

// maxSourceBytes keeps a mistaken name from filling memory.
const maxSourceBytes = 64 << 20

// Check refuses files that are not there or are too large, and an output that cannot or should not be written.
func (r *Recipe) Check() error {
	for _, name := range r.Files {
		if err := checkFile(name); err != nil && name != Stdin {
			return err
		}
	}
	if r.Output == "" {
		return nil
	}
	if slices.Contains(slices.Concat(sourceExtensions, headerExtensions, builtExtensions), filepath.Ext(r.Output)) {
		return fmt.Errorf("-o %s would overwrite a source file or an object; name the executable after -o", r.Output)
	}
	if old, err := os.Stat(r.Output); err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("-o %s: that is not a plain file; name the executable after -o", r.Output)
	}
	if _, err := os.Stat(filepath.Dir(r.Output)); err != nil {
		return fmt.Errorf("-o %s: %w", r.Output, errors.Unwrap(err))
	}
	return nil
}

func checkFile(name string) error {
	switch info, err := os.Stat(name); {
	case err != nil:
		return fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file; give - for standard input", name)
	case info.Size() > maxSourceBytes && !isBuilt(name):
		return fmt.Errorf("%s is larger than the limit of %d MiB for a program's source", name, maxSourceBytes>>20)
	}
	return nil
}
