package program

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plaintext"
)

// stdinName is what messages call the source that came from standard input.
const stdinName = "stdin.cu"

// oddCharacters are lost from a file's name, which nvcc hands to a shell and splits at commas.
const oddCharacters = "\"$`\\,'\n"

// prepareSources returns the files for nvcc, and the flags that they need.
func (b *builder) prepareSources() (files, flags []string, err error) {
	for i, name := range b.Files {
		var path string
		if isBuilt(name) {
			path, err = b.prepareBuilt(name)
		} else {
			path, err = b.prepareSource(i, name)
		}
		if err != nil {
			return nil, nil, err
		}
		if files = append(files, path); path != name && !isBuilt(name) {
			// The copy must find the headers that lie beside the original.
			link := filepath.Join(filepath.Dir(path), "beside")
			folder, err := filepath.Abs(filepath.Dir(name))
			if err = errors.Join(err, os.Symlink(folder, link)); err != nil {
				return nil, nil, err
			}
			flags = append(flags, "-I", link)
		}
	}
	return files, flags, nil
}

// prepareBuilt returns a shared library by a path that the loader finds. One with kernels brings CUDA's own runtime, which needs a GPU.
func (b *builder) prepareBuilt(name string) (string, error) {
	if filepath.Ext(name) != ".so" {
		return name, nil
	}
	// The linker has the word on a file that is no library.
	if library, err := elf.Open(name); err == nil {
		defer library.Close()
		if b.onCPU() && library.Section(".nv_fatbin") != nil {
			return "", fmt.Errorf("%s holds kernels, which the CPU device cannot run from a shared library; name its sources or objects", name)
		}
	}
	return filepath.Abs(name)
}

// prepareSource returns the file itself, or a copy if nvcc could not take its encoding, its wrapping or its name.
func (b *builder) prepareSource(number int, name string) (string, error) {
	data, err := b.Stdin, error(nil)
	if name == Stdin {
		name = stdinName
	} else if data, err = os.ReadFile(name); err != nil {
		return "", err
	}
	text, isText := plaintext.Decode(data)
	if text = entry.Unwrapped(text); !isText {
		return "", fmt.Errorf("%s is binary, not text; save the source in it as UTF-8", name)
	}
	if b.Files[number] != Stdin && !strings.ContainsAny(name, oddCharacters) && minded(text) == minded(string(data)) {
		return name, nil
	}
	plain := strings.Map(func(r rune) rune {
		if strings.ContainsRune(oddCharacters, r) {
			return '_'
		}
		return r
	}, filepath.Base(name))
	path := filepath.Join(b.scratch, fmt.Sprintf("source%d", number), plain)
	b.shown = append(b.shown, path, name)
	return path, errors.Join(os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// minded leaves out what nvcc takes as it comes: line ends, a byte-order mark, and a code page's bytes, which a string should keep.
func minded(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("\r\n\ufeff", r) || r == utf8.RuneError {
			return -1
		}
		return r
	}, text)
}

var definition = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)`)

// joinDeviceCode puts one file that includes the .cu files in their place. The CPU device has no linker for device code.
func (b *builder) joinDeviceCode(files []string) ([]string, error) {
	var text strings.Builder
	var others []string
	for _, name := range files {
		if filepath.Ext(name) != ".cu" {
			others = append(others, name)
			continue
		}
		path, err := filepath.Abs(name)
		if err != nil {
			return nil, err
		}
		source, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		// The macros that a file defines end with it.
		var before, after strings.Builder
		for _, match := range definition.FindAllSubmatch(source, -1) {
			fmt.Fprintf(&before, "#pragma push_macro(\"%s\")\n", match[1])
			fmt.Fprintf(&after, "#pragma pop_macro(\"%s\")\n", match[1])
		}
		fmt.Fprintf(&text, "%s#include \"%s\"\n%s", &before, path, &after)
	}
	if b.joined = len(files)-len(others) > 1; !b.joined {
		return files, nil
	}
	path := filepath.Join(b.scratch, "joined.cu")
	return append([]string{path}, others...), os.WriteFile(path, []byte(text.String()), 0o600)
}
