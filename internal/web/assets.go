package web

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"path"
	"sync"
)

// asset is a style sheet, a script or a picture. Its file's name holds its digest, so browsers may keep it for good.
type asset struct{ file, mediaType, text string }

// assets are by the names that templates use.
var assets = sync.OnceValue(func() map[string]asset {
	all := map[string]asset{}
	add := func(name, mediaType string, patterns ...string) {
		var text []byte
		for _, pattern := range patterns {
			sources, _ := fs.Glob(files, pattern)
			for _, source := range sources {
				part, _ := files.ReadFile(source)
				text = append(text, part...)
			}
		}
		all[name] = asset{stem(name) + "-" + digest(string(text)) + path.Ext(name), mediaType, string(text)}
	}
	add("site.css", "text/css", "styles/*")
	// The theme's script holds up the first paint, and the others wait for the page.
	add("theme.js", "text/javascript", "scripts/theme.js")
	add("site.js", "text/javascript", "scripts/times.js", "scripts/live.js", "scripts/submit.js", "scripts/fields.js")
	add("icon.svg", "image/svg+xml", "icon.svg")
	return all
})

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func serveAsset(v *visit) error {
	for _, a := range assets() {
		if a.file == v.r.PathValue("file") {
			v.w.Header().Set("Content-Type", a.mediaType+"; charset=utf-8")
			v.w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			_, _ = io.WriteString(v.w, a.text)
			return nil
		}
	}
	return errNoPage
}
