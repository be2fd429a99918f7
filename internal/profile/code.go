package profile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/ptx"
)

// Function is compiled code in its own order, in runs that each come from one line of the source.
type Function struct {
	Name string `json:"name"`
	Runs []Run  `json:"runs"`
}

// Run is instructions and labels. Line is 0 where the source has none for them.
type Run struct {
	Line int      `json:"line,omitempty"`
	Code []string `json:"code"`
}

func newFunction(symbol string) Function {
	return Function{Name: demangle.Filter(symbol, demangle.NoParams, demangle.MaxLength(12))}
}

func (f *Function) add(line int, code string) {
	if len(f.Runs) == 0 || f.Runs[len(f.Runs)-1].Line != line {
		f.Runs = append(f.Runs, Run{Line: line})
	}
	last := &f.Runs[len(f.Runs)-1]
	last.Code = append(last.Code, strings.Join(strings.Fields(code), " "))
}

var codeLabel = regexp.MustCompile(`^\s*[$.\w]+:\s*$`)

// PTX returns the functions of an image. Where the entry is PTX itself, its instructions have no source beside them.
func PTX(image device.Image) (functions []Function, err error) {
	module, err := ptx.Parse(image.PTX)
	if err != nil {
		return nil, err
	}
	text := strings.Split(image.PTX, "\n")
	for _, f := range module.Functions {
		if len(f.Body) == 0 {
			continue
		}
		listed, shown := newFunction(f.Name), f.Line
		for i, in := range f.Body {
			var line int
			if image.Source != "" {
				line = module.SourceLine(f, i, image.Source)
			}
			for ; shown < in.Line; shown++ {
				if shown == in.Line-1 || codeLabel.MatchString(text[shown]) {
					listed.add(line, text[shown])
				}
			}
		}
		functions = append(functions, listed)
	}
	return functions, nil
}

var (
	sassSection     = regexp.MustCompile(`^\.text\.(\S+):`)
	sassPlace       = regexp.MustCompile(`"(?:[^"]*/)?([^"/]*)", line (\d+)`)
	sassInstruction = regexp.MustCompile(`^\s*/\*[0-9a-f]+\*/\s*(.*?)\s*;`)
)

// SASS returns the machine code of an image, by way of nvdisasm.
func SASS(ctx context.Context, nvdisasm string, image device.Image) ([]Function, error) {
	file, err := os.CreateTemp("", "warpcup-*.cubin")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(image.Cubin)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("writing the cubin for nvdisasm: %w", err)
	}
	listing, err := exec.CommandContext(ctx, nvdisasm, "--print-code", "--print-line-info-inline", file.Name()).CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("nvdisasm failed (%w): %.500s", err, listing)
	}
	var functions []Function
	var line int
	for text := range strings.Lines(string(listing)) {
		section, instruction := sassSection.FindStringSubmatch(text), sassInstruction.FindStringSubmatch(text)
		switch {
		case section != nil:
			functions, line = append(functions, newFunction(section[1])), 0
		case functions == nil:
		case instruction != nil && instruction[1] != "NOP":
			functions[len(functions)-1].add(line, instruction[1])
		case strings.HasPrefix(text, ".L") && codeLabel.MatchString(text):
			functions[len(functions)-1].add(line, text)
		default:
			// The last place in the entry's file is the outermost call.
			for _, place := range sassPlace.FindAllStringSubmatch(text, -1) {
				if place[1] == image.Source {
					line, _ = strconv.Atoi(place[2])
				}
			}
		}
	}
	return functions, nil
}
