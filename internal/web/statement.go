package web

import (
	"html/template"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/web/listing"
)

// markdown leaves out raw HTML, and links that would run a script. It aligns cells with no inline style.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(fences{}, 0))),
)

// firstHeading repeats the page's title.
var firstHeading = regexp.MustCompile(`\A\s*# .*\n`)

func statementHTML(statement string) (template.HTML, error) {
	var html strings.Builder
	err := markdown.Convert([]byte(firstHeading.ReplaceAllString(statement, "")), &html)
	return template.HTML(html.String()), err
}

// fences highlights a statement's blocks of code.
type fences struct{}

func (fences) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindFencedCodeBlock, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		language := entry.Language(node.(*ast.FencedCodeBlock).Language(source))
		if language == "c" || language == "cpp" {
			language = entry.CUDA
		}
		var code strings.Builder
		for _, line := range listing.New(string(node.Lines().Value(source)), language).Lines {
			code.WriteString(string(line.Code) + "\n")
		}
		_, err := w.WriteString("<pre><code>" + code.String() + "</code></pre>\n")
		return ast.WalkContinue, err
	})
}
