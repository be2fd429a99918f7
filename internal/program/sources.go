package program

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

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

// prepareSource returns the file itself, or a copy if nvcc could not take its encoding or its name.
func (b *builder) prepareSource(number int, name string) (string, error) {
	data, err := b.Stdin, error(nil)
	if name == Stdin {
		name = stdinName
	} else if data, err = readFile(name); err != nil {
		return "", err
	}
	odd := strings.ContainsAny(name, oddCharacters)
	wide := bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
	if b.Files[number] != Stdin && !odd && !wide && !bytes.Contains(data, []byte("\u00a0")) && bytes.IndexByte(data, 0) < 0 {
		return name, nil
	}
	text, isText := plaintext.Decode(data)
	if !isText {
		return "", fmt.Errorf("%s is binary, not text; save the source in it as UTF-8", name)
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

// maxSourceBytes keeps a mistaken name from filling memory.
const maxSourceBytes = 256 << 20

func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSourceBytes+1))
	if len(data) > maxSourceBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB, which is too much for a source file", name, maxSourceBytes>>20)
	}
	return data, err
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
		source, err := readFile(name)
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
