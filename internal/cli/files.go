package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/plot"
)

// checkWritable refuses a file that cannot be made, or that is one of the others. It changes none that exists.
func checkWritable(path string, others []string) error {
	info, missing := os.Stat(path)
	for _, other := range others {
		otherInfo, err := os.Stat(other)
		if filepath.Clean(other) == filepath.Clean(path) || missing == nil && err == nil && os.SameFile(info, otherInfo) {
			return fmt.Errorf("%s is also another of this command's files, and would be overwritten; choose another name", path)
		}
	}
	if missing == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err = file.Close(); errors.Is(missing, fs.ErrNotExist) {
		err = os.Remove(path)
	}
	return err
}

// checkOutput is checkWritable for the value of a flag, which may be empty.
func checkOutput(flag, path string, others []string) (err error) {
	if path == "" {
		return nil
	}
	if flag == "--plot" {
		err = plot.CheckName(path)
	} else if extension := filepath.Ext(path); extension == ".cu" || extension == ".ptx" {
		err = fmt.Errorf("%s would overwrite a source; name the file to write after %s", path, flag)
	}
	if err == nil {
		err = checkWritable(path, others)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}

// save does nothing for an empty path.
func save(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}

// savePlot does nothing for an empty path, and says so where there is nothing to draw.
func savePlot(cmd *cobra.Command, path string, draw func() (plot.Chart, bool)) error {
	if path == "" {
		return nil
	}
	chart, drawn := draw()
	if !drawn {
		notef(cmd, "warpcup: %s is not written, since there is nothing to plot", path)
		return nil
	}
	return chart.Save(path)
}

const plotUsage = "draw it, as .pdf, .png or .svg"

// readSource reads one byte past the limit at most, which is enough to refuse the file.
func readSource(ctx context.Context, stdin io.Reader, path string, maxBytes int64) (name string, data []byte, err error) {
	if name = path; path == "-" {
		name = "stdin"
	}
	data, err = interruptibly(ctx, func() ([]byte, error) {
		if path == "-" {
			return io.ReadAll(io.LimitReader(stdin, maxBytes+1))
		}
		// Opening a named pipe waits too.
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return io.ReadAll(io.LimitReader(file, maxBytes+1))
	})
	return name, data, err
}

// interruptibly has Ctrl-C leave a read behind, since nothing interrupts one from a terminal.
func interruptibly(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
