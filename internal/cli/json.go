package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
)

func addJSONFlag(flags *pflag.FlagSet, asJSON *bool) {
	flags.BoolVar(asJSON, "json", false, "print one JSON object")
}

// printJSON also escapes the control characters that JSON would let through.
func printJSON[T any](w io.Writer, value T) error {
	var text, escaped strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range text.String() {
		if r != '\n' && steersTerminal(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, escaped.String())
	return err
}

// mapped is never nil, which would print as null.
func mapped[Item, Object any](items []Item, object func(Item) Object) []Object {
	objects := make([]Object, len(items))
	for i, item := range items {
		objects[i] = object(item)
	}
	return objects
}

func nullIfZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// valueOf undoes nullIfZero.
func valueOf[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
