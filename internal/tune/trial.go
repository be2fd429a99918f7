package tune

import (
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// Status says how far a configuration got.
type Status string

// The statuses, in the order of a result.
const (
	Timed Status = "timed"
	// Dropped has the time of a few samples, and was not tried at the test sizes.
	Dropped  Status = "dropped"
	Rejected Status = "rejected"
	Untried  Status = "untried"
)

// Trial is one configuration and what became of it.
type Trial struct {
	// Block is nil for a host function.
	Block   *plan.Dim3       `json:"block,omitempty"`
	Grid    *plan.Dim3       `json:"grid,omitempty"`
	Defines map[string]int64 `json:"defines"`
	Status  Status           `json:"status"`
	Verdict report.Verdict   `json:"verdict,omitempty"`
	// TimeUS is nil unless it is right.
	TimeUS     *float64    `json:"time_us"`
	IntervalUS *[2]float64 `json:"interval_us,omitempty"`
	Samples    int         `json:"samples,omitempty"`
	Registers  int         `json:"registers,omitempty"`
	// Cause says why it is rejected.
	Cause string `json:"cause,omitempty"`
	// Own marks the configuration that the file has, and Suggested that of cudaOccupancyMaxPotentialBlockSize.
	Own       bool `json:"own,omitempty"`
	Suggested bool `json:"suggested,omitempty"`

	options entry.Options
	report  report.Report
}

func (t *Trial) take(r report.Report, accepted Status) {
	t.Status, t.Verdict, t.TimeUS, t.IntervalUS, t.Samples, t.Cause = accepted, r.Verdict, r.TimeUS, r.IntervalUS, r.Samples, r.Cause()
	if t.report = r; r.Verdict != report.Accepted {
		t.Status = Rejected
	}
	if r.Launch != nil {
		t.Grid = &r.Launch.Grid
	}
	for _, kernel := range r.Resources {
		t.Registers = max(t.Registers, kernel.Registers)
	}
}

// threads returns those of the block that was launched, or 0.
func (t *Trial) threads() int64 {
	if t.report.Launch != nil {
		return t.report.Launch.Block.Count()
	} else if t.Block != nil {
		return t.Block.Count()
	}
	return 0
}

// fastest returns nil where none has the status.
func fastest(trials []*Trial, status Status) (best *Trial) {
	for _, t := range trials {
		if t.Status == status && (best == nil || *t.TimeUS < *best.TimeUS) {
			best = t
		}
	}
	return best
}

// Name returns "32×8 TILE=16".
func (t *Trial) Name() string {
	var words []string
	if t.Block != nil {
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%d×%d×%d", t.Block[0], t.Block[1], t.Block[2]), "×1"))
	}
	for _, d := range t.options.Defines() {
		words = append(words, d.String())
	}
	return strings.Join(words, " ")
}
