package report_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
)

func TestTimesKeepFourDigitsAcrossUnits(t *testing.T) {
	for us, want := range map[float64]string{
		3.1: "3.100 µs", 99.996: "100.0 µs", 246.54: "246.5 µs", 999.96: "1.000 ms", 2290: "2.290 ms", 4.5e6: "4.500 s", 2e10: "20000 s",
	} {
		if got := report.FormatTime(us, false); got != want {
			t.Errorf("%g is %s, want %s", us, got, want)
		}
	}
}

func TestMeasuredFactsCarryIntervalAndBaseline(t *testing.T) {
	us := 250.0
	r := report.New("matmul.cu", report.Device{Kind: report.GPU, Name: "H100"})
	r.TimeUS, r.IntervalUS, r.Samples, r.TFLOPS = &us, &[2]float64{249.5, 250.5}, 15, 8.59
	r.Baseline = &report.Baseline{Name: "cuBLAS", TimeUS: 62.5, Share: 0.25}
	want := "[{Time 250.0 µs ± 0.20 %, median of 15} {Rate 8.59 TFLOP/s} {Baseline 25.0 % of cuBLAS (62.50 µs)} {Device H100}]"
	if got := fmt.Sprint(r.Facts()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestModelledFactsAreLabelled(t *testing.T) {
	us := 250.0
	r := report.New("matmul.cu", report.Device{Kind: report.CPU})
	r.TimeUS, r.TFLOPS = &us, 8.59
	if got, want := fmt.Sprint(r.Facts()), "[{Time 250.0 µs (modelled)} {Rate 8.59 TFLOP/s (modelled)}]"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAKeptTimeIsSaidInWordsAndInJSON(t *testing.T) {
	r := report.New("matmul.cu", report.Device{Kind: report.GPU})
	r.TimeUS, r.TFLOPS, r.TimeKept = new(250.0), 8.59, true
	want := "[{Time 250.0 µs} {Rate 8.59 TFLOP/s} {Timing kept from an earlier submission of the same machine code}]"
	if got := fmt.Sprint(r.Facts()); got != want {
		t.Errorf("got %s", got)
	}
	if text, err := json.Marshal(r); err != nil || !strings.Contains(string(text), `"time_kept":true`) {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestCaptureKeepsTheStartAsText(t *testing.T) {
	capture := report.NewCapture(4)
	fmt.Fprint(capture, "a\x00b")
	fmt.Fprint(capture, "µ"+strings.Repeat("x", 99))
	if got, want := capture.String(), "ab\uFFFD\n[100 more bytes are past the limit of 4]\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAChallengeWithNoOperationsHasARateInBytes(t *testing.T) {
	r := report.New("transpose.cu", report.Device{Kind: report.CPU})
	r.TimeUS, r.GBs = new(50.0), 2684.35
	if got, want := fmt.Sprint(r.Facts()), "[{Time 50.00 µs (modelled)} {Rate 2680 GB/s (modelled)}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestResourcesTakeOneLine(t *testing.T) {
	tiled, spilt := report.Resources{Registers: 32, SharedBytes: 8192}, report.Resources{Registers: 255, LocalBytes: 40}
	for want, kernels := range map[string][]report.Resources{
		"32 registers, 8192 static shared bytes, 0 local bytes":                        {tiled},
		"0 static shared bytes, 16 local bytes":                                        {{LocalBytes: 16}},
		"at most 255 registers, 8192 static shared bytes, 40 local bytes in 2 kernels": {tiled, spilt},
	} {
		r := report.Report{Resources: kernels}
		if got := fmt.Sprint(r.Facts()); got != "[{Resources "+want+"}]" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
