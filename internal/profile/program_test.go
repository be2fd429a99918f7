package profile_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/profile"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/timeline"
)

func analyse(t *testing.T, keep func(line string) bool) *profile.Program {
	t.Helper()
	text, err := os.ReadFile("testdata/timeline.jsonl")
	var kept strings.Builder
	for line := range strings.Lines(string(text)) {
		if keep(line) {
			kept.WriteString(line)
		}
	}
	read, unread := timeline.Read(strings.NewReader(kept.String() + `{"kind":"kern`))
	if err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	return profile.Analyse(read, report.Device{Kind: report.GPU, Name: "a GPU"}, 0)
}

func all(string) bool { return true }

func TestTheFourQuestionsAreAnswered(t *testing.T) {
	for i, want := range []string{
		"slow<2>, with 700.0 µs in 2 launches: 87.5 % of the time of all 2 kernels.",
		"To the GPU, 200.0 µs for 2.0 MiB in 2 copies, at 10.5 GB/s.\n" +
			"To the host, 50.00 µs for 1.0 KiB in 1 copy, at 0.0205 GB/s; 1 with pageable",
		"For 1.050 ms, or 52.5 % of the 2.000 ms from its first work to its last, in 2 gaps. The longest:\n" +
			"1.000 ms at 800.0 µs, between slow<2> and quick, while the host is in cudaMalloc.\n" +
			"50.00 µs at 1.900 ms, between quick and copy to the host, while the host runs its own code",
		"Yes, for 100.0 µs: a kernel runs during 40.0 % of the time in which a transfer does.",
	} {
		if got := analyse(t, all).Answers[i]; !strings.HasPrefix(got.Answer, want) {
			t.Errorf("%s\n%s", got.Question, got.Answer)
		}
	}
}

func TestCopiesThatDoNotOverlapAreToldWhy(t *testing.T) {
	for left, want := range map[string]string{
		`"stream":1`: "all the work is in one stream", `"stream":14`: "apart from some in the default stream",
		`"upload"`: "pageable memory holds the host up", `"kernel"`: "takes both", `{`: "takes both",
	} {
		if got := analyse(t, func(line string) bool { return !strings.Contains(line, left) }).Answers[3].Answer; !strings.Contains(got, want) {
			t.Errorf("without %s: %s", left, got)
		}
	}
}

func TestAnEventsTimeStandsBesideTheWorkOfItsStream(t *testing.T) {
	want := []profile.Timing{
		{Count: 1, Work: "2 × copy to the GPU, 2 × slow<2>", EventsUS: 820, KernelsUS: 700, CopiesUS: 200},
		{Count: 1, Work: "copy to the GPU, slow<2>", EventsUS: 410, KernelsUS: 300, CopiesUS: 100},
		{Count: 2, Work: "quick", EventsUS: 106, KernelsUS: 100},
	}
	if got := analyse(t, all).Timings; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestTheSketchHasARowForEachStream(t *testing.T) {
	names, rows := analyse(t, all).Sketch(20)
	want := []string{"..................#<", ">###................", ".>..####............"}
	if !reflect.DeepEqual(rows, want) || strings.Join(names, ",") != "default stream,stream 1,stream 2" {
		t.Errorf("got %q, %q", names, rows)
	}
}

func TestNoSpanOfATraceLiesBeforeZeroOrAcrossAnother(t *testing.T) {
	var file bytes.Buffer
	var trace struct {
		TraceEvents []struct {
			Ph, Name string
			Tid      int
			Ts, Dur  float64
		}
	}
	if err := analyse(t, all).WriteTrace(&file); err != nil || json.Unmarshal(file.Bytes(), &trace) != nil {
		t.Fatal(err, &file)
	}
	free, spans := map[int]float64{}, 0
	for _, e := range trace.TraceEvents {
		if e.Ph != "X" {
			continue
		}
		if spans++; e.Ts < free[e.Tid] || e.Name == "" {
			t.Errorf("%+v starts before %g", e, free[e.Tid])
		}
		free[e.Tid] = e.Ts + e.Dur
	}
	if spans != 9 {
		t.Errorf("the trace has %d spans", spans)
	}
}
