// Package author serves whoever writes a challenge: it starts a folder, and checks that
// one accepts its house solutions and rejects wrong answers. docs/challenges.md is its manual.
package author

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
)

// Template holds one small challenge, in the folder TemplateName.
//
//go:embed template
var Template embed.FS

// TemplateName is the folder in Template.
const TemplateName = "template"

// New makes a folder that is a copy of the one named model in fsys, under its own name. It overwrites nothing.
func New(folder string, fsys fs.FS, model string) error {
	name := filepath.Base(folder)
	if err := challenge.CheckName(name); err != nil {
		return err
	}
	if held, err := os.ReadDir(folder); len(held) > 0 {
		return fmt.Errorf("%s exists already; choose another name, or remove it", folder)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fs.WalkDir(fsys, model, func(source string, item fs.DirEntry, err error) error {
		target := filepath.Join(folder, strings.TrimPrefix(source, model))
		switch {
		case err != nil || path.Base(source) == challenge.GeneratedFile:
			return err
		case item.IsDir():
			return os.MkdirAll(target, 0o755)
		}
		data, err := fs.ReadFile(fsys, source)
		if err != nil {
			return err
		}
		return os.WriteFile(target, []byte(strings.ReplaceAll(string(data), "challenge="+model, "challenge="+name)), 0o644)
	})
}
