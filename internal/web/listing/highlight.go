package listing

import (
	"embed"
	"html/template"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"github.com/warpcup/warpcup/internal/entry"
)

// Chroma has no lexer for either language, and importing its own would slow the start of every child process.
//
//go:embed *.xml
var grammars embed.FS

var lexers = sync.OnceValue(func() map[entry.Language]chroma.Lexer {
	return map[entry.Language]chroma.Lexer{
		entry.CUDA: chroma.Coalesce(chroma.MustNewXMLLexer(grammars, "cuda.xml")),
		entry.PTX:  chroma.Coalesce(chroma.MustNewXMLLexer(grammars, "ptx.xml")),
	}
})

// highlight returns each line as escaped text in spans of chroma's classes. Other languages stay plain.
func highlight(lines []string, language entry.Language) []template.HTML {
	text := strings.Join(lines, "\n")
	tokens := []chroma.Token{{Type: chroma.Text, Value: text}}
	if lexer := lexers()[language]; lexer != nil {
		if found, err := chroma.Tokenise(lexer, &chroma.TokeniseOptions{State: "root"}, text); err == nil {
			tokens = found
		}
	}
	marked := make([]template.HTML, len(lines))
	for i, line := range chroma.SplitTokensIntoLines(tokens) {
		var html strings.Builder
		for _, token := range line {
			value := template.HTMLEscapeString(strings.TrimSuffix(token.Value, "\n"))
			if class := chroma.StandardTypes[token.Type]; class != "" && value != "" {
				value = `<span class="` + class + `">` + value + "</span>"
			}
			html.WriteString(value)
		}
		marked[i] = template.HTML(html.String())
	}
	return marked
}
