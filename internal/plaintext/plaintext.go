// Package plaintext reads a text file as people save it, and keeps text plain in a spreadsheet.
package plaintext

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// TypographicQuotes are what word processors and phones put in place of " and '.
const TypographicQuotes = "“”„‘’‚«»"

// even evens out line ends, and what no compiler takes and no editor shows:
// the hard and zero-width spaces of a web page, a second byte-order mark, DOS's end of file.
var even = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u200b", "", "\ufeff", "", "\x1a", "")

// Decode returns UTF-8, or UTF-16 with a byte-order mark, as UTF-8 with LF line ends. It reports whether the data is text.
func Decode(data []byte) (string, bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil || bytes.ContainsFunc(text, func(r rune) bool { return r < '\a' }) {
		return "", false
	}
	return even.Replace(string(text)), true
}

// Cell keeps a spreadsheet from taking text for a formula or a number, also one that splits at semicolons.
func Cell(text string) string {
	parts := strings.Split(strings.Join(strings.Fields(text), " "), ";")
	for i, part := range parts {
		_, err := strconv.ParseFloat(part, 64)
		if start := strings.TrimLeft(part, ` "`); err == nil || strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
