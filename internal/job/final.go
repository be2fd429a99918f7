package job

import (
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

// Final stands for the submission in a job that has finalists, since it is about no single one.
const Final ID = 0

// Finalist is one of the leaders that a final measures again, in turns on one device.
type Finalist struct {
	Submission ID          `json:"submission"`
	Entry      entry.Entry `json:"entry"`
}

// Measured is how a finalist fared. It is stored as JSON.
type Measured struct {
	Submission ID `json:"submission"`
	// Verdict is that of the first pass that rejected it, and Cause that pass's first finding.
	Verdict report.Verdict `json:"verdict"`
	Cause   string         `json:"cause,omitempty"`
	// PassesUS holds the time of each pass, and TimeUS their median. Both are empty unless every pass was accepted.
	PassesUS []float64 `json:"passes_us,omitempty"`
	TimeUS   float64   `json:"time_us,omitempty"`
}

// Measurements are the outcome of a final, in the order of its finalists.
type Measurements struct {
	Device    report.Device `json:"device"`
	Protocol  int           `json:"protocol"`
	Finalists []Measured    `json:"finalists"`
}
