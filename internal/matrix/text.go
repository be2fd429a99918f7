package matrix

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plaintext"
)

var (
	// bare drops what spreadsheets and array printers put around numbers.
	bare = strings.NewReplacer(`"`, "", "'", "", "[", " ", "]", " ", "{", " ", "}", " ", "\u2212", "-")
	// stated is a line of dimensions such as "3x4".
	stated = regexp.MustCompile(`^[1-9]\d*(\s*[xX×]\s*[1-9]\d*)+$`)
	// spaced shows that blanks part the numbers of a line, so that its commas are decimal.
	spaced = regexp.MustCompile(`\d[ \t]+[-+.\d]`)
	// quotedComma is a decimal comma or a thousands separator, and nothing says which.
	quotedComma   = regexp.MustCompile(`(?:^|,)\s*("[-+]?\d+(?:,\d+)+(?:\.\d+)?")`)
	likeThousands = regexp.MustCompile(`^\s*[-+]?[1-9]\d{0,2},\d{3}\s*$`)
	// failedCell is what a spreadsheet saves for a formula that failed, which only looks like a comment.
	failedCell = regexp.MustCompile(`^[^#]*(#(?:[\p{Lu}/0]+[!?]|N/?[ADV]))\s*(?:$|[-,;"#\d])`)
)

// cellsOf parts a line by semicolons, blanks or commas, whichever comes first in that order. Only the last are never decimal.
func cellsOf(line string) (cells []string, decimalComma bool) {
	line = strings.Trim(bare.Replace(line), " \r")
	switch trimmed := strings.TrimRight(line, " \t,;"); {
	case stated.MatchString(trimmed):
		return digits.FindAllString(trimmed, -1), false
	case strings.Contains(trimmed, ";"):
		return strings.Split(trimmed, ";"), true
	case strings.Contains(strings.TrimSpace(trimmed), "\t\t") && !strings.Contains(trimmed, " "):
		return strings.Split(strings.TrimSpace(trimmed), "\t"), true
	case !strings.Contains(trimmed, ",") || spaced.MatchString(trimmed):
		return strings.Fields(trimmed), true
	default:
		return strings.Split(trimmed, ","), false
	}
}

func parseCell(cell string, decimalComma bool) (float64, error) {
	if cell = strings.TrimSpace(cell); decimalComma {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	value, err := strconv.ParseFloat(cell, 64)
	if math.IsInf(value, 0) {
		return value, nil
	}
	return value, err
}

// numbersOf returns all of a text's numbers, and fills the rows in. It passes over comments, and over headings with no number.
func (m *Matrix) numbersOf(text string) (numbers []float64, err error) {
	var line, commaLine, pointLine, wordLine int
	allLikeThousands := true
	for content := range strings.SplitSeq(text, "\n") {
		line++
		if strings.Contains(content, "#") && failedCell.MatchString(content) {
			return nil, m.errorAt(line, "%.40s is a spreadsheet's error; mend that cell", failedCell.FindStringSubmatch(content)[1])
		}
		content, _, _ = strings.Cut(content, "#")
		cells, decimalComma := cellsOf(content)
		isNumber := func(cell string) bool { _, err := parseCell(cell, decimalComma); return err == nil }
		if len(cells) == 0 || numbers == nil && !slices.ContainsFunc(cells, isNumber) {
			if len(cells) == 1 {
				wordLine = line
			}
			continue
		}
		if !decimalComma && strings.Contains(content, `"`) && quotedComma.MatchString(content) {
			return nil, m.errorAt(line, "the comma in %s may be decimal or part thousands; write numbers as 1234.5",
				quotedComma.FindStringSubmatch(content)[1])
		}
		if numbers == nil {
			m.stated = stated.MatchString(strings.Trim(content, " \t\r,;"))
		}
		m.rows = append(m.rows, row{line, len(numbers), len(cells)})
		for i, cell := range cells {
			value, err := parseCell(cell, decimalComma)
			if err != nil && strings.TrimSpace(cell) == "" {
				return nil, m.errorAt(line, "cell %d is empty; fill it, and save no row labels (pandas: index=False, header=False)", i+1)
			} else if err != nil {
				return nil, m.errorAt(line, "%.40q is not a number such as -1234.5; keep only numbers, or start the line with #", cell)
			}
			if numbers = append(numbers, value); strings.Contains(cell, ",") {
				commaLine, allLikeThousands = line, allLikeThousands && likeThousands.MatchString(cell)
			} else if strings.Contains(cell, ".") {
				pointLine = line
			}
		}
		if commaLine > 0 && pointLine > 0 {
			return nil, m.errorAt(line, "line %d has a comma in a number and line %d a point, so one may part thousands; "+
				"write numbers as 1234.5", commaLine, pointLine)
		}
	}
	if numbers == nil {
		return nil, m.errorAt(0, "it has no numbers")
	}
	if wordLine > 0 && m.rows[0].count == 1 {
		m.note(wordLine, "taken as a heading, since it is not a number")
	}
	if commaLine > 0 && allLikeThousands {
		m.note(commaLine, "commas are taken as decimal; if they part thousands, remove them")
	}
	return numbers, nil
}

// countNumbers is quick and takes no memory, where parsing takes many times a text's length. It may
// count two numbers as one, since a word's only comma can be decimal.
func countNumbers(data []byte) (count int64) {
	var words, cells int64
	var inWord, inCell, inComment bool
	for _, c := range data {
		switch {
		case c == '\n' || c == '\r':
			count, words, cells = count+numbersOfLine(words, cells), 0, 0
			inWord, inCell, inComment = false, false, false
		case inComment || c == '#':
			inComment = true
		case c == ' ' || c == '\t' || c == ';':
			inWord, inCell = false, false
		case c == ',':
			inCell = false
		case c >= '0' && c <= '9' && !inCell:
			if cells++; !inWord {
				words++
			}
			inWord, inCell = true, true
		}
	}
	return count + numbersOfLine(words, cells)
}

// numbersOfLine takes the commas for decimal unless there are more of them than words.
func numbersOfLine(words, cells int64) int64 {
	if cells > 2*words {
		return cells
	}
	return words
}

func (m *Matrix) readText(data []byte, extents int, maxBytes int64) error {
	// A line of dimensions has up to three numbers more.
	if most := maxBytes/m.Values.Type.Bytes() + 3; int64(len(data)) > 2*most && countNumbers(data) > most {
		return m.errorAt(0, "%s", tooLarge(maxBytes))
	}
	text, isText := plaintext.Decode(data)
	if !isText {
		return m.errorAt(0, "it is binary, not text; save it as text or CSV, or with numpy.save as .npy")
	}
	numbers, err := m.numbersOf(text)
	if err != nil {
		return err
	}
	return m.findShape(numbers, extents)
}

// formatText writes a vector as one column, and each number with the digits that give it back exactly.
func formatText(text []byte, separator byte, shape []int64, v challenge.Values) []byte {
	across, format, bits := 1, byte('g'), 8*int(max(v.Type.Bytes(), 4))
	if len(shape) > 1 {
		across = int(shape[len(shape)-1])
	}
	if v.Type == challenge.I32 {
		format, bits = 'f', 64
	}
	for i := range v.Len() {
		if text = strconv.AppendFloat(text, v.At(i), format, -1, bits); (i+1)%across == 0 {
			text = fmt.Appendln(text)
		} else {
			text = append(text, separator)
		}
	}
	return text
}
