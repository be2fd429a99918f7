package matrix

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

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
	quotedComma = regexp.MustCompile(`(?:^|,)\s*("[-+]?\d+(?:,\d+)+(?:\.\d+)?")`)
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
func (m *Matrix) numbersOf(text string, most int64) (numbers []float64, err error) {
	var line, commaLine, pointLine int
	for content := range strings.SplitSeq(text, "\n") {
		line++
		if strings.Contains(content, "#") && failedCell.MatchString(content) {
			return nil, m.errorAt(line, "%.40s is a spreadsheet's error; mend that cell", failedCell.FindStringSubmatch(content)[1])
		}
		content, _, _ = strings.Cut(content, "#")
		cells, decimalComma := cellsOf(content)
		isNumber := func(cell string) bool { _, err := parseCell(cell, decimalComma); return err == nil }
		if len(cells) == 0 || numbers == nil && !slices.ContainsFunc(cells, isNumber) {
			continue
		}
		if !decimalComma && strings.Contains(content, `"`) && quotedComma.MatchString(content) {
			return nil, m.errorAt(line, "the comma in %s may be decimal or part thousands; write numbers as 1234.5",
				quotedComma.FindStringSubmatch(content)[1])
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
				commaLine = line
			} else if strings.Contains(cell, ".") {
				pointLine = line
			}
		}
		switch {
		case commaLine > 0 && pointLine > 0:
			return nil, m.errorAt(line, "line %d has a comma in a number and line %d a point, so one may part thousands; "+
				"write numbers as 1234.5", commaLine, pointLine)
		case int64(len(numbers)) > most+3:
			return nil, m.errorAt(line, "%s", tooLarge(most*m.Values.Type.Bytes()))
		}
	}
	if numbers == nil {
		return nil, m.errorAt(0, "it has no numbers")
	}
	return numbers, nil
}

func (m *Matrix) readText(data []byte, extents int, maxBytes int64) error {
	text, isText := plaintext.Decode(data)
	if !isText {
		return m.errorAt(0, "it is binary, not text; save it as text or CSV, or with numpy.save as .npy")
	}
	numbers, err := m.numbersOf(text, maxBytes/m.Values.Type.Bytes())
	if err == nil {
		numbers, err = m.findShape(numbers, extents)
	}
	if err != nil {
		return err
	}
	m.Values = m.Values.Type.Make(int64(len(numbers)))
	for i, value := range numbers {
		if err := m.store(i, value); err != nil {
			return err
		}
	}
	return nil
}

// dimensionsIn returns what a first line would mean as dimensions, or nil. One number stands for a square.
func dimensionsIn(first []float64, extents int) (shape []int64) {
	if len(first) > max(extents, 2) {
		return nil
	}
	for _, n := range first {
		if n < 1 || n > math.MaxInt32 || n != math.Trunc(n) {
			return nil
		}
		shape = append(shape, int64(n))
	}
	if len(shape) == 1 && extents == 2 {
		return append(shape, shape[0])
	}
	return shape
}

// findShape returns the numbers without a line of dimensions. The first line is one if the rest bear it out, or are laid out otherwise.
func (m *Matrix) findShape(numbers []float64, extents int) ([]float64, error) {
	first, rest := m.rows[0], m.rows[1:]
	m.shapeLine = first.line
	shape := dimensionsIn(numbers[:first.count], extents)
	unlike := func(count int) int { return slices.IndexFunc(rest, func(r row) bool { return r.count != count }) }
	switch fits := shape != nil && challenge.Elements(shape) == int64(len(numbers)-first.count); {
	case fits && unlike(first.count) < 0:
		m.Note = m.errorAt(first.line, "taken as the dimensions %s; if it is data, put a line of dimensions above it", dimensions(shape)).Error()
	case fits || shape != nil && standsApart(first, rest, int(shape[len(shape)-1])):
	default:
		if i := unlike(first.count); i >= 0 {
			return nil, m.errorAt(rest[i].line, "this row has %s, and the one on line %d has %d", values(rest[i].count), first.line, first.count)
		}
		m.Shape, m.Note = []int64{int64(len(m.rows)), int64(first.count)}, m.doubtAbout(numbers, shape != nil)
		return numbers, nil
	}

	m.Shape, m.rows, numbers = shape, rest, numbers[first.count:]
	for i := range rest {
		rest[i].first -= first.count
	}
	// Values that are not in rows may stand any number to a line, the last being shorter.
	across := int(shape[len(shape)-1])
	inRows := len(rest) == int(shape[0]) || slices.ContainsFunc(rest[:len(rest)-1], func(r row) bool { return r.count == across })
	if len(shape) == 1 || !inRows {
		across = rest[0].count
	}
	complete := challenge.Elements(shape) == int64(len(numbers))
	if i := unlike(across); i >= 0 && (i < len(rest)-1 || !complete) {
		return nil, m.errorAt(rest[i].line, "this row has %s where %d are expected; line %d gives the dimensions %s",
			values(rest[i].count), across, first.line, dimensions(shape))
	}
	if !complete {
		return nil, m.errorAt(first.line, "the dimensions %s call for %s, and there are %d, on %s",
			dimensions(shape), values(int(challenge.Elements(shape))), len(numbers), english.Plural(len(rest), "line", ""))
	}
	return numbers, nil
}

// standsApart reports whether a first line is unlike the rest, which start with a row of its stated width or have none of its own.
func standsApart(first row, rest []row, width int) bool {
	alike := func(r row) bool { return r.count == first.count }
	return len(rest) > 0 && !alike(rest[0]) && (rest[0].count == width || !slices.ContainsFunc(rest, alike))
}

// doubtAbout returns a note if the first row, which is taken as data, is unlike the others.
func (m *Matrix) doubtAbout(numbers []float64, likeDimensions bool) string {
	first := m.rows[0]
	counts := first.count > 1
	for i, n := range numbers[:first.count] {
		counts = counts && n == float64(i)
	}
	if !likeDimensions && !counts || !slices.ContainsFunc(numbers, func(n float64) bool { return n != math.Trunc(n) }) {
		return ""
	}
	return m.errorAt(first.line, "taken as data; if it is a heading, remove it, and if it gives dimensions, they do not fit the rest").Error()
}

func values(count int) string { return english.Plural(count, "value", "") }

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
