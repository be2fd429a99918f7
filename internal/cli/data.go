package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/matrix"
	"github.com/warpcup/warpcup/internal/runner"
)

// dataFlags name the files of a user's own data, each as NAME=FILE.
type dataFlags struct{ inputs, outputs []string }

func (f *dataFlags) add(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.inputs, "input", nil, "run on your own data, such as A=a.npy (.npy, .dat, .txt or .csv)")
	flags.StringArrayVar(&f.outputs, "output", nil, "save a buffer, such as C=c.npy")
}

// check refuses, before any work, what is malformed or would overwrite a file that is read.
func (f *dataFlags) check(sources []string) error {
	taken := slices.Clone(sources)
	for i, pair := range slices.Concat(f.inputs, f.outputs) {
		flag, isOutput := "--input", i >= len(f.inputs)
		if isOutput {
			flag = "--output"
		}
		name, path, _ := strings.Cut(pair, "=")
		if name == "" || path == "" {
			return fmt.Errorf("%s %s: give a buffer and a file, as in --input A=a.npy --output C=c.npy", flag, pair)
		}
		err := matrix.CheckName(path)
		if isOutput && err == nil {
			err = checkWritable(path, taken)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
		taken = append(taken, path)
	}
	return nil
}

// bufferOf returns the index of the buffer that a pair names, in either case, and its file.
func bufferOf(c *challenge.Challenge, pair string) (int, string, error) {
	name, path, _ := strings.Cut(pair, "=")
	var names []string
	for _, b := range c.Buffers {
		names = append(names, b.Name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		i = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, strings.TrimSpace(name)) })
	}
	if i < 0 {
		return 0, "", fmt.Errorf("%s has no buffer %s; it has %s", c.Name, name, strings.Join(names, ", "))
	}
	return i, path, nil
}

// giveData reads the inputs, and has the job's size follow from them.
func (w *workbench) giveData(job *runner.Job) error {
	if w.data.inputs == nil && w.data.outputs == nil {
		return nil
	}
	c := job.Challenge
	job.Data = &challenge.Data{Inputs: map[string]challenge.Values{}}
	for _, pair := range w.data.outputs {
		i, _, err := bufferOf(c, pair)
		if err != nil {
			return fmt.Errorf("--output: %w", err)
		}
		job.Data.Wanted = append(job.Data.Wanted, c.Buffers[i].Name)
	}
	matrices, err := w.readInputs(c)
	if err != nil {
		return err
	}
	job.Size, err = matrix.Fit(c, w.timedSize(*job), matrices, func(size challenge.Size) error {
		if asked, _ := size.With(cmp.Or(w.size, size.String())); !slices.Equal(asked, size) {
			return fmt.Errorf("--size %s disagrees with the files, which give %s; leave it out, or name only the other sizes", w.size, size)
		}
		return nil
	})
	for _, b := range c.Buffers {
		if m := matrices[b.Name]; m != nil {
			job.Data.Inputs[b.Name] = m.Values
			for _, note := range m.Notes {
				notef(w.cmd, "warpcup: %s", note)
			}
		}
	}
	if err != nil {
		return err
	}
	problem, _ := c.At(job.Size) // Fit has tried it
	if bytes := c.BufferBytes(problem); bytes > w.settings.MaxDataBytes {
		return fmt.Errorf("the buffers of %s at %s take %s, and the limit with --input or --output is %s (WARPCUP_MAX_DATA_BYTES)",
			c.Name, job.Size, humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(w.settings.MaxDataBytes)))
	}
	return nil
}

func (w *workbench) readInputs(c *challenge.Challenge) (map[string]*matrix.Matrix, error) {
	matrices, most := map[string]*matrix.Matrix{}, w.settings.MaxDataBytes
	for _, pair := range w.data.inputs {
		i, path, err := bufferOf(c, pair)
		if err != nil {
			return nil, fmt.Errorf("--input: %w", err)
		}
		b := c.Buffers[i]
		if b.Role != challenge.Input || matrices[b.Name] != nil {
			return nil, fmt.Errorf("--input %s: %s is an output, or has a file already", pair, b.Name)
		}
		content, err := readData(path, most)
		if err == nil {
			matrices[b.Name], err = matrix.Read(path, content, b, most)
		}
		if err != nil {
			return nil, err
		}
	}
	return matrices, nil
}

// saveOutputs leaves a file alone where the entry did not run to its end.
func (w *workbench) saveOutputs(job runner.Job, delivered map[string]challenge.Values) error {
	for _, pair := range w.data.outputs {
		i, path, _ := bufferOf(job.Challenge, pair)
		problem, _ := job.Challenge.At(job.Size)
		values := delivered[job.Challenge.Buffers[i].Name]
		if int64(values.Len()) != challenge.Elements(problem.Shapes[i]) {
			notef(w.cmd, "warpcup: %s is not written, since the entry did not run to its end", path)
		} else if err := os.WriteFile(path, matrix.Format(path, problem.Shapes[i], values), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// withoutOutputs returns the job as it would be with no --output.
func (w *workbench) withoutOutputs(job runner.Job) runner.Job {
	if w.data.inputs != nil {
		job.Data = &challenge.Data{Inputs: job.Data.Inputs}
	} else if job.Data = nil; w.size == "" {
		job.Size = nil
	}
	return job
}

// readData takes only a plain file, whose size is known before it is read.
func readData(path string, maxBytes int64) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", path)
	case info.Size() > maxBytes:
		return nil, fmt.Errorf("%s is larger than the limit of %s (WARPCUP_MAX_DATA_BYTES)", path, humanize.IBytes(uint64(maxBytes)))
	}
	return os.ReadFile(path)
}
