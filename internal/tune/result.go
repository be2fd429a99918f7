package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// Result is the outcome of a search.
type Result struct {
	File      string        `json:"file"`
	Challenge string        `json:"challenge"`
	Size      string        `json:"size"`
	Device    report.Device `json:"device"`
	Modelled  bool          `json:"modelled"`
	// Best is nil where no configuration is right, and Line is its "// warpcup:" comment.
	Best *Trial `json:"best"`
	Line string `json:"line,omitempty"`
	// Configurations are in order of time, and then come those without one.
	Configurations []*Trial `json:"configurations"`
	Occupancy      *Choice  `json:"occupancy_choice,omitempty"`
	// Own is the file as it stands, where that is right and none of the configurations.
	Own *Trial `json:"own_configuration,omitempty"`
	// Exhaustive says that none was dropped on its first samples.
	Exhaustive bool     `json:"exhaustive"`
	Excluded   int      `json:"excluded"`
	Seconds    float64  `json:"seconds"`
	Notes      []string `json:"notes,omitempty"`
	// Report explains the first rejected configuration, where none is right.
	Report *report.Report `json:"report,omitempty"`
}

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

func (r *Result) conclude() {
	r.Best = fastest(r.Configurations, Timed)
	rank := func(t *Trial) (int, float64) {
		switch {
		case t == r.Best:
			return 0, 0
		case t.TimeUS != nil:
			return 1, *t.TimeUS
		case t.Status == Rejected:
			return 2, 0
		}
		return 3, 0
	}
	slices.SortStableFunc(r.Configurations, func(a, b *Trial) int {
		groupA, timeA := rank(a)
		groupB, timeB := rank(b)
		return cmp.Or(groupA-groupB, cmp.Compare(timeA, timeB))
	})
	if r.Best == nil {
		return
	}
	r.Line = r.Best.options.Comment()
	if r.OwnIsFaster() {
		r.Notes = append(r.Notes, "The file's own configuration is faster than all of these, so keep its line.")
	}
	if c := r.Occupancy; c != nil && c.Configuration != nil && c.Configuration.TimeUS != nil {
		c.Slower = *c.Configuration.TimeUS / *r.Best.TimeUS
	}
	if r.Best.report.Noisy {
		r.Notes = append(r.Notes, "The device was noisy, so the times may be too long; see what warpcup doctor says.")
	}
}

// OwnIsFaster reports whether the file as it stands beats the whole space.
func (r *Result) OwnIsFaster() bool { return r.Own != nil && *r.Own.TimeUS < *r.Best.TimeUS }

func configurations(count int) string { return english.Plural(count, "configuration", "") }

func (r *Result) count(status Status) (count int) {
	for _, t := range r.Configurations {
		if t.Status == status {
			count++
		}
	}
	return count
}

// Facts returns the figures that go under the table.
func (r *Result) Facts() (facts []report.Fact) {
	if r.Best != nil {
		best := fmt.Sprintf("%s, at %s", r.Best.Name(), report.FormatTime(*r.Best.TimeUS, r.Modelled))
		rows := r.Rows()
		if i := slices.IndexFunc(rows, func(t *Trial) bool { return t.Own && t.TimeUS != nil }); i == 0 {
			best += ", as the file has it"
		} else if i > 0 {
			best += fmt.Sprintf(": %.2f times as fast as the file's own", *rows[i].TimeUS / *r.Best.TimeUS)
		}
		facts = append(facts, report.Fact{Label: "Best", Value: best})
	}
	if r.Occupancy != nil {
		facts = append(facts, report.Fact{Label: "Occupancy", Value: r.Occupancy.text(r.Best)})
	}
	tried := fmt.Sprintf("%s in %.1f s", configurations(len(r.Configurations)-r.count(Untried)), r.Seconds)
	for _, part := range []struct {
		count int
		words string
	}{{r.count(Dropped), "dropped early"}, {r.count(Rejected), "rejected"}, {r.Excluded, "more ruled out beforehand"}} {
		if part.count > 0 {
			tried += fmt.Sprintf(", %d %s", part.count, part.words)
		}
	}
	return append(facts, report.Fact{Label: "Tried", Value: tried},
		report.Fact{Label: "Challenge", Value: r.Challenge + ", " + strings.ReplaceAll(r.Size, ",", " ")},
		report.Fact{Label: "Device", Value: r.Device.Name})
}

// Rows returns the configurations that were tried, with the occupancy's choice and the file's own where those are none of them.
func (r *Result) Rows() []*Trial {
	rows := slices.DeleteFunc(slices.Clone(r.Configurations), func(t *Trial) bool { return t.Status == Untried })
	if c := r.Occupancy; c != nil && c.Configuration != nil && c.Configuration.Status != Untried && !slices.Contains(rows, c.Configuration) {
		rows = append(rows, c.Configuration)
	}
	if r.Own != nil {
		rows = append(rows, r.Own)
	}
	return rows
}

// Columns head the Cells of configurations.
var Columns = []string{"Configuration", "Registers", "Time", "To the best", "Remarks"}

// Cells words a configuration that was tried as a row of a table.
func (r *Result) Cells(t *Trial) []string {
	const longestCause = 110
	cells := []string{t.Name(), "", t.Verdict.Title(), "", ""}
	if t.Registers > 0 {
		cells[1] = strconv.Itoa(t.Registers)
	}
	var remarks []string
	remark := func(applies bool, words string) {
		if applies {
			remarks = append(remarks, words)
		}
	}
	if t.TimeUS != nil {
		cells[2] = t.report.Time()
	}
	if t.TimeUS != nil && r.Best != nil {
		cells[3] = fmt.Sprintf("%.2f×", *t.TimeUS / *r.Best.TimeUS)
		remark(t == r.Best, "best")
		ties := max(*t.TimeUS, *r.Best.TimeUS) <= stats.BandEdge(min(*t.TimeUS, *r.Best.TimeUS))
		remark(t != r.Best && t.Status == Timed && ties, "ties with the best")
	}
	remark(t.Own, "the file's own")
	remark(t.Suggested, "occupancy's choice")
	remark(t.Status == Dropped, "dropped after "+english.Plural(t.Samples, "sample", ""))
	cause, _, _ := strings.Cut(t.Cause, "; ")
	if t.report.Size != r.Size {
		cause = "at " + t.report.Size + ", " + cause
	}
	remark(t.Cause != "", fmt.Sprintf("%.*s", longestCause, cause))
	cells[4] = strings.Join(remarks, "; ")
	return cells
}
