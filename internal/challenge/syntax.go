package challenge

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/warpcup/warpcup/internal/plaintext"
)

// maxItems is above what any valid manifest has. Checking one takes the square of their number.
const maxItems = 1000

// checkSyntax returns the one mistake that keeps a manifest from being read at all, or nil.
func checkSyntax(text string) Mistakes {
	var parser unstable.Parser
	items := 0
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		if items += itemsIn(parser.Expression()); items > maxItems {
			return Mistakes{{File: ManifestFile, Message: fmt.Sprintf("it has more keys and values than the limit of %d", maxItems)}}
		}
	}
	syntax, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal([]byte(text), &struct{}{}))
	if !ok {
		return nil
	}
	line, column := syntax.Position()
	reason := strings.TrimPrefix(syntax.Error(), "toml: ")
	// The library would name only the first byte of such a quote.
	if rest := textFrom(text, line, column); strings.IndexAny(rest, plaintext.TypographicQuotes) == 0 {
		reason = fmt.Sprintf(`%.1s is a typographic quote; replace each with a straight "`, rest)
	}
	return Mistakes{{ManifestFile, line, "this is not TOML: " + reason}}
}

// itemsIn counts the keys, values and tables that a node is made of.
func itemsIn(node *unstable.Node) (items int) {
	if node.Kind != unstable.KeyValue {
		items++
	}
	for children := node.Children(); children.Next(); {
		items += itemsIn(children.Node())
	}
	return items
}

// textFrom returns the rest of a line from a byte on. Both count from 1.
func textFrom(text string, line, column int) string {
	if lines := strings.Split(text, "\n"); line <= len(lines) && column <= len(lines[line-1]) {
		return lines[line-1][column-1:]
	}
	return ""
}
