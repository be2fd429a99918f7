// Package timeline is what a whole program did and when, as either device records it: one JSON object to a line.
package timeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ianlancetaylor/demangle"
)

// Setting names the file to which a program appends its records.
const Setting = "WARPCUP_TIMELINE"

// MaxRecords is the most that is kept of one run.
const MaxRecords = 1 << 20

// Kind says what a record is of.
type Kind string

// The kinds. The first five are work of the GPU's, where Copy stays within it.
const (
	Kernel   Kind = "kernel"
	Upload   Kind = "upload"
	Download Kind = "download"
	Copy     Kind = "copy"
	Memset   Kind = "memset"
	// Host is a call of the CUDA runtime, or with no name the program's own code.
	Host Kind = "host"
	// Timing is a cudaEventElapsedTime, and lasts as long as that said.
	Timing Kind = "timing"
	// Failure has, as its name, why there are no records or no more.
	Failure Kind = "failure"
)

// Record is a span of time, in microseconds.
type Record struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name,omitempty"`
	// Stream is 0 for the default stream, and for a timing whose events were in two.
	Stream  int64   `json:"stream"`
	StartUS float64 `json:"start_us"`
	EndUS   float64 `json:"end_us"`
	Bytes   int64   `json:"bytes,omitempty"`
	// Pageable says that the host's side of a copy is not pinned.
	Pageable bool `json:"pageable,omitempty"`
	// Order rises with the calls that queue work and events. A timing's events have After and Order.
	After int64 `json:"after,omitempty"`
	Order int64 `json:"order"`
}

// US returns how long it lasts.
func (r Record) US() float64 { return r.EndUS - r.StartUS }

// Timeline has each sort of record in order of its start, which is counted from the GPU's first work.
type Timeline struct {
	Work, Host, Timings []Record
	// Failure is empty unless records are missing.
	Failure string
}

// Read gives kernels their names from the source, and numbers the streams from 1.
func Read(from io.Reader) (t Timeline, err error) {
	names := map[string]string{}
	for decoder, count := json.NewDecoder(from), 0; ; count++ {
		var r Record
		if err := decoder.Decode(&r); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		} else if err != nil {
			return t, fmt.Errorf("reading the timeline: %w", err)
		}
		if count == MaxRecords {
			t.Failure = fmt.Sprintf("only the first %d records are kept", MaxRecords)
			break
		}
		switch r.Kind {
		case Host:
			t.Host = append(t.Host, r)
		case Timing:
			t.Timings = append(t.Timings, r)
		case Failure:
			t.Failure = r.Name
		default:
			if names[r.Name] == "" {
				names[r.Name] = fmt.Sprintf("%.120s", demangle.Filter(r.Name, demangle.NoParams, demangle.MaxLength(12)))
			}
			r.Name = names[r.Name]
			t.Work = append(t.Work, r)
		}
	}
	t.arrange()
	return t, nil
}

func (t *Timeline) arrange() {
	byStart := func(a, b Record) int { return cmp.Compare(a.StartUS, b.StartUS) }
	slices.SortStableFunc(t.Work, byStart)
	slices.SortStableFunc(t.Host, byStart)
	streams := []int64{0}
	for _, r := range slices.Concat(t.Work, t.Timings) {
		streams = append(streams, r.Stream)
	}
	slices.Sort(streams)
	streams = slices.Compact(streams)
	var origin float64
	if len(t.Work) > 0 {
		origin = t.Work[0].StartUS
	}
	for _, records := range [][]Record{t.Work, t.Host, t.Timings} {
		for i := range records {
			r := &records[i]
			number, _ := slices.BinarySearch(streams, r.Stream)
			r.Stream, r.StartUS, r.EndUS = int64(number), r.StartUS-origin, r.EndUS-origin
		}
	}
}
