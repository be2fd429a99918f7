package sweep

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/report"
)

func TestASavedSweepReadsBackHoweverASpreadsheetSavesIt(t *testing.T) {
	right := timed(32, 1.5, 2.5, 3.5)
	right.samples, right.Size, right.TFLOPS = nil, "m=32,n=32", 0.25
	saved := Result{Series: []*Series{
		{Name: "=cmd()", Challenge: "gemm", Device: "a GPU", Timing: Measured, Points: []Point{
			right, {N: 64, Verdict: report.WrongAnswer, Note: "wrong; -1"},
		}},
		{Name: "@cub", Timing: SelfReported, Points: []Point{{N: 1, Verdict: Reported, Value: new(-2.0)}}},
	}}
	var file strings.Builder
	if err := saved.WriteCSV(&file); err != nil || !strings.Contains(file.String(), "\n'=cmd(),32,2.5,") {
		t.Fatalf("%v: %s", err, &file)
	}
	text := file.String()
	german := strings.NewReplacer(`"m=32,n=32"`, "m=32,n=32", "wrong;' -1", `"wrong;' -1"`, ",", ";", ".", ",").Replace(text)
	heading, rows, _ := strings.Cut(text, "\n")
	first, rest, _ := strings.Cut(rows, "\n")
	for _, variant := range []string{
		text, german, "sep=;\n" + german, "\ufeffResults\r\n\r\n" + strings.ReplaceAll(text, "\n", "\r\n") + ",,,\r\n",
		strings.ToUpper(heading) + "\n" + rest + heading + "\n" + first,
	} {
		if got, err := ReadCSV("a.csv", []byte(variant)); err != nil || !reflect.DeepEqual(got, saved.Series) {
			t.Errorf("%q gives %+v, %v", variant, got, err)
		}
	}
}

func TestABadCSVIsRefusedWithItsLine(t *testing.T) {
	const heading = "a title\nseries,n,time_us\n"
	long, wide := heading, heading
	for i := range MaxSizes + 1 {
		long, wide = long+fmt.Sprintf("a,%d,2\n", i+1), wide+fmt.Sprintf("a%d,1,2\n", i)
	}
	for content, want := range map[string]string{
		long:                     "a.csv:1003: the file passes the limit",
		wide:                     "a.csv:103: the file passes the limit",
		"1,2,3\n":                "no CSV of warpcup sweep",
		heading:                  "no rows",
		"name,n,time_us\na,1,2":  "a.csv:1: the heading lacks",
		heading + "a,1,fast":     `a.csv:3: time_us is "fast"`,
		heading + "a,1,2,5":      "a.csv:3: this row has 4 cells",
		heading + `a,"1,024",2`:  "a.csv:3: n is",
		heading + "a,1,0":        "a.csv:3: the row needs a time_us above zero",
		heading + "a,1,2\na,1,3": "a.csv:4: a has a row for n = 1 already",
	} {
		if _, err := ReadCSV("a.csv", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %v", content, err)
		}
	}
}

func TestAWrongPointIsNeverPlotted(t *testing.T) {
	const saved = "series,n,time_us,verdict\na,1,5,accepted\na,2,1,wrong_answer\na,3,7,accepted\nb,1,1,runtime_error"
	series, err := ReadCSV("a.csv", []byte(saved))
	chart, _ := (&Result{Series: series}).Chart(false)
	want := []plot.Series{
		{Name: "a (self-reported)", Points: []plot.Point{{X: 1, Y: 5, Low: 5, High: 5}, {X: 3, Y: 7, Low: 7, High: 7, AfterGap: true}}},
		{Name: "b (self-reported) (no result)"},
	}
	if got := chart.Panels[0].(plot.Lines).Series; err != nil || !reflect.DeepEqual(got, want) || !strings.Contains(chart.Note, "left out") {
		t.Errorf("got %+v, %v", got, err)
	}
}
