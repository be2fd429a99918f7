package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/warpcup/warpcup/internal/web"
)

func (a *admin) exportSite(ctx context.Context, args []string) error {
	dir := args[0]
	if dir == "" {
		return errors.New("DIR is empty; name a folder for the pages")
	}
	if holds, err := holdsFolder(dir, a.data); err != nil {
		return err
	} else if holds {
		return fmt.Errorf("%s holds the competition's data, which would be published with the pages; give them a folder of their own", dir)
	}
	return a.confirm(web.Export(ctx, a.Contest, dir), "The pages start at %s", filepath.Join(dir, "index.html"))
}

// holdsFolder reports whether inner, which exists, is outer or lies in it, by whichever links they are named.
func holdsFolder(outer, inner string) (bool, error) {
	path, err := filepath.Abs(inner)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	wanted, _ := os.Stat(outer)
	for last := ""; err == nil && path != last; last, path = path, filepath.Dir(path) {
		if found, _ := os.Stat(path); os.SameFile(found, wanted) {
			return true, nil
		}
	}
	return false, err
}
