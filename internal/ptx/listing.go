package ptx

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// longestLine is as much of an initialiser as anyone reads.
const longestLine = 2 << 10

var (
	fileLine = regexp.MustCompile(`^\s*\.file\s+(\d+)\s+"(.*)"`)
	// An assert in a header keeps the header's path as a string, whose first byte is a slash.
	pathString = regexp.MustCompile(`\$str[$\d]*\[\d+\] = \{47,`)
)

// Listing returns a compiler's PTX for strangers to read, in at most limit bytes: with no debug section, no
// folder of this machine and no long initialiser. The file that was compiled as compiledAs is shown as shownAs.
func Listing(code, compiledAs, shownAs string, limit int) string {
	const cut = "// The rest is left out, since a listing holds at most %d bytes.\n"
	note := fmt.Sprintf(cut, limit)
	var listing strings.Builder
	inSection := false
	for line := range strings.Lines(code) {
		switch bare := strings.TrimSpace(line); {
		case inSection, strings.HasPrefix(bare, ".section"):
			inSection = !strings.HasSuffix(bare, "}")
			continue
		case strings.HasPrefix(bare, ".file"):
			line = withoutFolder(bare, compiledAs, shownAs)
		case strings.Contains(line, " = {") && (len(line) > longestLine || pathString.MatchString(line)):
			declaration, _, _ := strings.Cut(line, " = {")
			line = declaration + "; // The initial value is left out.\n"
		}
		line = strings.ToValidUTF8(strings.ReplaceAll(line, "\x00", ""), "?")
		if listing.Len()+len(line)+len(note) > limit {
			return listing.String() + note
		}
		listing.WriteString(line)
	}
	return listing.String()
}

func withoutFolder(line, compiledAs, shownAs string) string {
	match := fileLine.FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	name := path.Base(match[2])
	if name == compiledAs {
		name = shownAs
	}
	return fmt.Sprintf("\t.file\t%s %q\n", match[1], name)
}
