package plot

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func saved(t *testing.T, name string, panels ...Panel) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := (Chart{Title: "a <b> & \x1b日本", Panels: panels}).Save(path); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	return data
}

func textsOf(t *testing.T, panels ...Panel) []string {
	t.Helper()
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(saved(t, "a.svg", panels...), &svg); err != nil {
		t.Fatal(err)
	}
	return svg.Texts
}

var sizes = Lines{
	X: Axis{Label: "size", Log: true, Steps: true}, Y: Axis{Time: true, Log: true},
	Series: []Series{
		{Name: "</text><script>", Points: []Point{{X: 1 << 10, Y: 8, Low: 7, High: 9}, {X: 1 << 20, Y: 2e6}}}, {Name: "empty"},
	},
}

func TestTheExtensionChoosesTheFormat(t *testing.T) {
	if picture, err := png.Decode(bytes.NewReader(saved(t, "a.png", sizes))); err != nil || picture.Bounds().Dx() < 1000 {
		t.Errorf("the PNG is no picture of a useful size: %v", err)
	}
	if !bytes.HasPrefix(saved(t, "a.PDF", sizes, sizes), []byte("%PDF-")) {
		t.Error("the PDF is none")
	}
	if err := CheckName("a.jpg"); err == nil || !strings.Contains(err.Error(), ".pdf, .png or .svg") {
		t.Errorf("a JPEG gives %v", err)
	}
}

func TestAChartHasUnitsAndALegendAndKeepsTextAsText(t *testing.T) {
	texts := textsOf(t, sizes)
	for _, want := range []string{"a <b> &  日本", "</text><script>", "empty", "2^10", "2^20", "10 µs", "1 ms", "1 s"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
}

func TestEachPanelTakesASinglePoint(t *testing.T) {
	for want, panel := range map[string]Panel{
		"0":      Lines{X: Axis{Steps: true}, Series: []Series{{Points: []Point{{X: 0, Y: 0}}}}},
		"5":      Lines{X: Axis{Log: true, Steps: true}, Y: Axis{Log: true}, Series: []Series{{Points: []Point{{X: 5, Y: 1e-9}}}}},
		"a note": Bars{Bars: []Bar{{Name: "one", Value: -3, Note: "a note"}}},
		"a lane": Lanes{Axis: Axis{Time: true}, Names: []string{"a lane"}, Spans: []Span{{}}},
	} {
		if texts := textsOf(t, panel); !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
}
