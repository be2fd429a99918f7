package web

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

// manifest lists the files that exports have written to a folder. No others are replaced or removed.
const manifest = ".warpcup-export"

// Export writes what an anonymous reader sees as static pages, which work from
// any folder. It removes the pages of an earlier export that are no longer public.
func Export(ctx context.Context, c *contest.Contest, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("making the folder for the pages: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("opening the folder for the pages: %w", err)
	}
	defer root.Close()
	// The folder is left as it is until every page has been rendered.
	scratch, err := os.MkdirTemp("", "warpcup-export")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	pages, err := crawl(ctx, c, scratch)
	if err != nil {
		return err
	}
	if err := install(root, pages); err != nil {
		return fmt.Errorf("writing the pages to %s: %w", dir, err)
	}
	return nil
}

func install(root *os.Root, pages crawled) error {
	listed, err := root.ReadFile(manifest)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	earlier := map[string]bool{}
	for name := range strings.FieldsSeq(string(listed)) {
		earlier[name] = true
	}
	names := slices.Sorted(maps.Keys(pages))
	for _, name := range names {
		if _, err := root.Lstat(name); err == nil && !earlier[name] {
			return fmt.Errorf("%s is there already, and no export wrote it; move it away, or choose another folder", name)
		}
	}
	list := func(names []string) error {
		return root.WriteFile(manifest, []byte(strings.Join(names, "\n")+"\n"), 0o644)
	}
	// With both lists in it, the next export can tidy up after one that is cut short.
	if err := list(slices.AppendSeq(slices.Clone(names), maps.Keys(earlier))); err != nil {
		return err
	}
	for _, name := range names {
		delete(earlier, name)
		content, err := pages.content(name)
		if err != nil {
			return err
		}
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, content, 0o644)); err != nil {
			return err
		}
	}
	for name := range earlier {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// A folder that still holds something stays.
		for folder := path.Dir(name); folder != "." && root.Remove(folder) == nil; {
			folder = path.Dir(folder)
		}
	}
	return list(names)
}
