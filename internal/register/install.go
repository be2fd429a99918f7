package register

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const programMode = 0o755

// install puts a copy of the running program at the path. Anyone who is running the old one is not disturbed.
func install(path string) error {
	// This name holds even where the file has since been replaced or removed.
	program, err := os.ReadFile("/proc/self/exe")
	if err == nil && !holds(path, program) {
		err = replace(path, program)
	}
	if err != nil {
		return fmt.Errorf("copying this program to %s: %w", path, err)
	}
	return nil
}

func holds(path string, program []byte) bool {
	if info, err := os.Lstat(path); err != nil || info.Mode() != programMode || info.Size() != int64(len(program)) {
		return false
	}
	there, _ := os.ReadFile(path)
	return bytes.Equal(there, program)
}

func replace(path string, program []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".register-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(program)
	if err := errors.Join(err, draft.Chmod(programMode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
