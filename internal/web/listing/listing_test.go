package listing_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/web/listing"
)

var span = regexp.MustCompile(`<span class="\w+">|</span>`)

func TestAnyTextComesBackLineForLineAndNeverAsMarkup(t *testing.T) {
	pieces := []string{"\n", "\r", " ", "/*", "*/", "//", `"`, "'", `\`, "<script>", "&amp;", "#include", "int", "f(", "1e+", ".", "%r1", "é"}
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "source"), "")
		language := rapid.SampledFrom([]entry.Language{entry.CUDA, entry.PTX, ""}).Draw(t, "language")
		var lines []string
		for _, line := range listing.New(source, language).Lines {
			text := span.ReplaceAllString(string(line.Code), "")
			if strings.ContainsAny(text, `<>"`) {
				t.Fatalf("markup got through: %s", line.Code)
			}
			lines = append(lines, html.UnescapeString(text))
		}
		if got := strings.Join(lines, "\n"); got != strings.TrimSuffix(source, "\n") {
			t.Fatalf("%q came back as %q", source, got)
		}
	})
}

func TestTokensHaveTheirClasses(t *testing.T) {
	for _, c := range []struct {
		language     entry.Language
		source, want string
	}{
		{entry.CUDA, "__global__ void f(float4* a)", `<span class="k">__global__</span> <span class="kt">void</span> <span class="nf">f</span>`},
		{entry.CUDA, "x = threadIdx.x * 1.5f;", `<span class="nb">threadIdx</span>.x * <span class="m">1.5f</span>`},
		{entry.CUDA, "/* one\nint */ integer", `<span class="c">int */</span> integer`},
		{entry.PTX, "ld.global.f32 %f1, [a];", `<span class="nf">ld.global.f32</span> <span class="nb">%f1</span>`},
	} {
		lines := listing.New(c.source, c.language).Lines
		if got := string(lines[len(lines)-1].Code); !strings.Contains(got, c.want) {
			t.Errorf("%q became %s; want %s in it", c.source, got, c.want)
		}
	}
}

func TestALongFileShowsItsStartAndTheLinesOfItsFindings(t *testing.T) {
	source := strings.Repeat("sum += a[i] * b[i];\n", 50_000)
	l := listing.New(source, entry.CUDA,
		report.Warningf(report.KindPerformance, 40_000, "slow"), report.Errorf(report.KindRace, 40_000, "race"),
		report.Errorf(report.KindMismatch, 0, "nowhere"), report.Errorf(report.KindCompile, 60_000, "past the end"))
	if len(l.Lines) != 1509 || !l.Partial || l.Total != 50_000 || l.Rest != 9996 || l.Shows(0) || l.Shows(60_000) {
		t.Fatalf("%d of %d lines are shown, with %d after them", len(l.Lines), l.Total, l.Rest)
	}
	if first := l.Lines[1500]; first.Number != 39_996 || first.Skipped != 38_495 {
		t.Errorf("the excerpt starts with %+v", first)
	}
	if line := l.Lines[1504]; len(line.Findings) != 2 || line.Severity() != report.Error {
		t.Errorf("the findings' line is %+v", line)
	}
}

func TestAnEndlessLineIsClipped(t *testing.T) {
	l := listing.New("a"+strings.Repeat("é", 1<<19), entry.CUDA)
	if code := string(l.Lines[0].Code); !l.Partial || len(code) > 600 || !strings.HasSuffix(code, "é …") {
		t.Errorf("the line became %q", code)
	}
}
