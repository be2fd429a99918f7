package web

import (
	"html/template"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

// markdown leaves out raw HTML, and links that would run a script.
var markdown = goldmark.New(goldmark.WithExtensions(extension.Table))

// firstHeading repeats the page's title.
var firstHeading = regexp.MustCompile(`\A\s*# .*\n`)

func statementHTML(statement string) (template.HTML, error) {
	var html strings.Builder
	err := markdown.Convert([]byte(firstHeading.ReplaceAllString(statement, "")), &html)
	return template.HTML(html.String()), err
}
