package web

import (
	"embed"
	"fmt"
	"hash/crc32"
	"html/template"
	"io/fs"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/web/chart"
	"github.com/warpcup/warpcup/internal/web/listing"
)

//go:embed templates styles scripts icon.svg
var files embed.FS

// templates gives each page its own copy of the layout and the parts.
var templates = sync.OnceValue(func() map[string]*template.Template {
	layout := template.Must(template.New("layout.html").Funcs(functions()).ParseFS(files, "templates/layout.html", "templates/parts/*"))
	pages, _ := fs.Glob(files, "templates/pages/*")
	byName := map[string]*template.Template{}
	for _, file := range pages {
		byName[stem(file)] = template.Must(template.Must(layout.Clone()).ParseFS(files, file))
	}
	return byName
})

func functions() template.FuncMap {
	return template.FuncMap{
		"asset":     func(name string) string { return "/static/" + assets()[name].file },
		"statement": statementHTML,
		"listing":   func(source string, language entry.Language) *listing.Listing { return listing.New(source, language) },
		"samples":   chart.NewSamples,
		"errorMap":  chart.NewErrorMap,
		"avatar":    avatarOf,
		"figure":    figureOf,
		"prizes":    byCategory[contest.Prize],
		"podiums":   byCategory[contest.Winner],

		"tieRule":     contest.TieRule,
		"overallRule": contest.OverallRule,
		"time":        report.FormatTime,
		"stem":        stem,
		"unbroken":    strings.NewReplacer(" = ", "\u00a0=\u00a0").Replace,
		"bytes":       func(n int64) string { return humanize.IBytes(uint64(n)) },
		"count": func(n int, noun string) string {
			return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
		},
		"words":   func(kind report.Kind) string { return strings.ReplaceAll(string(kind), "_", " ") },
		"instant": func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"percent": func(share float64) string { return fmt.Sprintf("%.1f %%", 100*share) },
		"width":   func(part, whole float64) chart.Place { return chart.Place(min(100, 100*part/whole)) },
	}
}

func stem(file string) string { return challenge.File{Path: file}.Stem() }

// avatar stands in for a user's picture.
type avatar struct {
	Initial string
	Hue     uint32
}

func avatarOf(name string) avatar {
	const hues = 4
	letters := strings.TrimLeftFunc(name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
	return avatar{fmt.Sprintf("%.1s", letters), crc32.ChecksumIEEE([]byte(name)) % hues}
}

// figure is a worded measure, split so that its unit and a remark such as "(modelled)" can be set smaller.
type figure struct{ Number, Unit, Remark string }

func figureOf(text string) figure {
	number, rest, _ := strings.Cut(text, " ")
	unit, remark, _ := strings.Cut(rest, " ")
	return figure{number, unit, remark}
}
