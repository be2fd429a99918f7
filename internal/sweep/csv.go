package sweep

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/plaintext"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// MaxSizes is how many one series may have.
	MaxSizes = 1000
	// MaxCSVBytes is the largest file that is read.
	MaxCSVBytes  = 8 << 20
	maxCSVSeries = 100
)

var columns = []string{
	"series", "n", "time_us", "value", "low", "high", "samples", "tflops", "gb_s", "verdict", "timing", "challenge", "size", "device", "note",
}

// WriteCSV writes a row for each point.
func (r *Result) WriteCSV(w io.Writer) error {
	number := func(x *float64) string {
		if x == nil {
			return ""
		}
		return strconv.FormatFloat(*x, 'g', 9, 64)
	}
	some := func(x float64) string {
		if x == 0 {
			return ""
		}
		return number(&x)
	}
	rows := [][]string{columns}
	for _, s := range r.Series {
		for _, p := range s.Points {
			var low, high *float64
			if p.Interval != nil {
				low, high = &p.Interval[0], &p.Interval[1]
			}
			rows = append(rows, []string{
				plaintext.Cell(s.Name), strconv.FormatInt(p.N, 10), number(p.TimeUS), number(p.Value), number(low), number(high),
				some(float64(p.Samples)), some(p.TFLOPS), some(p.GBs), plaintext.Cell(string(p.Verdict)), string(s.Timing),
				plaintext.Cell(s.Challenge), plaintext.Cell(p.Size), plaintext.Cell(s.Device), plaintext.Cell(p.Note),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// heading finds the line that names the columns, and what parts them, which a spreadsheet may have changed.
var heading = regexp.MustCompile(`(?im)^.*?\b(?:time_us|value)"? *([,;\t|]).*$|^.*?([,;\t|]) *"?(?:time_us|value)\b.*$`)

// ReadCSV returns the series of a file that WriteCSV wrote. It needs the columns series and n, and time_us or value.
func ReadCSV(file string, data []byte) (all []*Series, err error) {
	if len(data) > MaxCSVBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB for a sweep's CSV", file, MaxCSVBytes>>20)
	}
	text, _ := plaintext.Decode(data)
	at := heading.FindStringSubmatchIndex(text)
	if at == nil {
		return nil, fmt.Errorf("%s is no CSV of warpcup sweep: no line names the columns series, n and time_us", file)
	}
	// Blank lines in place of a title keep the numbers of the others.
	reader := csv.NewReader(strings.NewReader(strings.Repeat("\n", strings.Count(text[:at[0]], "\n")) + text[at[0]:]))
	reader.Comma, reader.FieldsPerRecord = rune(text[max(at[2], at[4])]), -1
	reader.TrimLeadingSpace = reader.Comma != '\t'
	r := row{decimalComma: reader.Comma != ','}
	for {
		if r.cells, err = reader.Read(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if all, err = r.addTo(all); err != nil {
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("%s:%d: %w", file, line, err)
		}
	}
	if all == nil {
		return nil, fmt.Errorf("%s has no rows", file)
	}
	for _, s := range all {
		slices.SortFunc(s.Points, func(a, b Point) int { return cmp.Compare(a.N, b.N) })
	}
	return all, nil
}

// row is the line being read, with the first mistake in it.
type row struct {
	names, cells []string
	decimalComma bool
	err          error
}

func (r *row) text(column string) string {
	if i := slices.Index(r.names, column); i >= 0 && i < len(r.cells) {
		return strings.ReplaceAll(strings.TrimPrefix(strings.TrimSpace(r.cells[i]), "'"), ";'", ";")
	}
	return ""
}

// number returns nil for an empty cell.
func (r *row) number(column string) *float64 {
	text := r.text(column)
	if r.decimalComma {
		text = strings.Replace(text, ",", ".", 1)
	}
	value, err := strconv.ParseFloat(text, 64)
	if text == "" {
		return nil
	} else if err != nil || math.IsNaN(value) || math.Abs(value) > 1e30 {
		r.err = cmp.Or(r.err, fmt.Errorf("%s is %.40q, which is not a number such as 1234.5", column, r.text(column)))
	}
	return &value
}

func (r *row) addTo(all []*Series) ([]*Series, error) {
	var names []string
	for _, cell := range r.cells {
		names = append(names, strings.ToLower(strings.TrimSpace(cell)))
	}
	switch {
	// Files that were joined repeat their heading.
	case r.names == nil || slices.Equal(names, r.names):
		if r.names = names; !slices.Contains(names, "series") || !slices.Contains(names, "n") {
			return nil, errors.New("the heading lacks the column series or n")
		}
		return all, nil
	case strings.Join(names, "") == "":
		return all, nil
	case len(names) > len(r.names) && strings.Join(names[len(r.names):], "") != "":
		return nil, fmt.Errorf("this row has %d cells, and the heading %d", len(names), len(r.names))
	}
	s := &Series{Name: r.text("series"), Challenge: r.text("challenge"), Device: r.text("device")}
	s.Timing = Timing(cmp.Or(strings.ToLower(r.text("timing")), string(SelfReported)))
	p := r.point()
	if i := slices.IndexFunc(all, func(o *Series) bool {
		return o.Name == s.Name && o.Timing == s.Timing && o.Device == s.Device && o.Challenge == s.Challenge
	}); i >= 0 {
		s = all[i]
	} else {
		all = append(all, s)
	}
	switch {
	case r.err != nil:
		return nil, r.err
	case len(all) > maxCSVSeries || len(s.Points) == MaxSizes:
		return nil, fmt.Errorf("the file passes the limit of %d series, with %d sizes each", maxCSVSeries, MaxSizes)
	case !slices.Contains([]Timing{Measured, Modelled, SelfReported}, s.Timing):
		return nil, fmt.Errorf("timing is %.40q, and must be %s, %s or %s", s.Timing, Measured, Modelled, SelfReported)
	case slices.ContainsFunc(s.Points, func(other Point) bool { return other.N == p.N }):
		return nil, fmt.Errorf("%s has a row for n = %d already; give the two series different names", s.Name, p.N)
	}
	s.Points = append(s.Points, p)
	return all, nil
}

func (r *row) point() Point {
	orZero := func(column string) float64 { return *cmp.Or(r.number(column), new(0.0)) }
	n := orZero("n")
	p := Point{N: int64(n), Size: r.text("size"), Note: r.text("note")}
	if p.N < 1 || float64(p.N) != n {
		r.err = cmp.Or(r.err, fmt.Errorf("n is %.40q, and must be a whole number from 1 on", r.text("n")))
	}
	// A point that is wrong has no figure, whatever a cell says.
	p.Verdict = cmp.Or(report.Verdict(strings.ToLower(r.text("verdict"))), Reported)
	if p.Verdict != report.Accepted && p.Verdict != Reported {
		return p
	}
	p.TimeUS, p.Value = r.number("time_us"), r.number("value")
	p.Samples, p.TFLOPS, p.GBs = int(orZero("samples")), orZero("tflops"), orZero("gb_s")
	if p.figure() == nil || p.TimeUS != nil && *p.TimeUS <= 0 {
		r.err = cmp.Or(r.err, errors.New("the row needs a time_us above zero, or a value"))
		return p
	}
	if low, high := r.number("low"), r.number("high"); low != nil && high != nil {
		if p.Interval = &[2]float64{*low, *high}; *low > *p.figure() || *p.figure() > *high {
			r.err = cmp.Or(r.err, errors.New("the figure does not lie from low to high"))
		}
	}
	return p
}
